package org.joffload.plugin.amdgpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.joffload.plugin.common.SignalGuard;
import org.joffload.plugin.common.gpu.Commands;
import org.joffload.plugin.common.gpu.GpuSetup;
import org.joffload.plugin.common.gpu.GraphCalls;

/** The set-up calls on one device. HIP itself runs a module's constructors and destructors, as it loads and unloads. */
final class HipSetup implements GpuSetup {
    private static final int MAX_THREADS_PER_BLOCK = 0;
    private static final int SHARED_SIZE_BYTES = 1;
    private static final int DEVICE_ORDINAL = 9;
    private static final int PORTABLE = 1;
    private static final int MAPPED = 2;
    private static final int COHERENT = 0x4000_0000;
    private static final int NON_BLOCKING = 1;

    private final int device;
    private final HipVersion version;

    HipSetup(int device, HipVersion version) {
        this.device = device;
        this.version = version;
    }

    @Override
    public Commands commands() {
        return HipCommands.ALL;
    }

    @Override
    public Optional<GraphCalls> graphCalls() {
        return version.hasSoundGraphs() ? Optional.of(HipGraphs.CALLS) : Optional.empty();
    }

    @Override
    public long context() {
        return device;
    }

    @Override
    public Handle loadModule(MemorySegment image) {
        // HIP reads the image with LLVM, which installs signal handlers.
        return handle(SignalGuard.call(() -> HipCommands.result(HipCommands.LOAD_MODULE, image.address())));
    }

    @Override
    public String driverVersion() {
        return "HIP " + version;
    }

    @Override
    public void unloadModule(Handle module) {
        commands().call(HipCommands.UNLOAD_MODULE, module.address());
    }

    @Override
    public Handle function(Handle module, String symbol) {
        try (Arena arena = Arena.ofConfined()) {
            return handle(HipCommands.result(
                    HipCommands.FUNCTION,
                    module.address(),
                    arena.allocateFrom(symbol).address()));
        }
    }

    @Override
    public FunctionLimits limits(Handle function) {
        int maxThreads =
                (int) HipCommands.result(HipCommands.FUNCTION_ATTRIBUTE, MAX_THREADS_PER_BLOCK, function.address());
        int shared = (int) HipCommands.result(HipCommands.FUNCTION_ATTRIBUTE, SHARED_SIZE_BYTES, function.address());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment block = arena.allocate(JAVA_INT);
            int minBlocks =
                    (int) HipCommands.result(HipCommands.OCCUPANCY, block.address(), function.address(), 0, maxThreads);
            return new FunctionLimits(maxThreads, block.get(JAVA_INT, 0), minBlocks, shared, Optional.empty());
        }
    }

    /** A kernel has all of the device's shared memory without asking. */
    @Override
    public void allowSharedBytes(Handle function, int bytes) {}

    @Override
    public long global(Handle module, String symbol) {
        try (Arena arena = Arena.ofConfined()) {
            return HipCommands.result(
                    HipCommands.GLOBAL,
                    arena.allocate(JAVA_LONG).address(),
                    module.address(),
                    arena.allocateFrom(symbol).address());
        }
    }

    @Override
    public long allocate(long bytes) {
        return HipCommands.result(HipCommands.ALLOCATE, bytes);
    }

    @Override
    public void free(long address) {
        commands().call(HipCommands.FREE, address);
    }

    @Override
    public Handle allocatePinned(long bytes) {
        return handle(HipCommands.result(HipCommands.ALLOCATE_PINNED, bytes, PORTABLE));
    }

    /** After an event, HIP promises the host a kernel's stores only in coherent memory. */
    @Override
    public Handle allocateMapped(long bytes) {
        return handle(HipCommands.result(HipCommands.ALLOCATE_PINNED, bytes, MAPPED | COHERENT));
    }

    @Override
    public long addressOnDevice(Handle mapped) {
        return HipCommands.result(HipCommands.MAPPED_ADDRESS, mapped.address(), 0);
    }

    @Override
    public void freePinned(Handle memory) {
        commands().call(HipCommands.FREE_PINNED, memory.address());
    }

    @Override
    public Handle createStream() {
        return handle(HipCommands.result(HipCommands.CREATE_STREAM, NON_BLOCKING));
    }

    @Override
    public void destroyStream(Handle stream) {
        commands().call(HipCommands.DESTROY_STREAM, stream.address());
    }

    @Override
    public void enablePeer(GpuSetup other) {
        if (HipCommands.result(HipCommands.CAN_ACCESS_PEER, device, other.context()) != 0) {
            // It may be open already. Copies work either way.
            if (HipCommands.ENABLE_PEER.status(other.context(), 0) != 0) {
                commands().clearError().run();
            }
        }
    }

    @Override
    public long addressOf(Object handle) {
        if (handle instanceof MemorySegment pointer && pointer.isNative()) {
            return pointer.address();
        }
        throw new IllegalArgumentException("HIP wraps a device pointer as a native MemorySegment; got " + handle);
    }

    @Override
    public Allocation allocationAt(long address) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(JAVA_LONG);
            long start = HipCommands.result(HipCommands.ADDRESS_RANGE, bytes.address(), address);
            return new Allocation(
                    (int) HipCommands.result(HipCommands.POINTER_ATTRIBUTE, DEVICE_ORDINAL, address),
                    start,
                    bytes.get(JAVA_LONG, 0));
        }
    }

    @Override
    public List<Object> deviceHandles() {
        return List.of(device);
    }

    @Override
    public List<Object> streamHandles(Handle stream) {
        return List.of(stream.binding());
    }

    @Override
    public Object memoryHandle(long address) {
        return MemorySegment.ofAddress(address);
    }

    /** HIP keeps a device open for the life of the process. */
    @Override
    public void release() {}

    private static Handle handle(long address) {
        return new Handle(address, MemorySegment.ofAddress(address));
    }
}
