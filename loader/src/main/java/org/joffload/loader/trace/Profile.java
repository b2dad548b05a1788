package org.joffload.loader.trace;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.joffload.DeviceInfo;
import org.jspecify.annotations.Nullable;

/** The times of one runtime's work: all go into its summary, and into the trace if there is one. */
public final class Profile {
    private final Summary summary = new Summary();
    private final @Nullable Trace trace;
    private final Map<Thread, Trace.Row> threads = new WeakHashMap<>();
    private final Map<String, Trace.Group> groups = new HashMap<>();
    private boolean isClosed;

    Profile(Optional<Path> file) {
        trace = file.isPresent() ? Trace.open(file.get()) : null;
    }

    /** Takes the work of one queue, in its order. */
    public interface QueueRow {
        /** The start is by {@link System#nanoTime}. */
        void add(Activity activity, long start, long nanos);
    }

    /**
     * Adds a queue.
     *
     * @param isStaging whether it carries pieces of blocking copies, which the summary has counted whole
     */
    public synchronized QueueRow addQueue(DeviceInfo device, String name, boolean isStaging) {
        Trace.Row row = addRow(device.id() + " (" + device.name() + ")", name);
        return (activity, start, nanos) -> add(row, activity, !isStaging, start, nanos);
    }

    /** Notes which kernel's {@code run} some copies were made for. */
    public synchronized void addKernelsBytes(String device, String kernel, long written, long read) {
        summary.addKernelsBytes(device, kernel, written, read);
    }

    /** Kernels and queued copies are counted when their queue has timed them. */
    synchronized void addCall(Activity activity, boolean waited, long start, long nanos) {
        Trace.Row row =
                threads.computeIfAbsent(Thread.currentThread(), thread -> addRow("Java threads", nameOf(thread)));
        add(row, activity, waited && activity instanceof Activity.Copy, start, nanos);
    }

    synchronized void close() {
        if (!isClosed) {
            isClosed = true;
            if (trace != null) {
                trace.close();
            }
            // Not the logger, which may be gone at exit, and would break the table up.
            System.err.print(summary.format());
        }
    }

    private synchronized void add(Trace.@Nullable Row row, Activity activity, boolean counts, long start, long nanos) {
        if (counts) {
            summary.add(activity, nanos);
        }
        if (trace != null && row != null && !isClosed) {
            trace.addSlice(row, activity, start, nanos);
        }
    }

    private Trace.@Nullable Row addRow(String group, String name) {
        return trace == null || isClosed ? null : trace.addRow(groups.computeIfAbsent(group, trace::addGroup), name);
    }

    private static String nameOf(Thread thread) {
        return thread.getName().isEmpty() ? "thread " + thread.threadId() : thread.getName();
    }
}
