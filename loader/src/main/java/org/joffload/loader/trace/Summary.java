package org.joffload.loader.trace;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.joffload.loader.support.Log;

/** Calls, time and bytes, for each kernel and for the copies of each device. Not thread-safe. */
final class Summary {
    private static final String LINE = "%10s %10s %10s %11s %11s  %s\n";
    private static final List<String> TIME_UNITS = List.of("ns", "us", "ms", "s");
    private static final List<String> SIZE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");

    private static final class Totals {
        long calls;
        long nanos;
        long written;
        long read;
    }

    private static final class OfDevice {
        final Map<String, Totals> kernels = new TreeMap<>();
        final Totals copies = new Totals();
    }

    private final Map<String, OfDevice> devices = new TreeMap<>();

    void add(Activity activity, long nanos) {
        if (activity instanceof Activity.Launch launch) {
            count(kernel(launch.device(), launch.name()), nanos);
        } else if (activity instanceof Activity.Copy copy) {
            Totals copies = device(copy.isWrite() ? copy.to() : copy.from()).copies;
            count(copies, nanos);
            copies.written += copy.isRead() ? 0 : copy.bytes();
            copies.read += copy.isWrite() ? 0 : copy.bytes();
        }
    }

    void addKernelsBytes(String device, String kernel, long written, long read) {
        Totals totals = kernel(device, kernel);
        totals.written += written;
        totals.read += read;
    }

    /** Returns a table for each device that has done any work, with the slowest kernel first. */
    String format() {
        StringBuilder text = new StringBuilder();
        devices.forEach((id, device) -> {
            text.append("JOffload summary for ").append(id).append('\n');
            text.append(LINE.formatted("Calls", "Time", "Mean", "To device", "From device", "Kernel"));
            device.kernels.entrySet().stream()
                    .sorted(Comparator.comparingLong(kernel -> -kernel.getValue().nanos))
                    .forEach(kernel -> text.append(line(kernel.getValue(), Log.asOneLine(kernel.getKey()))));
            text.append(line(device.copies, "(all copies)"));
        });
        return text.toString();
    }

    private static void count(Totals totals, long nanos) {
        totals.calls++;
        totals.nanos += nanos;
    }

    private OfDevice device(String id) {
        return devices.computeIfAbsent(id, _ -> new OfDevice());
    }

    private Totals kernel(String device, String name) {
        return device(device).kernels.computeIfAbsent(name, _ -> new Totals());
    }

    private static String line(Totals totals, String name) {
        return LINE.formatted(
                totals.calls,
                scaled(totals.nanos, 1000, TIME_UNITS),
                scaled(totals.nanos / Math.max(1, totals.calls), 1000, TIME_UNITS),
                scaled(totals.written, 1024, SIZE_UNITS),
                scaled(totals.read, 1024, SIZE_UNITS),
                name);
    }

    private static String scaled(long amount, int step, List<String> units) {
        double value = (double) amount;
        int unit = 0;
        while (value >= step && unit < units.size() - 1) {
            value /= step;
            unit++;
        }
        return unit == 0
                ? amount + " " + units.getFirst()
                : String.format(Locale.ROOT, "%.2f %s", value, units.get(unit));
    }
}
