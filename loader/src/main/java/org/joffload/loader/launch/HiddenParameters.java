package org.joffload.loader.launch;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.joffload.loader.queue.FaultRecord;
import org.joffload.spi.KernelAbi.Hidden;
import org.joffload.spi.KernelAbi.Role;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.LaunchFormulas.Quantity;

/** Fills in the parameters that its {@link org.joffload.spi.KernelAbi} adds to one translated kernel. */
final class HiddenParameters {
    /** The index of a parameter that the kernel's ABI does not have. */
    private static final int ABSENT = -1;

    private static final AtomicInteger NUMBERS = new AtomicInteger();

    private final ParameterLayout layout;
    private final Hidden[] hidden;
    private final int faultParameter;
    private final int flagParameter;

    HiddenParameters(KernelInfo kernel, ParameterLayout layout) {
        this.layout = layout;
        List<Hidden> all = kernel.translated().orElseThrow().abi().hidden(kernel.parameters());
        hidden = all.toArray(Hidden[]::new);
        faultParameter = indexOf(Role.FAULT_RECORD, all);
        flagParameter = indexOf(Role.FAULT_FLAG, all);
    }

    private int indexOf(Role role, List<Hidden> all) {
        int place = all.indexOf(new Hidden(role, 0));
        return place < 0 ? ABSENT : layout.count() + place;
    }

    boolean takesFlag() {
        return flagParameter != ABSENT;
    }

    /** Fills in all that does not depend on the queue, and returns the number that stands for this launch in a fault record. */
    int fillIn(LaunchFacts launch, boolean canFault) {
        // Odd, so never 0.
        int number = canFault ? NUMBERS.getAndAdd(2) + 1 : 1;
        for (int place = 0; place < hidden.length; place++) {
            int subject = hidden[place].subject();
            long value = switch (hidden[place].role()) {
                case OFFSET -> launch.valueOf(Quantity.OFFSET, subject);
                case LENGTH -> launch.valueOf(Quantity.LENGTH, subject);
                case ITEMS -> launch.valueOf(Quantity.ITEMS, subject);
                case BLOCK_SIZE -> launch.valueOf(Quantity.BLOCK_SIZE, subject);
                case LAUNCH_NUMBER -> number;
                case FAULT_RECORD, FAULT_FLAG -> 0;
            };
            layout.putBits(launch.values(), layout.count() + place, value);
        }
        return number;
    }

    TranslatedLaunch complete(PackedLaunch launch, byte[] filledIn, FaultRecord faultRecord) {
        byte[] values = filledIn.clone();
        layout.putBits(values, faultParameter, faultRecord.memory().address().orElse(0));
        if (flagParameter != ABSENT) {
            layout.putBits(values, flagParameter, faultRecord.flag().address().orElse(0));
        }
        return new TranslatedLaunch(launch, MemorySegment.ofArray(values), faultParameter, flagParameter, faultRecord);
    }
}
