package org.joffload.plugin.opencl;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.joffload.DeviceKind;
import org.joffload.plugin.common.cpu.PoclKernel;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.KernelLimits;
import org.joffload.spi.LaunchShape;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.PluginKernel;

/** A kernel object. It holds its arguments, so setting them and enqueueing are done under its monitor. */
final class OpenClKernel implements PluginKernel {
    private final cl_kernel handle;
    private final cl_device_id device;
    private final KernelInfo info;
    private final boolean needsWatching;
    private final Optional<PoclKernel> traps;
    private final List<ParameterInfo> parameters;
    private final int[] offsets;
    private final Optional<LaunchChain> chain;
    private final HeldArguments held;
    private final Optional<LaunchGuard> guard;

    OpenClKernel(
            cl_kernel handle, OpenClDevice owner, KernelInfo info, boolean checksItself, Optional<PoclCache> cache) {
        this.handle = handle;
        this.info = info;
        needsWatching = !checksItself && owner.found().info().kind() == DeviceKind.CPU;
        guard = cache.map(LaunchGuard::new);
        traps = needsWatching && owner.found().isPocl() ? PoclKernel.watch(info.symbol()) : Optional.empty();
        device = owner.found().handle();
        chain = owner.chainFor(info.symbol());
        parameters = info.parameters();
        offsets = info.parameterOffsets();
        held = new HeldArguments(parameters.size());
    }

    cl_kernel handle() {
        return handle;
    }

    /** Leaves the launch's event in {@code eventOut}, unless that is {@link MemorySegment#NULL}. */
    void enqueue(long queue, LaunchShape shape, long items, long block, MemorySegment eventOut) {
        boolean isNewShape = guard.isPresent() && guard.get().check(shape);
        int dimensions = dimensionsOf(shape);
        if (chain.isPresent()) {
            chain.get().launch(queue, handle.getNativePointer(), dimensions, items, block, eventOut);
        } else {
            Commands.launch(queue, handle.getNativePointer(), dimensions, items, block, 0, eventOut.address());
        }
        if (isNewShape) {
            guard.get().launched(shape);
        }
    }

    /** A block that the kernel requires may have more axes than the user named. */
    private static int dimensionsOf(LaunchShape shape) {
        return Math.max(
                shape.dimensions(), shape.items().z() > 1 ? 3 : shape.items().y() > 1 ? 2 : 1);
    }

    KernelInfo info() {
        return info;
    }

    /** Returns whether it could run past a buffer in this process's memory. A Java kernel checks itself. */
    boolean needsWatching() {
        return needsWatching;
    }

    Optional<PoclKernel> traps() {
        return traps;
    }

    HeldArguments held() {
        return held;
    }

    List<ParameterInfo> parameters() {
        return parameters;
    }

    int offsetOf(int parameter) {
        return offsets[parameter];
    }

    @Override
    public KernelLimits limits() {
        InfoReader info = Setup.workGroupInfo(handle, device);
        return new KernelLimits(
                Math.clamp(info.number(CL.CL_KERNEL_WORK_GROUP_SIZE), 1, Integer.MAX_VALUE),
                0,
                Optional.of(info.extent(CL.CL_KERNEL_COMPILE_WORK_GROUP_SIZE)).filter(block -> block.volume() > 0),
                info.number(CL.CL_KERNEL_LOCAL_MEM_SIZE),
                false);
    }
}
