package org.joffload.plugin.host;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.joffload.ImageException;
import org.joffload.plugin.common.Downcalls;
import org.joffload.plugin.common.ScratchFolder;
import org.joffload.plugin.host.lowering.Lowering;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.Image;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.PluginKernel;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginModule;

/** A loaded shared library. */
@SuppressWarnings("restricted")
final class HostModule implements PluginModule {
    private final Arena lifetime;
    private final SymbolLookup symbols;

    private HostModule(Arena lifetime, SymbolLookup symbols) {
        this.lifetime = lifetime;
        this.symbols = symbols;
    }

    static HostModule load(Image image) {
        // The dynamic linker shares libraries by path, and each load must have its own globals.
        try (ScratchFolder folder = new ScratchFolder()) {
            Path file = folder.write("kernels.so", image.bytes().toArray(JAVA_BYTE));
            Arena lifetime = Arena.ofShared();
            try {
                return new HostModule(lifetime, SymbolLookup.libraryLookup(file, lifetime));
            } catch (IllegalArgumentException e) {
                lifetime.close();
                throw new ImageException(
                        "cannot load the compiled kernels (" + Downcalls.whyNotLoaded(file.toString())
                                + "); if that file system is mounted noexec, set java.io.tmpdir",
                        e);
            }
        }
    }

    @Override
    public PluginKernel entry(KernelInfo kernel) {
        int bound = symbols.find(kernel.symbol() + Lowering.BOUND_SUFFIX)
                .map(place -> place.reinterpret(Integer.BYTES).get(JAVA_INT, 0))
                .orElse(Integer.MAX_VALUE);
        return new HostKernel(
                kernel.name(),
                unscoped(symbols.findOrThrow(kernel.symbol())),
                unscoped(symbols.find("joffload_call_on_stack").orElse(MemorySegment.NULL)),
                Math.clamp(bound, 1, HostPlugin.MAX_BLOCK_THREADS),
                CpuKernel.pointersOf(kernel),
                new Pace());
    }

    /** Each call would otherwise acquire the library's arena, which the loader keeps open anyway. */
    private static MemorySegment unscoped(MemorySegment function) {
        return MemorySegment.ofAddress(function.address());
    }

    @Override
    public PluginMemory global(GlobalInfo global) {
        MemorySegment pointer = symbols.findOrThrow(global.symbol()).reinterpret(ADDRESS.byteSize());
        return new HostMemory(pointer.get(ADDRESS, 0).reinterpret(global.byteSize()), Optional.empty());
    }

    @Override
    public List<String> remarks() {
        return symbols.find(Lowering.REMARKS).stream()
                .flatMap(text -> text.reinterpret(Long.MAX_VALUE).getString(0).lines())
                .toList();
    }

    @Override
    public void unload() {
        lifetime.close();
    }
}
