package org.joffload.plugin.opencl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Builds OpenCL C in a context of its own. It runs in a compiler's child JVM, so it uses the JDK alone, and speaks in
 * lists of bytes.
 *
 * <p>A request is the OpenCL library's names, the platform's version, the device's name, the source, the options, and
 * how many ints {@link #PROBE} writes. A reply is a verdict and a text. After a failed build, the text is the status and
 * then the log. After a probe, the ints follow. Otherwise the text has a line for each kernel with its name, and for each
 * parameter its name, type, address space and qualifiers, with tabs between; and the binary follows.
 */
@SuppressWarnings("restricted")
public final class BuildTask implements UnaryOperator<List<byte[]>>, AutoCloseable {
    static final String DONE = "done";
    static final String FAILED = "failed";
    static final String UNUSABLE = "unusable";
    static final String PROBE = "joffload_probe";

    private static final int PLATFORM_VERSION = 0x0901;
    private static final int DEVICE_NAME = 0x102B;
    private static final int CONTEXT_PLATFORM = 0x1084;
    private static final int PROGRAM_BINARY_SIZES = 0x1165;
    private static final int PROGRAM_BINARIES = 0x1166;
    private static final int PROGRAM_NUM_KERNELS = 0x1167;
    private static final int PROGRAM_KERNEL_NAMES = 0x1168;
    private static final int PROGRAM_BUILD_LOG = 0x1183;
    private static final int KERNEL_NUM_ARGS = 0x1191;
    private static final int ARG_ADDRESS_QUALIFIER = 0x1196;
    private static final int ARG_TYPE_NAME = 0x1198;
    private static final int ARG_TYPE_QUALIFIER = 0x1199;
    private static final int ARG_NAME = 0x119A;
    private static final long ALL_DEVICES = 0xFFFF_FFFFL;
    private static final long READ_WRITE = 1;
    private static final long NULL = 0;
    private static final int MAX_LISTED = 256;

    private Library cl = new Library(Optional.empty());
    private long device;
    private long context;

    @Override
    public synchronized List<byte[]> apply(List<byte[]> request) {
        List<String> words =
                request.stream().map(part -> new String(part, UTF_8)).toList();
        try (Arena arena = Arena.ofConfined()) {
            if (context == 0) {
                open(words.get(0), words.get(1), words.get(2), arena);
            }
            return build(words.get(3), words.get(4), Integer.parseInt(words.get(5)), arena);
        } catch (IllegalStateException e) {
            return reply(context == 0 ? UNUSABLE : FAILED, (context == 0 ? "" : "0\n") + e.getMessage(), new byte[0]);
        }
    }

    @Override
    public synchronized void close() {
        if (context != 0) {
            cl.check("clReleaseContext", context);
            context = 0;
        }
    }

    private void open(String libraryNames, String platformVersion, String deviceName, Arena arena) {
        cl = new Library(libraryNames.lines().flatMap(Library::load).findFirst());
        for (long platform : cl.list(arena, "clGetPlatformIDs")) {
            if (cl.text(arena, "clGetPlatformInfo", platform, PLATFORM_VERSION).equals(platformVersion)) {
                for (long each : cl.list(arena, "clGetDeviceIDs", platform, ALL_DEVICES)) {
                    if (cl.text(arena, "clGetDeviceInfo", each, DEVICE_NAME).equals(deviceName)) {
                        device = each;
                        context = cl.create(
                                arena,
                                "clCreateContext",
                                arena.allocateFrom(JAVA_LONG, CONTEXT_PLATFORM, platform, 0),
                                1,
                                arena.allocateFrom(JAVA_LONG, device),
                                NULL,
                                NULL);
                        return;
                    }
                }
            }
        }
        throw new IllegalStateException("it does not see " + deviceName);
    }

    private List<byte[]> build(String source, String options, int probeInts, Arena arena) {
        long program = cl.create(
                arena,
                "clCreateProgramWithSource",
                context,
                1,
                arena.allocateFrom(ADDRESS, arena.allocateFrom(source)),
                NULL);
        try {
            int status = cl.status(
                    "clBuildProgram",
                    program,
                    1,
                    arena.allocateFrom(JAVA_LONG, device),
                    arena.allocateFrom(options),
                    NULL,
                    NULL);
            if (status != 0) {
                return reply(
                        FAILED,
                        status + "\n" + cl.text(arena, "clGetProgramBuildInfo", program, device, PROGRAM_BUILD_LOG),
                        new byte[0]);
            }
            if (probeInts > 0) {
                return reply(DONE, "", probe(program, probeInts, arena));
            }
            // Some drivers have neither names nor a binary for a source with no kernel.
            if (cl.number(arena, "clGetProgramInfo", program, PROGRAM_NUM_KERNELS) == 0) {
                return reply(DONE, "", new byte[0]);
            }
            String kernels = Stream.of(cl.text(arena, "clGetProgramInfo", program, PROGRAM_KERNEL_NAMES)
                            .split(";", -1))
                    .map(name -> describe(program, name, arena))
                    .collect(joining("\n"));
            // PoCL generates code only now.
            MemorySegment binary = arena.allocate(cl.number(arena, "clGetProgramInfo", program, PROGRAM_BINARY_SIZES));
            cl.check(
                    "clGetProgramInfo",
                    program,
                    PROGRAM_BINARIES,
                    (long) Long.BYTES,
                    arena.allocateFrom(ADDRESS, binary),
                    NULL);
            return reply(DONE, kernels, binary.toArray(JAVA_BYTE));
        } finally {
            cl.check("clReleaseProgram", program);
        }
    }

    private String describe(long program, String name, Arena arena) {
        long kernel = cl.create(arena, "clCreateKernel", program, arena.allocateFrom(name));
        try {
            List<Object> fields = new ArrayList<>(List.of(name));
            long count = cl.number(arena, "clGetKernelInfo", kernel, KERNEL_NUM_ARGS);
            for (int index = 0; index < count; index++) {
                fields.add(cl.text(arena, "clGetKernelArgInfo", kernel, index, ARG_NAME));
                fields.add(cl.text(arena, "clGetKernelArgInfo", kernel, index, ARG_TYPE_NAME)
                        .replaceAll("\\s", " "));
                fields.add(cl.number(arena, "clGetKernelArgInfo", kernel, index, ARG_ADDRESS_QUALIFIER));
                fields.add(cl.number(arena, "clGetKernelArgInfo", kernel, index, ARG_TYPE_QUALIFIER));
            }
            return fields.stream().map(Object::toString).collect(joining("\t"));
        } finally {
            cl.check("clReleaseKernel", kernel);
        }
    }

    private byte[] probe(long program, int ints, Arena arena) {
        Deque<Runnable> releases = new ArrayDeque<>();
        try {
            MemorySegment result = arena.allocate(JAVA_INT, ints);
            long kernel = cl.create(arena, "clCreateKernel", program, arena.allocateFrom(PROBE));
            releases.push(() -> cl.check("clReleaseKernel", kernel));
            long buffer = cl.create(arena, "clCreateBuffer", context, READ_WRITE, result.byteSize(), NULL);
            releases.push(() -> cl.check("clReleaseMemObject", buffer));
            long queue = cl.create(arena, "clCreateCommandQueue", context, device, 0L);
            releases.push(() -> cl.check("clReleaseCommandQueue", queue));

            cl.check("clSetKernelArg", kernel, 0, (long) Long.BYTES, arena.allocateFrom(JAVA_LONG, buffer));
            cl.check(
                    "clEnqueueNDRangeKernel",
                    queue,
                    kernel,
                    1,
                    NULL,
                    arena.allocateFrom(JAVA_LONG, 1),
                    NULL,
                    0,
                    NULL,
                    NULL);
            cl.check("clEnqueueReadBuffer", queue, buffer, 1, 0L, result.byteSize(), result, 0, NULL, NULL);
            return result.toArray(JAVA_BYTE);
        } finally {
            releases.forEach(Runnable::run);
        }
    }

    private static List<byte[]> reply(String verdict, String text, byte[] bytes) {
        return List.of(verdict.getBytes(UTF_8), text.getBytes(UTF_8), bytes);
    }

    /** OpenCL's calling conventions. It is nested because a child JVM gets only this class and its members. */
    private record Library(Optional<SymbolLookup> symbols) {
        static Stream<SymbolLookup> load(String name) {
            try {
                return Stream.of(SymbolLookup.libraryLookup(name, Arena.global()));
            } catch (IllegalArgumentException notThere) {
                return Stream.empty();
            }
        }

        long[] list(Arena arena, String function, Object... leading) {
            MemorySegment handles = arena.allocate(JAVA_LONG, MAX_LISTED);
            // With none to list, it fails and writes none.
            var _ = status(function, join(leading, MAX_LISTED, handles, NULL));
            return LongStream.of(handles.toArray(JAVA_LONG))
                    .filter(handle -> handle != 0)
                    .toArray();
        }

        /** The result has room after it, so that it can be read as a long or as text. */
        private MemorySegment info(Arena arena, String function, Object... leading) {
            MemorySegment size = arena.allocate(JAVA_LONG);
            check(function, join(leading, 0L, NULL, size));
            MemorySegment value = arena.allocate(size.get(JAVA_LONG, 0) + Long.BYTES, Long.BYTES);
            check(function, join(leading, value.byteSize(), value, NULL));
            return value;
        }

        String text(Arena arena, String function, Object... leading) {
            return info(arena, function, leading).getString(0).strip();
        }

        long number(Arena arena, String function, Object... leading) {
            return info(arena, function, leading).get(JAVA_LONG, 0);
        }

        long create(Arena arena, String function, Object... leading) {
            MemorySegment status = arena.allocate(JAVA_INT);
            long handle = (long) call(JAVA_LONG, function, join(leading, status));
            checkStatus(function, status.get(JAVA_INT, 0));
            return handle;
        }

        void check(String function, Object... arguments) {
            checkStatus(function, status(function, arguments));
        }

        private static void checkStatus(String function, int status) {
            if (status != 0) {
                throw new IllegalStateException(function + " failed with error " + status);
            }
        }

        int status(String function, Object... arguments) {
            return (int) call(JAVA_INT, function, arguments);
        }

        /** Each argument is an int, a long or a segment. */
        private Object call(MemoryLayout result, String function, Object... arguments) {
            MemoryLayout[] layouts = Stream.of(arguments)
                    .map(argument ->
                            argument instanceof Integer ? JAVA_INT : argument instanceof Long ? JAVA_LONG : ADDRESS)
                    .toArray(MemoryLayout[]::new);
            MemorySegment address = symbols.flatMap(library -> library.find(function))
                    .orElseThrow(() -> new IllegalStateException("it finds no " + function));
            try {
                return Linker.nativeLinker()
                        .downcallHandle(address, FunctionDescriptor.of(result, layouts))
                        .invokeWithArguments(arguments);
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        }

        private static Object[] join(Object[] leading, Object... trailing) {
            return Stream.concat(Stream.of(leading), Stream.of(trailing)).toArray();
        }
    }
}
