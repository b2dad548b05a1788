package org.joffload.javakernels.gpu;

import java.util.Set;
import org.joffload.javakernels.ir.Effect;
import org.joffload.javakernels.ir.Statement;

/**
 * Stops a GPU's compiler from assuming that the loop around it ends. It takes one instruction on NVIDIA's GPUs, and none
 * elsewhere. The host needs none, since its compilers have an option for that.
 */
public record KeepLoop() implements Statement.ForTarget {
    @Override
    public Set<Effect> effects() {
        return Set.of();
    }

    @Override
    public String mnemonic() {
        return "keep_loop";
    }
}
