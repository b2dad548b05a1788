package org.joffload.internal.objects;

import org.joffload.spi.Frontend;

/** A front end for kernels that are translated for the objects that they are given. */
public interface ObjectFrontend extends Frontend {
    /** The option that has a class's lambdas listed among its kernels, as far as their declared types tell. */
    String LAMBDAS = "--lambdas";

    /** The option that leaves out all kernels but one. Its index follows. */
    String ONLY_KERNEL = "--kernel=";

    /** The option that gives the room for each of a kernel's sized arrays. Numbers follow, with commas. */
    String CAPACITIES = "--capacities=";

    /** How the refusal of such a listed lambda starts if only a call could tell whether it can be translated. */
    String UNDECIDED = "it is checked when it is called, because that decides the class of";

    /** Returns a front end whose translations have that lambda as their only kernel. */
    Frontend forLambda(Captures captures);
}
