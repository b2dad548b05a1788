package org.joffload.loader.handles;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceCommands;
import org.joffload.Grid;
import org.joffload.HostBuffer;
import org.joffload.ItemKernel;
import org.joffload.Kernel;
import org.joffload.Launch;
import org.joffload.loader.graph.Recording;
import org.joffload.loader.launch.PackedLaunch;
import org.joffload.loader.memory.CopyStep;
import org.joffload.loader.memory.FillStep;
import org.joffload.loader.memory.Span;
import org.joffload.loader.queue.DeviceContext;
import org.joffload.loader.queue.Step;
import org.jspecify.annotations.Nullable;

/** Makes a step of each command of a graph, and gathers them. One that is refused leaves no trace. */
final class GraphRecorder implements DeviceCommands {
    private final DeviceContext device;
    private final BiFunction<Grid, ItemKernel, PackedLaunch> lambdas;
    private final List<Step> steps = new ArrayList<>();
    private final List<DeviceBuffer> released = new ArrayList<>();
    private boolean hasEnded;

    GraphRecorder(DeviceContext device, BiFunction<Grid, ItemKernel, PackedLaunch> lambdas) {
        this.lambdas = lambdas;
        this.device = device;
    }

    @Override
    public void launch(Kernel kernel, Grid grid, @Nullable Object @Nullable ... arguments) {
        addLaunch(ManagedKernel.pack(kernel, grid, arguments));
    }

    @Override
    public void launch(Grid grid, ItemKernel body) {
        addLaunch(lambdas.apply(grid, body));
    }

    @Override
    public void launch(Launch launch) {
        addLaunch(ManagedLaunch.packed(launch));
    }

    @Override
    public void copy(DeviceBuffer from, DeviceBuffer to) {
        addCopy(CopyStep.between(ManagedBuffer.of(from), ManagedBuffer.of(to)));
    }

    @Override
    public void copy(HostBuffer from, DeviceBuffer to) {
        addCopy(CopyStep.toDevice(ManagedHostBuffer.spanOf(from), ManagedBuffer.of(to)));
    }

    @Override
    public void copy(DeviceBuffer from, HostBuffer to) {
        addCopy(CopyStep.toHost(ManagedBuffer.of(from), ManagedHostBuffer.spanOf(to)));
    }

    @Override
    public void fill(DeviceBuffer buffer, Number value) {
        add(new FillStep(device, ManagedBuffer.of(buffer), value));
    }

    @Override
    public synchronized void release(DeviceBuffer buffer) {
        if (hasEnded) {
            buffer.close();
        } else {
            released.add(ManagedBuffer.of(buffer));
        }
    }

    /** Returns the buffers that the graph is to close. */
    synchronized List<DeviceBuffer> released() {
        return List.copyOf(released);
    }

    synchronized void end() {
        hasEnded = true;
    }

    synchronized List<Step> steps() {
        return List.copyOf(steps);
    }

    private void addLaunch(PackedLaunch launch) {
        device.checkOwns(launch.device(), "the kernel");
        add(launch);
    }

    private void addCopy(CopyStep copy) {
        checkIsHere(copy.source(), "the source");
        checkIsHere(copy.target(), "the target");
        add(copy);
    }

    private synchronized void add(Step step) {
        if (hasEnded) {
            throw new IllegalStateException("the recording has ended; a graph takes commands only inside graph(...)");
        }
        Recording.checkUsable(step);
        steps.add(step);
    }

    private void checkIsHere(Span span, String what) {
        device.checkSameRuntime(span.device(), what);
        if (!device.equals(span.device())) {
            throw new IllegalArgumentException(what + " belongs to " + span.device() + ", and a graph of " + device
                    + " takes only that device's memory; copy between devices on a queue");
        }
    }
}
