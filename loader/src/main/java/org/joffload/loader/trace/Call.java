package org.joffload.loader.trace;

/** What a thread is doing, until it is closed on that thread. */
public class Call implements AutoCloseable {
    /** A call that nobody watches. */
    public static final Call UNSEEN = new Call();

    Call() {}

    @Override
    public void close() {}
}
