package org.joffload.plugin.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNullElse;
import static org.joffload.plugin.cuda.JCudaCalls.call;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUfunction_attribute;
import jcuda.driver.CUjit_option;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;
import jcuda.driver.JITOptions;
import jcuda.runtime.cudaStream_t;
import org.joffload.plugin.common.gpu.Commands;
import org.joffload.plugin.common.gpu.DriverError;
import org.joffload.plugin.common.gpu.GpuSetup;
import org.joffload.plugin.common.gpu.GraphCalls;

/** The set-up calls on a device's primary context, which CUDA's runtime and its libraries use too. */
final class CudaSetup implements GpuSetup {

    private static final int LOG_BYTES = 16 << 10;
    private static final int DEVICE_ORDINAL = 9;

    private final CudaCard card;
    private final CudaVersion driver;
    private final CUcontext context = new CUcontext();

    CudaSetup(CudaCard card, CudaVersion driver) {
        this.card = card;
        this.driver = driver;
        call("cuDevicePrimaryCtxRetain", () -> JCudaDriver.cuDevicePrimaryCtxRetain(context, card.handle()));
    }

    @Override
    public Commands commands() {
        return CudaCommands.ALL;
    }

    @Override
    public Optional<GraphCalls> graphCalls() {
        return Optional.of(CudaGraphs.CALLS);
    }

    @Override
    public long context() {
        return JCudaCalls.addressOf(context);
    }

    @Override
    public Handle loadModule(MemorySegment image) {
        CUmodule module = new CUmodule();
        JITOptions options = new JITOptions();
        options.putInt(CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, LOG_BYTES);
        options.putBytes(CUjit_option.CU_JIT_ERROR_LOG_BUFFER, new byte[LOG_BYTES]);
        try {
            call(
                    "cuModuleLoadDataEx",
                    () -> JCudaDriver.cuModuleLoadDataJIT(module, Pointer.to(image.asByteBuffer()), options));
        } catch (DriverError e) {
            String log = requireNonNullElse(options.getString(CUjit_option.CU_JIT_ERROR_LOG_BUFFER), "");
            throw new DriverError((e.getMessage() + "\n" + log).strip(), e.code());
        }
        return handle(module);
    }

    @Override
    public String driverVersion() {
        return "NVIDIA's driver for CUDA " + driver;
    }

    @Override
    public void unloadModule(Handle module) {
        call("cuModuleUnload", () -> JCudaDriver.cuModuleUnload((CUmodule) module.binding()));
    }

    @Override
    public Handle function(Handle module, String symbol) {
        CUfunction function = new CUfunction();
        call(
                "cuModuleGetFunction",
                () -> JCudaDriver.cuModuleGetFunction(function, (CUmodule) module.binding(), symbol));
        return handle(function);
    }

    @Override
    public FunctionLimits limits(Handle handle) {
        CUfunction function = (CUfunction) handle.binding();
        int[] minBlocks = new int[1];
        int[] block = new int[1];
        call(
                "cuOccupancyMaxPotentialBlockSize",
                () -> JCudaDriver.cuOccupancyMaxPotentialBlockSize(minBlocks, block, function, null, 0, 0));
        int localBytes = attribute(function, CUfunction_attribute.CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
        return new FunctionLimits(
                attribute(function, CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                block[0],
                minBlocks[0],
                attribute(function, CUfunction_attribute.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
                localBytes == 0 ? Optional.empty() : Optional.of(card.localMemory(localBytes)));
    }

    /** This is only a ceiling: a launch takes from the cache what it asks for. */
    @Override
    public void allowSharedBytes(Handle function, int bytes) {
        call(
                "cuFuncSetAttribute",
                () -> JCudaDriver.cuFuncSetAttribute(
                        (CUfunction) function.binding(),
                        CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                        bytes));
    }

    @Override
    public long global(Handle module, String symbol) {
        CUdeviceptr address = new CUdeviceptr();
        call(
                "cuModuleGetGlobal",
                () -> JCudaDriver.cuModuleGetGlobal(address, new long[1], (CUmodule) module.binding(), symbol));
        return JCudaCalls.addressOf(address);
    }

    @Override
    public long allocate(long bytes) {
        CUdeviceptr address = new CUdeviceptr();
        call("cuMemAlloc", () -> JCudaDriver.cuMemAlloc(address, bytes));
        return JCudaCalls.addressOf(address);
    }

    @Override
    public void free(long address) {
        call("cuMemFree", () -> JCudaDriver.cuMemFree(pointerTo(address)));
    }

    @Override
    public Handle allocatePinned(long bytes) {
        return allocateOnHost(bytes, JCudaDriver.CU_MEMHOSTALLOC_PORTABLE);
    }

    @Override
    public Handle allocateMapped(long bytes) {
        return allocateOnHost(bytes, JCudaDriver.CU_MEMHOSTALLOC_DEVICEMAP);
    }

    @Override
    public long addressOnDevice(Handle mapped) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(JAVA_LONG);
            commands().call(CudaCommands.MAPPED_ADDRESS, address.address(), mapped.address(), 0);
            return address.get(JAVA_LONG, 0);
        }
    }

    private Handle allocateOnHost(long bytes, int flags) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(ADDRESS);
            commands().call(CudaCommands.ALLOCATE_PINNED, address.address(), bytes, flags);
            return new Handle(address.get(JAVA_LONG, 0), address.get(ADDRESS, 0));
        }
    }

    @Override
    public void freePinned(Handle memory) {
        commands().call(CudaCommands.FREE_PINNED, memory.address());
    }

    @Override
    public Handle createStream() {
        CUstream stream = new CUstream();
        call("cuStreamCreate", () -> JCudaDriver.cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING));
        return handle(stream);
    }

    @Override
    public void destroyStream(Handle stream) {
        call("cuStreamDestroy", () -> JCudaDriver.cuStreamDestroy((CUstream) stream.binding()));
    }

    @Override
    public void enablePeer(GpuSetup other) {
        CudaSetup peer = (CudaSetup) other;
        int[] possible = new int[1];
        var _ = JCudaCalls.statusOf(
                () -> JCudaDriver.cuDeviceCanAccessPeer(possible, card.handle(), peer.card.handle()));
        if (possible[0] != 0) {
            // It may be open already, or the device may have all the peers that it can. Copies work either way.
            var _ = JCudaCalls.statusOf(() -> JCudaDriver.cuCtxEnablePeerAccess(peer.context, 0));
        }
    }

    @Override
    public long addressOf(Object handle) {
        if (JCudaCalls.BINDING.takeIn(handle) instanceof Pointer pointer) {
            return JCudaCalls.addressOf(pointer);
        }
        throw new IllegalArgumentException("CUDA wraps a CUdeviceptr or a jcuda.Pointer; got "
                + handle.getClass().getName());
    }

    @Override
    public Allocation allocationAt(long address) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ordinal = arena.allocate(JAVA_INT);
            commands().call(CudaCommands.POINTER_ATTRIBUTE, ordinal.address(), DEVICE_ORDINAL, address);
            CUdeviceptr start = new CUdeviceptr();
            long[] bytes = new long[1];
            call("cuMemGetAddressRange", () -> JCudaDriver.cuMemGetAddressRange(start, bytes, pointerTo(address)));
            return new Allocation(ordinal.get(JAVA_INT, 0), JCudaCalls.addressOf(start), bytes[0]);
        }
    }

    @Override
    public List<Object> deviceHandles() {
        return JCudaCalls.BINDING.handOut(context, card.handle());
    }

    @Override
    public List<Object> streamHandles(Handle stream) {
        return JCudaCalls.BINDING.handOut(stream.binding(), new cudaStream_t((CUstream) stream.binding()));
    }

    @Override
    public Object memoryHandle(long address) {
        return JCudaCalls.BINDING.handOut(pointerTo(address)).getFirst();
    }

    @Override
    public void release() {
        call("cuDevicePrimaryCtxRelease", () -> JCudaDriver.cuDevicePrimaryCtxRelease(card.handle()));
    }

    private static CUdeviceptr pointerTo(long address) {
        // JCuda has no way to make a pointer from a number, but it adds the offset in each call.
        return new CUdeviceptr().withByteOffset(address);
    }

    private static int attribute(CUfunction function, int attribute) {
        int[] value = new int[1];
        call("cuFuncGetAttribute", () -> JCudaDriver.cuFuncGetAttribute(value, attribute, function));
        return value[0];
    }

    private static Handle handle(NativePointerObject binding) {
        return new Handle(JCudaCalls.addressOf(binding), binding);
    }
}
