package org.joffload.plugin.opencl;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;
import org.joffload.plugin.common.SignalGuard;

/** The set-up calls, through JOCL. All of them are in OpenCL 1.2. Per-launch calls are in {@link Commands}. */
final class Setup {
    private static final int PLATFORM_NOT_FOUND = -1001;

    private Setup() {}

    static List<cl_platform_id> platforms() {
        int[] count = new int[1];
        // With several platforms, the loader sets each driver up in this call already.
        SignalGuard.preload(InstalledDrivers.libraries());
        int status = SignalGuard.initialise(() -> statusOf(() -> CL.clGetPlatformIDs(0, null, count)));
        if (status == PLATFORM_NOT_FOUND || (status == CL.CL_SUCCESS && count[0] == 0)) {
            return List.of();
        }
        Status.check("clGetPlatformIDs", status);
        cl_platform_id[] platforms = new cl_platform_id[count[0]];
        call("clGetPlatformIDs", () -> CL.clGetPlatformIDs(platforms.length, platforms, null));
        return List.of(platforms);
    }

    static List<cl_device_id> devices(cl_platform_id platform) {
        int[] count = new int[1];
        int status = SignalGuard.initialise(
                () -> statusOf(() -> CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, 0, null, count)));
        if (status == CL.CL_DEVICE_NOT_FOUND || (status == CL.CL_SUCCESS && count[0] == 0)) {
            return List.of();
        }
        Status.check("clGetDeviceIDs", status);
        cl_device_id[] devices = new cl_device_id[count[0]];
        call("clGetDeviceIDs", () -> CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, devices.length, devices, null));
        return List.of(devices);
    }

    static InfoReader info(cl_platform_id platform) {
        return new InfoReader(
                "clGetPlatformInfo",
                (name, size, value, out) -> CL.clGetPlatformInfo(platform, name, size, value, out));
    }

    static InfoReader info(cl_device_id device) {
        return new InfoReader(
                "clGetDeviceInfo", (name, size, value, out) -> CL.clGetDeviceInfo(device, name, size, value, out));
    }

    static InfoReader info(cl_mem buffer) {
        return new InfoReader(
                "clGetMemObjectInfo",
                (name, size, value, out) -> CL.clGetMemObjectInfo(buffer, name, size, value, out));
    }

    static InfoReader workGroupInfo(cl_kernel kernel, cl_device_id device) {
        return new InfoReader(
                "clGetKernelWorkGroupInfo",
                (name, size, value, out) -> CL.clGetKernelWorkGroupInfo(kernel, device, name, size, value, out));
    }

    static cl_context createContext(cl_platform_id platform, cl_device_id device) {
        cl_context_properties properties = new cl_context_properties();
        properties.addProperty(CL.CL_CONTEXT_PLATFORM, platform);
        return SignalGuard.initialise(() -> create(
                "clCreateContext",
                status -> CL.clCreateContext(properties, 1, new cl_device_id[] {device}, null, null, status)));
    }

    @SuppressWarnings("deprecation") // Its replacement is not in OpenCL 1.2.
    static cl_command_queue createQueue(cl_context context, cl_device_id device, boolean timed) {
        long properties = timed ? CL.CL_QUEUE_PROFILING_ENABLE : 0;
        return create("clCreateCommandQueue", status -> CL.clCreateCommandQueue(context, device, properties, status));
    }

    static cl_mem createBuffer(cl_context context, long bytes, boolean pinned) {
        long flags = CL.CL_MEM_READ_WRITE | (pinned ? CL.CL_MEM_ALLOC_HOST_PTR : 0);
        return create("clCreateBuffer", status -> CL.clCreateBuffer(context, flags, bytes, null, status));
    }

    static cl_mem createBufferOver(cl_context context, MemorySegment memory) {
        // A ByteBuffer ends at 2 GiB, and only its start is needed.
        Pointer start = Pointer.to(memory.asSlice(0, 1).asByteBuffer());
        long flags = CL.CL_MEM_READ_WRITE | CL.CL_MEM_USE_HOST_PTR;
        return create("clCreateBuffer", status -> CL.clCreateBuffer(context, flags, memory.byteSize(), start, status));
    }

    static cl_program createProgram(cl_context context, cl_device_id device, byte[] binary) {
        return SignalGuard.call(() -> create(
                "clCreateProgramWithBinary",
                status -> CL.clCreateProgramWithBinary(
                        context,
                        1,
                        new cl_device_id[] {device},
                        new long[] {binary.length},
                        new byte[][] {binary},
                        new int[1],
                        status)));
    }

    static int build(cl_program program, cl_device_id device) {
        return SignalGuard.call(
                () -> statusOf(() -> CL.clBuildProgram(program, 1, new cl_device_id[] {device}, "", null, null)));
    }

    static cl_kernel createKernel(cl_program program, String name) {
        return create("clCreateKernel", status -> CL.clCreateKernel(program, name, status));
    }

    static void release(cl_kernel kernel) {
        call("clReleaseKernel", () -> CL.clReleaseKernel(kernel));
    }

    static void release(cl_program program) {
        call("clReleaseProgram", () -> CL.clReleaseProgram(program));
    }

    static void retain(cl_mem buffer) {
        call("clRetainMemObject", () -> CL.clRetainMemObject(buffer));
    }

    static void release(cl_mem buffer) {
        call("clReleaseMemObject", () -> CL.clReleaseMemObject(buffer));
    }

    static void release(cl_command_queue queue) {
        call("clReleaseCommandQueue", () -> CL.clReleaseCommandQueue(queue));
    }

    static void release(cl_context context) {
        call("clReleaseContext", () -> CL.clReleaseContext(context));
    }

    static void call(String name, IntSupplier call) {
        Status.check(name, statusOf(call));
    }

    private static <T> T create(String name, Function<int[], T> call) {
        int[] status = new int[1];
        try {
            T created = DriverLock.call(() -> call.apply(status));
            Status.check(name, status[0]);
            return created;
        } catch (CLException e) {
            throw Status.failure(name, e.getStatus());
        }
    }

    // Whether JOCL throws is a global switch, and it belongs to the application.
    private static int statusOf(IntSupplier call) {
        try {
            return DriverLock.call(call::getAsInt);
        } catch (CLException e) {
            return e.getStatus();
        }
    }
}
