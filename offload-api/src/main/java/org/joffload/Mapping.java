package org.joffload;

/**
 * Host data and the way it travels, like OpenMP's {@code map} clause. Immutable. An array and {@code
 * MemorySegment.ofArray(array)} are the same memory. An array of records or of arrays is packed, for Java kernels.
 */
public sealed interface Mapping permits MappingValue {
    /** Copies to the device, and not back. */
    static Mapping to(Object hostData) {
        return new MappingValue(hostData, true, false, false, false);
    }

    /** Starts zeroed on the device, and is copied back. */
    static Mapping from(Object hostData) {
        return new MappingValue(hostData, false, true, false, false);
    }

    /** Copies both ways. */
    static Mapping toFrom(Object hostData) {
        return new MappingValue(hostData, true, true, false, false);
    }

    /** Starts zeroed on the device, and is never copied. */
    static Mapping alloc(Object hostData) {
        return new MappingValue(hostData, false, false, false, false);
    }

    /** Returns a mapping that copies even when a region already holds the data. */
    Mapping always();

    /** Returns a mapping that is refused unless a region already holds the data. */
    Mapping present();

    /** Returns the array or segment. */
    Object hostData();

    /** Returns whether this is {@code to} or {@code toFrom}. */
    boolean copiesIn();

    /** Returns whether this is {@code from} or {@code toFrom}. */
    boolean copiesOut();

    /** Returns whether {@link #always()} was applied. */
    boolean isAlways();

    /** Returns whether {@link #present()} was applied. */
    boolean requiresPresence();
}
