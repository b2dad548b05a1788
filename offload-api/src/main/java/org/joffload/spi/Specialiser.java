package org.joffload.spi;

/** Writes {@link Variant}s of the kernels of one {@link Translation}, from what that has read. It is thread-safe. */
public interface Specialiser {
    /**
     * Returns a source whose only kernel is the variant. That has no formulas, and no fault sites if it cannot fault.
     *
     * @param kernel an index among the translation's kernels
     */
    Translation.ToSource variant(int kernel, Variant variant);

    /** Returns the translation with the {@link TranslatedKernel#variants} that suit most launches, for a stored binary. */
    Translation.ToSource withUsualVariants();
}
