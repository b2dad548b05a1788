package org.joffload.loader.launch;

import java.util.List;
import java.util.function.Function;
import org.joffload.KernelFaultException;
import org.joffload.spi.FaultSite;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.Scalar;
import org.joffload.spi.TranslatedKernel;
import org.jspecify.annotations.Nullable;

/** Turns the fault record of a {@link TranslatedKernel} into an exception, whose stack trace is the kernel's. */
final class FaultReport implements Function<int[], KernelFaultException> {
    private static final int SITE = 1;
    private static final int ITEM = 2;
    private static final int VALUES = 5;

    private final String kernel;
    private final List<FaultSite> sites;
    private final String device;

    private FaultReport(String kernel, List<FaultSite> sites, String device) {
        this.kernel = kernel;
        this.sites = sites;
        this.device = device;
    }

    /** Returns null if the code, which may be a variant of the kernel, reports no faults. */
    static @Nullable FaultReport of(String kernel, KernelInfo code, String device) {
        List<FaultSite> sites = code.translated().map(TranslatedKernel::faults).orElse(List.of());
        return sites.isEmpty() ? null : new FaultReport(kernel, sites, device);
    }

    @Override
    public KernelFaultException apply(int[] record) {
        String start = "kernel " + kernel + " faulted on " + device;
        if (record[SITE] < 0 || record[SITE] >= sites.size()) {
            return new KernelFaultException(start + ", and its report was overwritten");
        }
        FaultSite site = sites.get(record[SITE]);
        KernelFaultException fault =
                new KernelFaultException(start + " in item (" + record[ITEM] + ", " + record[ITEM + 1] + ", "
                        + record[ITEM + 2] + ") at " + site.trace().getFirst() + ": " + message(site, record));
        fault.setStackTrace(site.trace().toArray(StackTraceElement[]::new));
        return fault;
    }

    private static String message(FaultSite site, int[] record) {
        String[] parts = site.message()
                .split(String.valueOf(FaultSite.VALUE), site.values().size() + 1);
        StringBuilder text = new StringBuilder(parts[0]);
        for (int index = 0; index < parts.length - 1; index++) {
            long bits = Integer.toUnsignedLong(record[VALUES + 2 * index])
                    | (long) record[VALUES + 2 * index + 1] << Integer.SIZE;
            text.append(show(site.values().get(index), bits)).append(parts[index + 1]);
        }
        return text.toString();
    }

    private static String show(Scalar type, long bits) {
        return switch (type) {
            case FLOAT -> Float.toString(Float.intBitsToFloat((int) bits));
            case DOUBLE -> Double.toString(Double.longBitsToDouble(bits));
            case BOOL -> Boolean.toString(bits != 0);
            case UINT16 -> Character.toString((char) bits);
            default -> Long.toString(bits);
        };
    }
}
