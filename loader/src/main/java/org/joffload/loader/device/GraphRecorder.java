package org.joffload.loader.device;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceCommands;
import org.joffload.Grid;
import org.joffload.HostBuffer;
import org.joffload.Kernel;
import org.joffload.Launch;
import org.joffload.loader.trace.Activity;
import org.joffload.spi.PluginCommands;
import org.jspecify.annotations.Nullable;

/** Checks the commands of a graph, and gathers them. One that is refused leaves no trace. */
final class GraphRecorder implements DeviceCommands {
    private final DeviceCore device;
    private final List<GraphStep> steps = new ArrayList<>();
    private final GraphUses.Builder uses = new GraphUses.Builder();
    private boolean hasEnded;

    GraphRecorder(DeviceCore device) {
        this.device = device;
    }

    @Override
    public void launch(Kernel kernel, Grid grid, @Nullable Object @Nullable ... arguments) {
        launch(Handles.own(ManagedKernel.class, kernel, "a kernel").bind(grid, arguments));
    }

    @Override
    public synchronized void launch(Launch launch) {
        checkRecording();
        PackedLaunch packed = Handles.own(PackedLaunch.class, launch, "a launch");
        device.checkOwns(packed.device(), "the kernel");
        // With no queue's bit, this only checks that all is open.
        packed.useOn(0);
        packed.addTo(uses);
        if (!packed.isEmpty()) {
            steps.add(new GraphStep.Launching(packed));
        }
    }

    @Override
    public void copy(DeviceBuffer from, DeviceBuffer to) {
        Span source = ManagedBuffer.of(from).span();
        Span target = ManagedBuffer.of(to).writableSpan();
        source.checkCopyableTo(target);
        addCopy(
                source,
                target,
                new Activity.Copy(device.id(), device.id(), source.bytes()),
                List.of(from, to),
                commands -> commands.copy(
                        source.memory(), source.offset(), target.memory(), target.offset(), source.bytes()));
    }

    @Override
    public void copy(HostBuffer from, DeviceBuffer to) {
        Span source = PinnedBuffer.of(from).span();
        Span target = ManagedBuffer.of(to).writableSpan();
        MemorySegment host = source.hostView().orElseThrow();
        addCopy(
                source,
                target,
                new Activity.Copy(Activity.Copy.APPLICATION, device.id(), source.bytes()),
                List.of(to),
                commands -> commands.write(host, target.memory(), target.offset()));
    }

    @Override
    public void copy(DeviceBuffer from, HostBuffer to) {
        Span source = ManagedBuffer.of(from).span();
        Span target = PinnedBuffer.of(to).span();
        MemorySegment host = target.hostView().orElseThrow();
        addCopy(
                source,
                target,
                new Activity.Copy(device.id(), Activity.Copy.APPLICATION, source.bytes()),
                List.of(from),
                commands -> commands.read(source.memory(), source.offset(), host));
    }

    private synchronized void addCopy(
            Span source, Span target, Activity copy, List<DeviceBuffer> buffers, Consumer<PluginCommands> call) {
        checkRecording();
        Sizes.checkEqual(source.bytes(), target.bytes());
        checkIsHere(source, "the source");
        checkIsHere(target, "the target");
        buffers.forEach(this::noteIfView);
        uses.memory(source, false);
        uses.memory(target, target.bytes() > 0);
        if (target.bytes() > 0) {
            steps.add(new GraphStep.Copying(copy, call));
        }
    }

    @Override
    public synchronized void fill(DeviceBuffer buffer, Number value) {
        checkRecording();
        ManagedBuffer managed = ManagedBuffer.of(buffer);
        Span target = managed.writableSpan();
        device.checkOwns(target.device(), "the buffer");
        FillPattern pattern = FillPattern.of(managed.element(), value);
        noteIfView(buffer);
        uses.memory(target, false);
        if (target.bytes() > 0) {
            steps.add(new GraphStep.Filling(target, pattern));
        }
    }

    synchronized void end() {
        hasEnded = true;
    }

    /** The caller is inside the runtime's gate. */
    synchronized Recording toRecording() {
        return new Recording(device, steps, uses.build());
    }

    private void noteIfView(DeviceBuffer buffer) {
        ManagedBuffer managed = ManagedBuffer.of(buffer);
        if (managed.isView()) {
            uses.view(managed);
        }
    }

    private void checkIsHere(Span span, String what) {
        device.checkSameRuntime(span.device(), what);
        if (!device.equals(span.device())) {
            throw new IllegalArgumentException(what + " belongs to " + span.device() + ", and a graph of " + device
                    + " takes only that device's memory; copy between devices on a queue");
        }
    }

    private void checkRecording() {
        if (hasEnded) {
            throw new IllegalStateException("the recording has ended; a graph takes commands only inside graph(...)");
        }
    }
}
