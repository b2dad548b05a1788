package org.joffload.plugin.amdgpu;

import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import org.joffload.Extent;
import org.joffload.plugin.common.NativeCall;
import org.joffload.plugin.common.gpu.GraphCalls;
import org.joffload.plugin.common.gpu.GraphCalls.Direction;
import org.joffload.plugin.common.gpu.GraphCalls.Node;
import org.joffload.plugin.common.gpu.Struct;

/** HIP's functions and structs for graphs, as in ROCm 6 and 7. They are linked when the first graph is made. */
final class HipGraphs implements GraphCalls.Nodes {
    private static final MemoryLayout POINTER = JAVA_LONG;
    private static final MemoryLayout SIZE = JAVA_LONG;
    private static final int HOST_TO_DEVICE = 1;
    private static final int DEVICE_TO_HOST = 2;
    private static final int DEVICE_TO_DEVICE = 3;

    // hipKernelNodeParams
    private static final StructLayout KERNEL = structLayout(
            sequenceLayout(3, JAVA_INT).withName("blockDim"),
            paddingLayout(4),
            POINTER.withName("extra"),
            POINTER.withName("func"),
            sequenceLayout(3, JAVA_INT).withName("gridDim"),
            paddingLayout(4),
            POINTER.withName("kernelParams"),
            JAVA_INT.withName("sharedMemBytes"),
            paddingLayout(4));

    // hipMemsetParams
    private static final StructLayout FILL = structLayout(
            POINTER.withName("dst"),
            JAVA_INT.withName("elementSize"),
            paddingLayout(4),
            SIZE.withName("height"),
            SIZE.withName("pitch"),
            JAVA_INT.withName("value"),
            paddingLayout(4),
            SIZE.withName("width"));

    private static final NativeCall ADD_KERNEL =
            HipCommands.call("hipGraphAddKernelNode", POINTER, POINTER, POINTER, SIZE, POINTER);
    private static final NativeCall ADD_COPY = HipCommands.call(
            "hipGraphAddMemcpyNode1D", POINTER, POINTER, POINTER, SIZE, POINTER, POINTER, SIZE, JAVA_INT);
    private static final NativeCall ADD_FILL =
            HipCommands.call("hipGraphAddMemsetNode", POINTER, POINTER, POINTER, SIZE, POINTER);

    static final GraphCalls CALLS = new GraphCalls(
            HipCommands.call("hipGraphCreate", POINTER, JAVA_INT),
            HipCommands.call("hipGraphDestroy", POINTER),
            HipCommands.call("hipGraphInstantiateWithFlags", POINTER, POINTER, JAVA_LONG),
            HipCommands.call("hipGraphLaunch", POINTER, POINTER),
            HipCommands.call("hipGraphExecDestroy", POINTER),
            new HipGraphs());

    private HipGraphs() {}

    /** HIP takes a {@code func} that is no registered host function for a module's function. */
    @Override
    public Node kernel(Arena arena, long function, Extent blocks, Extent block, int sharedBytes, long pointers) {
        Struct kernel = Struct.zeroed(arena, KERNEL);
        return new Node(ADD_KERNEL, GraphCalls.kernelStruct(kernel, function, blocks, block, sharedBytes, pointers));
    }

    @Override
    public Node copy(Arena arena, long context, Direction direction, long to, long from, long bytes) {
        int kind = switch (direction) {
            case TO_DEVICE -> HOST_TO_DEVICE;
            case TO_HOST -> DEVICE_TO_HOST;
            case ON_DEVICE -> DEVICE_TO_DEVICE;
        };
        return new Node(ADD_COPY, to, from, bytes, kind);
    }

    @Override
    public Node fill(Arena arena, long context, long start, int value, int width, long count) {
        Struct fill = Struct.zeroed(arena, FILL);
        return new Node(ADD_FILL, GraphCalls.fillStruct(fill, start, value, width, count));
    }
}
