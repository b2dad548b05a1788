package org.joffload.loader.launch;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.LaunchFormulas;
import org.jspecify.annotations.Nullable;

/** Finds the pointers of which a launch reads no element, and writes all unless it faults. */
final class Overwrites {
    private final List<Integer> pointers;
    private final Formulas formulas;

    private Overwrites(LaunchFormulas all) {
        Map<Integer, Integer> steps = all.overwritten();
        pointers = List.copyOf(steps.keySet());
        formulas = new Formulas(all.steps(), pointers.stream().map(steps::get).toList());
    }

    /** Returns null for a kernel that has no such pointer in any launch. */
    static @Nullable Overwrites of(KernelInfo kernel) {
        return kernel.translated()
                .filter(translated -> !translated.formulas().overwritten().isEmpty())
                .map(translated -> new Overwrites(translated.formulas()))
                .orElse(null);
    }

    /** Returns the indexes of the parameters. No address is asked for, so the data need not have a place yet. */
    BitSet in(Formulas.Facts launch) {
        BitSet holding = formulas.holding(launch);
        BitSet parameters = new BitSet();
        for (int place = 0; place < pointers.size(); place++) {
            parameters.set(pointers.get(place), holding.get(place));
        }
        return parameters;
    }
}
