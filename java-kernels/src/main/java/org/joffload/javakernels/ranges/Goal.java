package org.joffload.javakernels.ranges;

import java.util.Map;

/** Says when a fixed lower bound is good enough. It asks no more of a greater one. */
interface Goal {
    Condition isMetBy(Polynomial bound);

    /** The goal that every proof starts with. */
    record NotNegative() implements Goal {
        @Override
        public Condition isMetBy(Polynomial bound) {
            return isFarFetched(bound) ? Condition.of(false) : NonNegative.of(bound);
        }

        /**
         * Returns whether it would take an array of half a billion elements, or sizes of at most 1. Asking for that would
         * spoil the conditions that this one is tested with.
         */
        private static boolean isFarFetched(Polynomial bound) {
            boolean isOfSizes = bound.terms().keySet().stream()
                    .flatMap(term -> term.factors().stream())
                    .allMatch(factor -> factor.range().max() > 0);
            if (bound.range().min() >= 0 || !isOfSizes) {
                return false;
            }
            double withSizesOfTwo = 0;
            for (Map.Entry<Monomial, Long> term : bound.terms().entrySet()) {
                if (term.getValue() <= -Step.HUGE) {
                    return true;
                }
                withSizesOfTwo +=
                        Math.scalb((double) term.getValue(), term.getKey().degree());
            }
            return withSizesOfTwo < 0
                    && bound.minus(Polynomial.of(bound.constant())).looksNegative();
        }
    }
}
