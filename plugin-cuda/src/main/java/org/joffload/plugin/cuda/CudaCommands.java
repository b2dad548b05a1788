package org.joffload.plugin.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import org.joffload.plugin.common.Downcalls;
import org.joffload.plugin.common.NativeCall;
import org.joffload.plugin.common.gpu.Commands;

/** The driver's functions that are called through FFM, by their exact symbols in CUDA 12 and 13. */
final class CudaCommands {
    private static final MemoryLayout POINTER = JAVA_LONG;
    private static final MemoryLayout SIZE = JAVA_LONG;

    static final Commands ALL = new Commands(
            0,
            call("cuCtxGetCurrent", POINTER),
            call("cuCtxSetCurrent", POINTER),
            call(
                    "cuLaunchKernel",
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
            call("cuMemcpyHtoDAsync_v2", POINTER, POINTER, SIZE, POINTER),
            call("cuMemcpyDtoHAsync_v2", POINTER, POINTER, SIZE, POINTER),
            call("cuMemcpyDtoDAsync_v2", POINTER, POINTER, SIZE, POINTER),
            call("cuMemcpyPeerAsync", POINTER, POINTER, POINTER, POINTER, SIZE, POINTER),
            call("cuMemsetD8Async", POINTER, JAVA_INT, SIZE, POINTER),
            call("cuMemsetD16Async", POINTER, JAVA_INT, SIZE, POINTER),
            call("cuMemsetD32Async", POINTER, JAVA_INT, SIZE, POINTER),
            call("cuEventCreate", POINTER, JAVA_INT),
            call("cuEventDestroy_v2", POINTER),
            call("cuEventRecord", POINTER, POINTER),
            call("cuEventQuery", POINTER),
            call("cuEventSynchronize", POINTER),
            call("cuEventElapsedTime", POINTER, POINTER, POINTER),
            call("cuStreamWaitEvent", POINTER, POINTER, JAVA_INT),
            call("cuStreamSynchronize", POINTER),
            CudaCommands::errorName,
            // Only the runtime API keeps a last error.
            () -> {});

    static final NativeCall INIT = call("cuInit", JAVA_INT);

    // JCuda has only the first version, which gives every MIG instance the UUID of its card.
    static final NativeCall UUID = call("cuDeviceGetUuid_v2", POINTER, JAVA_INT);
    static final NativeCall POINTER_ATTRIBUTE = call("cuPointerGetAttribute", POINTER, JAVA_INT, POINTER);

    // JCuda wraps pinned memory in a ByteBuffer, which ends at 2 GiB.
    static final NativeCall ALLOCATE_PINNED = call("cuMemHostAlloc", POINTER, SIZE, JAVA_INT);
    static final NativeCall MAPPED_ADDRESS = call("cuMemHostGetDevicePointer_v2", POINTER, POINTER, JAVA_INT);
    static final NativeCall FREE_PINNED = call("cuMemFreeHost", POINTER);

    private static final NativeCall ERROR_NAME = call("cuGetErrorName", JAVA_INT, POINTER);

    private CudaCommands() {}

    static NativeCall call(String name, MemoryLayout... parameters) {
        return NativeCall.of(CudaLibrary.SYMBOLS.orElseThrow(), name, parameters);
    }

    private static String errorName(int code) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(ADDRESS);
            var _ = ERROR_NAME.status(code, name.address());
            return Downcalls.text(name.get(ADDRESS, 0)).orElse("error") + " (" + code + ")";
        }
    }
}
