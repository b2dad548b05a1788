package org.joffload.plugin.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jocl.CL;
import org.joffload.Extent;
import org.joffload.OffloadException;
import org.joffload.spi.LaunchRequest;
import org.joffload.spi.LaunchShape;
import org.joffload.spi.Marker;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.PluginCommands;
import org.joffload.spi.PluginGraph;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginQueue;

/** An in-order command queue, with one block of native memory for what its calls pass by pointer. */
final class OpenClQueue implements PluginQueue {
    private static final long ITEMS = 0;
    private static final long BLOCK = 3L * Long.BYTES;
    private static final long WORD = 6L * Long.BYTES;
    private static final long VALUES = 128;

    private final OpenClDevice device;
    private final DeviceHealth health;
    private final boolean needsFlushToStart;
    private final DriverQueue queue;
    private final List<Long> subBuffers = new ArrayList<>();
    private final Patience patience = new Patience(System::nanoTime);
    private final KernelWatch watch;
    private MemorySegment scratch = Arena.ofAuto().allocate(1024, VALUES);

    // The event of the last command, or 0. It is asked for during markAwaited, and always on a device that can be lost.
    private final MemorySegment lastEvent = Arena.ofAuto().allocate(JAVA_LONG);
    private CommandEvents sinceMarker = new CommandEvents();
    private boolean isAwaited;
    private boolean isInGraph;
    private long commandsSinceMarker;

    OpenClQueue(OpenClDevice device) {
        this.device = device;
        health = device.health();
        watch = new KernelWatch(health);
        needsFlushToStart = device.found().needsFlushToStart();
        queue = new DriverQueue(device);
    }

    @Override
    public void launch(LaunchRequest launch) {
        OpenClKernel kernel = (OpenClKernel) launch.kernel();
        LaunchShape shape = launch.shape();
        MemorySegment values = launch.values();
        if (scratch.byteSize() < VALUES + values.byteSize()) {
            scratch = Arena.ofAuto().allocate(VALUES + values.byteSize(), VALUES);
        }
        MemorySegment.copy(values, 0, scratch, VALUES, values.byteSize());
        long items = put(ITEMS, shape.items());
        long block = shape.block().isPresent() ? put(BLOCK, shape.block().get()) : 0;
        if (kernel.needsWatching()) {
            watch.add(kernel, launch);
        }
        try {
            synchronized (kernel) {
                for (int index = 0; index < kernel.parameters().size(); index++) {
                    updateArgument(kernel, index, launch);
                }
                kernel.enqueue(queue.handle(), shape, items, block, eventOut());
            }
        } catch (OffloadException e) {
            throw health.afterFailedCall(e);
        } finally {
            // The driver keeps them for as long as the launch needs them.
            while (!subBuffers.isEmpty()) {
                Commands.releaseSubBuffer(subBuffers.removeLast());
            }
        }
        start();
    }

    /** Setting an argument costs PoCL a twentieth of a launch. */
    private void updateArgument(OpenClKernel kernel, int index, LaunchRequest launch) {
        ParameterInfo parameter = kernel.parameters().get(index);
        Object owner = null;
        long bits = 0;
        if (parameter.kind() == ParameterInfo.Kind.POINTER) {
            // A sub-buffer lasts for one launch.
            owner = launch.offset(index) == 0 ? launch.memory(index) : null;
        } else if (parameter.size() == Integer.BYTES || parameter.size() == Long.BYTES) {
            owner = HeldArguments.VALUE;
            long value = VALUES + kernel.offsetOf(index);
            bits = parameter.size() == Integer.BYTES
                    ? scratch.get(JAVA_INT_UNALIGNED, value)
                    : scratch.get(JAVA_LONG_UNALIGNED, value);
        }
        HeldArguments held = kernel.held();
        if (owner == null || !held.has(index, owner, bits)) {
            held.forget(index);
            setArgument(kernel, index, launch);
            if (owner != null) {
                held.note(index, owner, bits);
            }
        }
    }

    private void setArgument(OpenClKernel kernel, int index, LaunchRequest launch) {
        ParameterInfo parameter = kernel.parameters().get(index);
        long target = kernel.handle().getNativePointer();
        long value = VALUES + kernel.offsetOf(index);
        switch (parameter.kind()) {
            case POINTER -> Commands.setArgument(target, index, Long.BYTES, pointerTo(bufferFor(launch, index)));
            case LOCAL -> Commands.setArgument(target, index, scratch.get(JAVA_LONG, value), 0);
            default -> Commands.setArgument(target, index, parameter.size(), scratch.address() + value);
        }
    }

    private long bufferFor(LaunchRequest launch, int index) {
        PluginMemory memory = launch.memory(index);
        if (memory == null) {
            return 0;
        }
        if (launch.offset(index) == 0) {
            return OpenClMemory.handleOf(memory);
        }
        subBuffers.add(
                Commands.createSubBuffer(OpenClMemory.handleOf(memory), launch.offset(index), launch.byteSize(index)));
        return subBuffers.getLast();
    }

    @Override
    public void copy(PluginMemory from, long fromOffset, PluginMemory to, long toOffset, long bytes) {
        enqueue(() -> Commands.copy(
                queue.handle(),
                OpenClMemory.handleOf(from),
                fromOffset,
                OpenClMemory.handleOf(to),
                toOffset,
                bytes,
                eventOut().address()));
    }

    @Override
    public void write(MemorySegment from, PluginMemory to, long toOffset) {
        enqueue(() -> Commands.write(
                queue.handle(),
                from,
                OpenClMemory.handleOf(to),
                toOffset,
                eventOut().address()));
    }

    @Override
    public void read(PluginMemory from, long fromOffset, MemorySegment to) {
        enqueue(() -> Commands.read(
                queue.handle(),
                OpenClMemory.handleOf(from),
                fromOffset,
                to,
                eventOut().address()));
    }

    @Override
    public void fill(PluginMemory memory, long offset, long bytes, long pattern, int patternBytes) {
        enqueue(() -> Commands.fill(
                queue.handle(),
                OpenClMemory.handleOf(memory),
                offset,
                bytes,
                pointerTo(pattern),
                patternBytes,
                eventOut().address()));
    }

    private void enqueue(Runnable command) {
        try {
            command.run();
        } catch (OffloadException e) {
            throw health.afterFailedCall(e);
        }
        start();
    }

    /** A flush is costly on a GPU, so the commands of a graph share one. */
    @Override
    public PluginGraph graph(Consumer<PluginCommands> commands) {
        return () -> {
            isInGraph = true;
            try {
                commands.accept(this);
            } finally {
                isInGraph = false;
            }
            start();
        };
    }

    @Override
    public void runNative(Runnable calls) {
        calls.run();
        flushIfNeeded();
    }

    /** Lets the device work while the caller does. Commands that are about to be awaited start with their marker. */
    private void start() {
        if (!isAwaited && !isInGraph) {
            flushIfNeeded();
        }
    }

    /** The command is queued whatever this returns, so a failure is left to the flush of the next marker. */
    private void flushIfNeeded() {
        if (needsFlushToStart) {
            var _ = Commands.tryFlush(queue.handle());
        }
    }

    @Override
    public Marker mark(boolean timed) {
        try {
            if (timed) {
                var _ = queue.makeTimed();
            }
            Commands.mark(queue.handle(), pointerTo(0));
            Commands.flush(queue.handle());
        } catch (OffloadException e) {
            throw afterFinishing(e);
        }
        return markerOf(scratch.get(JAVA_LONG, WORD));
    }

    /** A marker command would be one more trip through the driver, so this takes the last command's event. */
    @Override
    public Marker markAwaited(Runnable commands) {
        retireLastEvent();
        isAwaited = true;
        try {
            commands.run();
            return lastEvent.get(JAVA_LONG, 0) == 0 ? mark(false) : markLastCommand();
        } catch (OffloadException e) {
            throw health.afterFailedCall(e);
        } finally {
            isAwaited = false;
            retireLastEvent();
        }
    }

    private Marker markLastCommand() {
        try {
            Commands.flush(queue.handle());
        } catch (OffloadException e) {
            throw afterFinishing(e);
        }
        return markerOf(takeLastEvent());
    }

    /** With no marker to wait for, the memory of earlier commands would be freed under them. */
    private OffloadException afterFinishing(OffloadException failure) {
        int status = Commands.tryFinish(queue.handle());
        watch.forgetUnmarked();
        return status == CL.CL_SUCCESS ? health.afterFailedCall(failure) : health.afterFailedWork("clFinish", status);
    }

    private Marker markerOf(long event) {
        retireLastEvent();
        Marker marker = new OpenClMarker(event, health, patience, commandsSinceMarker, sinceMarker, watch.mark());
        sinceMarker = new CommandEvents();
        commandsSinceMarker = 0;
        return marker;
    }

    /** Each command calls this once. */
    private MemorySegment eventOut() {
        health.check();
        commandsSinceMarker++;
        if (!isAwaited && !health.canBeLost()) {
            return MemorySegment.NULL;
        }
        retireLastEvent();
        return lastEvent;
    }

    private void retireLastEvent() {
        long event = takeLastEvent();
        if (event != 0 && health.canBeLost()) {
            sinceMarker.add(event);
        } else if (event != 0) {
            Commands.releaseEvent(event);
        }
    }

    private long takeLastEvent() {
        long event = lastEvent.get(JAVA_LONG, 0);
        lastEvent.set(JAVA_LONG, 0, 0);
        return event;
    }

    @Override
    public void waitFor(Marker marker) {
        try {
            Commands.barrier(queue.handle(), pointerTo(((OpenClMarker) marker).event()));
        } catch (OffloadException e) {
            throw health.afterFailedCall(e);
        }
    }

    @Override
    public Optional<Runnable> hold() {
        if (DriverLock.isEngaged()) {
            // A call that waits for the held queue would keep out the call that resumes it.
            return Optional.empty();
        }
        long event = health.call(() -> Commands.createUserEvent(device.context().getNativePointer()));
        try {
            Commands.barrier(queue.handle(), pointerTo(event));
        } catch (OffloadException e) {
            Commands.releaseEvent(event);
            throw health.afterFailedCall(e);
        }
        return Optional.of(() -> {
            Commands.completeUserEvent(event);
            Commands.releaseEvent(event);
        });
    }

    @Override
    public List<Object> handles() {
        return Jocl.BINDING.handOut(queue.makeTimed());
    }

    @Override
    public void close() {
        retireLastEvent();
        sinceMarker.release();
        queue.release();
    }

    private long pointerTo(long word) {
        scratch.set(JAVA_LONG, WORD, word);
        return scratch.address() + WORD;
    }

    private long put(long offset, Extent size) {
        scratch.set(JAVA_LONG, offset, size.x());
        scratch.set(JAVA_LONG, offset + Long.BYTES, size.y());
        scratch.set(JAVA_LONG, offset + 2 * Long.BYTES, size.z());
        return scratch.address() + offset;
    }
}
