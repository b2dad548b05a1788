package org.joffload.plugin.cuda;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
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
        INIT("constructors"),
        FINI("destructors");

        private final String need;

        Phase(String need) {
            this.need = need;
        }

        String kernel() {
            return "nvptx$device$" + name().toLowerCase(Locale.ROOT);
        }

        String array() {
            return "__" + name().toLowerCase(Locale.ROOT) + "_array_";
        }

        /** In the order of priority. The kernel for destructors goes through its array backwards. */
        List<String> entriesAmong(List<GlobalInfo> globals) {
            Pattern entry = Pattern.compile(array() + "object_.*_\\d{1,9}");
            return globals.stream()
                    .filter(global -> entry.matcher(global.symbol()).matches() && global.byteSize() == Long.BYTES)
                    .map(GlobalInfo::symbol)
                    .sorted(Comparator.comparingInt(
                            symbol -> Integer.parseInt(symbol.substring(symbol.lastIndexOf('_') + 1))))
                    .toList();
        }

        boolean isKernel(KernelInfo kernel) {
            return kernel.symbol().equals(kernel()) && kernel.parameters().isEmpty();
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

    /** Moves what LLVM has added for constructors and destructors out of the user's kernels and globals, into the needs. */
    static ImageInfo separate(ImageInfo info) {
        Map<String, String> needs = new HashMap<>(info.needs());
        List<KernelInfo> kernels = new ArrayList<>(info.kernels());
        List<GlobalInfo> globals = new ArrayList<>(info.globals());
        Optional<String> obstacle = info.obstacle();
        for (Phase phase : Phase.values()) {
            List<String> entries = phase.entriesAmong(globals);
            boolean hasKernel = kernels.removeIf(phase::isKernel);
            globals.removeIf(global -> global.symbol().startsWith(phase.array()));
            if (!entries.isEmpty()) {
                needs.put(phase.need, String.join(" ", entries));
                if (!hasKernel && obstacle.isEmpty()) {
                    obstacle = Optional.of("it has " + phase.need + ", but no " + phase.kernel()
                            + " to run them; build it with LLVM 18 or later");
                }
            }
        }
        return new ImageInfo(info.format(), info.target(), needs, obstacle, kernels, globals);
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
        String symbols = info.needs().get(phase.need);
        if (symbols == null) {
            return;
        }
        List<String> entries = List.of(symbols.split(" ", -1));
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

    private void launch(Phase phase, List<String> entries, PluginMemory array, GpuQueue queue) {
        long bytes = 0;
        for (String entry : entries) {
            queue.copy(pointer(entry), 0, array, bytes, Long.BYTES);
            bytes += Long.BYTES;
        }
        long start = array.address().orElseThrow();
        // The kernel that LLVM 19 emits skips a lone destructor: it starts at end - 8, and only if that is above start.
        boolean isLoneDestructor = phase == Phase.FINI && entries.size() == 1;
        queue.fill(pointer(phase.array() + "start"), 0, Long.BYTES, isLoneDestructor ? start - 1 : start, Long.BYTES);
        queue.fill(pointer(phase.array() + "end"), 0, Long.BYTES, start + bytes, Long.BYTES);
        queue.launchOnce(module.entry(new KernelInfo(phase.kernel(), phase.kernel(), List.of())));
    }

    private PluginMemory pointer(String symbol) {
        return module.global(new GlobalInfo(symbol, symbol, Long.BYTES, Optional.empty(), false));
    }
}
