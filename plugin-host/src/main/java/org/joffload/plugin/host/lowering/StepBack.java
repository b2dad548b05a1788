package org.joffload.plugin.host.lowering;

/** Writes the run-time checks by which a block that has not yet done anything runs as it was written instead. */
final class StepBack {
    private final String leave;
    private boolean isPossible = true;

    StepBack(boolean hasBarriers) {
        leave = " return ::joffload::runAsWritten(::joffload::"
                + (hasBarriers ? "runBlockOnFibres" : "runBlockByThread") + "); ";
    }

    boolean isPossible() {
        return isPossible;
    }

    /** Code from here on may run after a thread has changed memory. */
    void noteEffects() {
        isPossible = false;
    }

    /** For {@link Hints}. */
    String ifMemoryIsHuge() {
        return "if (::joffload::subscriptMayWrap<joffload_number>())" + leave;
    }

    /** For a {@link SignedIndex} with that value. */
    String ifIndexWraps(String value, ThreadScope scope) {
        return "if (::joffload::wrapsInARow([&]()" + ThreadScope.INLINE + "{ "
                + ThreadScope.codeOf(scope.neededBy(value)) + " return " + value + "; }))" + leave;
    }
}
