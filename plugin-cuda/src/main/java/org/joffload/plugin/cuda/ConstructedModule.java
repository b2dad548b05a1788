package org.joffload.plugin.cuda;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.joffload.plugin.common.gpu.GpuDevice;
import org.joffload.plugin.common.gpu.GpuQueue;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.PluginKernel;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginModule;

/**
 * A module whose constructors have run, and whose destructors run when it is unloaded.
 *
 * <p>NVIDIA's linker builds no array of them, so LLVM leaves that to the runtime. It emits a variable for each, which
 * points to the function and whose name ends in its priority, and a kernel that calls what lies between two pointers.
 */
final class ConstructedModule implements PluginModule {
    private enum Phase {
        INIT,
        FINI;

        String kernel() {
            return "nvptx$device$" + name().toLowerCase(Locale.ROOT);
        }

        String array() {
            return "__" + name().toLowerCase(Locale.ROOT) + "_array_";
        }

        /** In the order of priority. The kernel for destructors goes through its array backwards. */
        List<GlobalInfo> entries(List<GlobalInfo> globals) {
            return globals.stream()
                    .filter(global ->
                            global.symbol().matches(array() + "object_.*_\\d{1,9}") && global.byteSize() == Long.BYTES)
                    .sorted(Comparator.comparingInt(
                            global -> Integer.parseInt(global.symbol().replaceFirst(".*_", ""))))
                    .toList();
        }

        Optional<KernelInfo> kernelIn(List<KernelInfo> kernels) {
            return kernels.stream()
                    .filter(kernel -> kernel.symbol().equals(kernel())
                            && kernel.parameters().isEmpty())
                    .findFirst();
        }
    }

    private final GpuDevice device;
    private final PluginModule module;
    private final ImageInfo info;

    private ConstructedModule(GpuDevice device, PluginModule module, ImageInfo info) {
        this.device = device;
        this.module = module;
        this.info = info;
    }

    /** Returns why an image's constructors or destructors could not be run. */
    static Optional<String> obstacleIn(List<KernelInfo> kernels, List<GlobalInfo> globals) {
        return Stream.of(Phase.values())
                .filter(phase -> !phase.entries(globals).isEmpty()
                        && phase.kernelIn(kernels).isEmpty())
                .findFirst()
                .map(phase -> "it has constructors or destructors, but no " + phase.kernel()
                        + " to run them; build it with LLVM 18 or later");
    }

    /** Unloads the module if a constructor fails. */
    static PluginModule construct(GpuDevice device, PluginModule module, ImageInfo info) {
        ConstructedModule constructed = new ConstructedModule(device, module, info);
        try {
            constructed.run(Phase.INIT);
            return constructed;
        } catch (RuntimeException e) {
            module.unload();
            throw e;
        }
    }

    @Override
    public PluginKernel entry(KernelInfo kernel) {
        return module.entry(kernel);
    }

    @Override
    public PluginMemory global(GlobalInfo global) {
        return module.global(global);
    }

    @Override
    public void unload() {
        try {
            run(Phase.FINI);
        } finally {
            module.unload();
        }
    }

    private void run(Phase phase) {
        List<GlobalInfo> entries = phase.entries(info.globals());
        if (entries.isEmpty()) {
            return;
        }
        PluginMemory array = device.allocate((long) entries.size() * Long.BYTES);
        try {
            GpuQueue queue = device.newQueue();
            try {
                launch(phase, entries, array, queue);
            } finally {
                queue.finishAndClose();
            }
        } finally {
            array.release();
        }
    }

    private void launch(Phase phase, List<GlobalInfo> entries, PluginMemory array, GpuQueue queue) {
        long bytes = 0;
        for (GlobalInfo entry : entries) {
            queue.copy(module.global(entry), 0, array, bytes, Long.BYTES);
            bytes += Long.BYTES;
        }
        long start = array.address().orElseThrow();
        // The kernel that LLVM 19 emits skips a lone destructor: it starts at end - 8, and only if that is above start.
        boolean isLoneDestructor = phase == Phase.FINI && entries.size() == 1;
        queue.fill(pointer(phase.array() + "start"), 0, Long.BYTES, isLoneDestructor ? start - 1 : start, Long.BYTES);
        queue.fill(pointer(phase.array() + "end"), 0, Long.BYTES, start + bytes, Long.BYTES);
        queue.launchOnce(module.entry(phase.kernelIn(info.kernels()).orElseThrow()));
    }

    private PluginMemory pointer(String symbol) {
        return module.global(new GlobalInfo(symbol, symbol, Long.BYTES, Optional.empty(), false));
    }
}
