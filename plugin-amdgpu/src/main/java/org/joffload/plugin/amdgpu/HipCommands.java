package org.joffload.plugin.amdgpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.stream.LongStream;
import org.joffload.plugin.common.Downcalls;
import org.joffload.plugin.common.NativeCall;
import org.joffload.plugin.common.gpu.Commands;

/** HIP's functions, by their exact symbols in ROCm 6 and 7. */
final class HipCommands {
    private static final MemoryLayout POINTER = JAVA_LONG;
    private static final MemoryLayout SIZE = JAVA_LONG;

    static final Commands ALL = new Commands(
            // A thread always has a device.
            -1,
            call("hipGetDevice", POINTER),
            call("hipSetDevice", JAVA_INT),
            call(
                    "hipModuleLaunchKernel",
                    POINTER,
                    JAVA_INT,
                    JAVA_INT,
                    JAVA_INT,
                    JAVA_INT,
                    JAVA_INT,
                    JAVA_INT,
                    JAVA_INT,
                    POINTER,
                    POINTER,
                    POINTER),
            call("hipMemcpyHtoDAsync", POINTER, POINTER, SIZE, POINTER),
            call("hipMemcpyDtoHAsync", POINTER, POINTER, SIZE, POINTER),
            call("hipMemcpyDtoDAsync", POINTER, POINTER, SIZE, POINTER),
            call("hipMemcpyPeerAsync", POINTER, JAVA_INT, POINTER, JAVA_INT, SIZE, POINTER),
            call("hipMemsetD8Async", POINTER, JAVA_INT, SIZE, POINTER),
            call("hipMemsetD16Async", POINTER, JAVA_INT, SIZE, POINTER),
            call("hipMemsetD32Async", POINTER, JAVA_INT, SIZE, POINTER),
            call("hipEventCreateWithFlags", POINTER, JAVA_INT),
            call("hipEventDestroy", POINTER),
            call("hipEventRecord", POINTER, POINTER),
            call("hipEventQuery", POINTER),
            call("hipEventSynchronize", POINTER),
            call("hipEventElapsedTime", POINTER, POINTER, POINTER),
            call("hipStreamWaitEvent", POINTER, POINTER, JAVA_INT),
            call("hipStreamSynchronize", POINTER),
            HipCommands::errorName,
            call("hipGetLastError")::status);

    static final NativeCall INIT = call("hipInit", JAVA_INT);
    static final NativeCall VERSION = call("hipRuntimeGetVersion", POINTER);
    static final NativeCall DEVICE_COUNT = call("hipGetDeviceCount", POINTER);
    static final NativeCall PROPERTIES = call("hipGetDevicePropertiesR0600", POINTER, JAVA_INT);
    static final NativeCall CAN_ACCESS_PEER = call("hipDeviceCanAccessPeer", POINTER, JAVA_INT, JAVA_INT);
    static final NativeCall ENABLE_PEER = call("hipDeviceEnablePeerAccess", JAVA_INT, JAVA_INT);
    static final NativeCall LOAD_MODULE = call("hipModuleLoadData", POINTER, POINTER);
    static final NativeCall UNLOAD_MODULE = call("hipModuleUnload", POINTER);
    static final NativeCall FUNCTION = call("hipModuleGetFunction", POINTER, POINTER, POINTER);
    static final NativeCall GLOBAL = call("hipModuleGetGlobal", POINTER, POINTER, POINTER, POINTER);
    static final NativeCall FUNCTION_ATTRIBUTE = call("hipFuncGetAttribute", POINTER, JAVA_INT, POINTER);
    static final NativeCall OCCUPANCY =
            call("hipModuleOccupancyMaxPotentialBlockSize", POINTER, POINTER, POINTER, SIZE, JAVA_INT);
    static final NativeCall ALLOCATE = call("hipMalloc", POINTER, SIZE);
    static final NativeCall FREE = call("hipFree", POINTER);
    static final NativeCall ALLOCATE_PINNED = call("hipHostMalloc", POINTER, SIZE, JAVA_INT);
    static final NativeCall MAPPED_ADDRESS = call("hipHostGetDevicePointer", POINTER, POINTER, JAVA_INT);
    static final NativeCall FREE_PINNED = call("hipHostFree", POINTER);
    static final NativeCall ADDRESS_RANGE = call("hipMemGetAddressRange", POINTER, POINTER, POINTER);
    static final NativeCall POINTER_ATTRIBUTE = call("hipPointerGetAttribute", POINTER, JAVA_INT, POINTER);
    static final NativeCall CREATE_STREAM = call("hipStreamCreateWithFlags", POINTER, JAVA_INT);
    static final NativeCall DESTROY_STREAM = call("hipStreamDestroy", POINTER);

    private static final MethodHandle ERROR_NAME = Downcalls.function(
            HipLibrary.SYMBOLS.orElseThrow(), "hipGetErrorName", FunctionDescriptor.of(ADDRESS, JAVA_INT));

    private HipCommands() {}

    /** Calls a function whose first parameter takes its result, which is an int or a pointer. */
    static long result(NativeCall function, long... others) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG);
            ALL.call(
                    function,
                    LongStream.concat(LongStream.of(result.address()), LongStream.of(others))
                            .toArray());
            return result.get(JAVA_LONG, 0);
        }
    }

    static NativeCall call(String name, MemoryLayout... parameters) {
        return NativeCall.of(HipLibrary.SYMBOLS.orElseThrow(), name, parameters);
    }

    private static String errorName(int code) {
        try {
            return Downcalls.text((MemorySegment) ERROR_NAME.invokeExact(code)).orElse("error") + " (" + code + ")";
        } catch (Throwable e) {
            throw Downcalls.unchecked(e);
        }
    }
}
