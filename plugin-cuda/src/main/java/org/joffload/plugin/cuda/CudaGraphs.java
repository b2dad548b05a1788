package org.joffload.plugin.cuda;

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

/** The driver's functions and structs for graphs, as in CUDA 12 and 13. They are linked when the first graph is made. */
final class CudaGraphs implements GraphCalls.Nodes {
    private static final MemoryLayout POINTER = JAVA_LONG;
    private static final MemoryLayout SIZE = JAVA_LONG;
    private static final int HOST_MEMORY = 1;
    private static final int DEVICE_MEMORY = 2;

    // CUDA_KERNEL_NODE_PARAMS_v2
    private static final StructLayout KERNEL = structLayout(
            POINTER.withName("func"),
            sequenceLayout(3, JAVA_INT).withName("gridDim"),
            sequenceLayout(3, JAVA_INT).withName("blockDim"),
            JAVA_INT.withName("sharedMemBytes"),
            paddingLayout(4),
            POINTER.withName("kernelParams"),
            POINTER.withName("extra"),
            POINTER.withName("kern"),
            POINTER.withName("ctx"));

    // CUDA_MEMCPY3D_v2
    private static final StructLayout COPY = structLayout(
            endOfCopy().withName("src"),
            endOfCopy().withName("dst"),
            SIZE.withName("WidthInBytes"),
            SIZE.withName("Height"),
            SIZE.withName("Depth"));

    // CUDA_MEMSET_NODE_PARAMS_v1
    private static final StructLayout FILL = structLayout(
            POINTER.withName("dst"),
            SIZE.withName("pitch"),
            JAVA_INT.withName("value"),
            JAVA_INT.withName("elementSize"),
            SIZE.withName("width"),
            SIZE.withName("height"));

    private static final NativeCall ADD_KERNEL =
            CudaCommands.call("cuGraphAddKernelNode_v2", POINTER, POINTER, POINTER, SIZE, POINTER);
    private static final NativeCall ADD_COPY =
            CudaCommands.call("cuGraphAddMemcpyNode", POINTER, POINTER, POINTER, SIZE, POINTER, POINTER);
    private static final NativeCall ADD_FILL =
            CudaCommands.call("cuGraphAddMemsetNode", POINTER, POINTER, POINTER, SIZE, POINTER, POINTER);

    static final GraphCalls CALLS = new GraphCalls(
            CudaCommands.call("cuGraphCreate", POINTER, JAVA_INT),
            CudaCommands.call("cuGraphDestroy", POINTER),
            CudaCommands.call("cuGraphInstantiateWithFlags", POINTER, POINTER, JAVA_LONG),
            CudaCommands.call("cuGraphLaunch", POINTER, POINTER),
            CudaCommands.call("cuGraphExecDestroy", POINTER),
            new CudaGraphs());

    private CudaGraphs() {}

    private static StructLayout endOfCopy() {
        return structLayout(
                SIZE.withName("XInBytes"),
                SIZE.withName("Y"),
                SIZE.withName("Z"),
                SIZE.withName("LOD"),
                JAVA_INT.withName("MemoryType"),
                paddingLayout(4),
                POINTER.withName("Host"),
                POINTER.withName("Device"),
                POINTER.withName("Array"),
                POINTER.withName("reserved"),
                SIZE.withName("Pitch"),
                SIZE.withName("Height"));
    }

    @Override
    public Node kernel(Arena arena, long function, Extent blocks, Extent block, int sharedBytes, long pointers) {
        Struct kernel = Struct.zeroed(arena, KERNEL);
        return new Node(ADD_KERNEL, GraphCalls.kernelStruct(kernel, function, blocks, block, sharedBytes, pointers));
    }

    /** One row needs no pitch, and a pitch could not be more than 2 GiB. */
    @Override
    public Node copy(Arena arena, long context, Direction direction, long to, long from, long bytes) {
        Struct copy = Struct.zeroed(arena, COPY)
                .set("WidthInBytes", bytes)
                .set("Height", 1)
                .set("Depth", 1);
        point(copy.member("src"), from, direction == Direction.TO_DEVICE);
        point(copy.member("dst"), to, direction == Direction.TO_HOST);
        return new Node(ADD_COPY, copy.address(), context);
    }

    private static void point(Struct end, long address, boolean isHost) {
        end.set("MemoryType", isHost ? HOST_MEMORY : DEVICE_MEMORY).set(isHost ? "Host" : "Device", address);
    }

    @Override
    public Node fill(Arena arena, long context, long start, int value, int width, long count) {
        Struct fill = Struct.zeroed(arena, FILL);
        return new Node(ADD_FILL, GraphCalls.fillStruct(fill, start, value, width, count), context);
    }
}
