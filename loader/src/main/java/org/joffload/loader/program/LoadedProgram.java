package org.joffload.loader.program;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.joffload.CompileException;
import org.joffload.internal.objects.HostValues;
import org.joffload.loader.faults.ByteRange;
import org.joffload.loader.faults.Damage;
import org.joffload.loader.image.LateKernels;
import org.joffload.loader.image.LateVariants;
import org.joffload.loader.image.ProgramImage;
import org.joffload.loader.launch.BuiltInValues;
import org.joffload.loader.launch.LoadedKernel;
import org.joffload.loader.launch.VariantSource;
import org.joffload.loader.mapping.MapTable;
import org.joffload.loader.memory.DeviceMemory;
import org.joffload.loader.memory.Span;
import org.joffload.loader.queue.DeviceContext;
import org.joffload.loader.queue.Reclaimer;
import org.joffload.loader.queue.Releases;
import org.joffload.loader.queue.Resource;
import org.joffload.loader.queue.Resources;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.Image;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginModule;
import org.joffload.spi.Variant;

/** A loaded module, and the record through which its kernels and globals are found. */
public final class LoadedProgram {
    private final String name;
    private final List<KernelInfo> kernels;
    private final NameLookup names;
    private final Optional<LateKernels> source;
    private final Optional<LateVariants> variants;
    private final Modules modules;
    private final UnitModules units;
    private final LoadedKernel.Home home;
    private final Map<String, BuiltInValues> builtInValues = new HashMap<>();
    private final Map<GlobalInfo, ByteRange> ranges = new HashMap<>();
    private final Map<GlobalInfo, PluginMemory> globals = new ConcurrentHashMap<>();
    // The names that find a kernel all give the record's own object.
    private final Map<KernelInfo, LoadedKernel> resolved = Collections.synchronizedMap(new IdentityHashMap<>());

    /** What a program needs of its device. */
    public record Site(DeviceMemory memory, MapTable mappings, Resources resources, Releases releases) {}

    /**
     * The caller is inside the runtime's gate.
     *
     * @param classes the application's, if the kernels were translated from those
     */
    public LoadedProgram(Site site, String name, ProgramImage program, Optional<HostValues> classes) {
        this.name = name;
        source = program.source();
        variants = program.variants();
        classes.ifPresent(host -> program.image()
                .info()
                .kernels()
                .forEach(kernel -> builtInValues.put(kernel.symbol(), BuiltInValues.of(kernel, host))));
        // The release must not refer to this program, or it could never be found to be forgotten.
        Modules all = new Modules(site.memory().device());
        modules = all;
        units = new UnitModules(all, name, program.units());
        kernels = units.info().kernels();
        names = new NameLookup(name, units.info());
        List<ByteRange> writable = new ArrayList<>();
        for (GlobalInfo global : units.info().globals()) {
            ByteRange range = new ByteRange(Damage.ofBuffer(), 0, global.byteSize());
            ranges.put(global, range);
            if (!global.readOnly()) {
                writable.add(range);
            }
        }
        String description = "the program " + name;
        Resource resource = site.resources()
                .open(
                        Resource.Kind.MODULE,
                        description,
                        0,
                        () -> site.releases().submit(description, all::unloadAll));
        home = new LoadedKernel.Home(site.memory(), site.mappings(), resource, new Object(), writable);
        resource.closeWhenDropped(home.lease());
    }

    public DeviceContext device() {
        return home.memory().device();
    }

    public Resource resource() {
        return home.program();
    }

    /** Returns the files of CUDA C++ that the program was compiled from, if it was. */
    public Stream<String> cudaTexts() {
        return source.stream().flatMap(LateKernels::texts);
    }

    public NameLookup names() {
        return names;
    }

    public List<KernelInfo> kernels() {
        return kernels;
    }

    public LoadedKernel kernel(String kernelName) {
        return whileLoaded(() -> names.kernel(kernelName).map(this::resolve).orElseGet(() -> compileLate(kernelName)));
    }

    public LoadedKernel firstKernel() {
        return whileLoaded(() -> resolve(kernels.getFirst()));
    }

    public Span spanOf(GlobalInfo global) {
        return span(whileLoaded(() -> memoryOf(global)), requireNonNull(ranges.get(global)));
    }

    /** The caller keeps the program loaded. */
    LoadedKernel resolve(KernelInfo wanted) {
        return resolved.computeIfAbsent(
                wanted,
                _ -> new LoadedKernel(
                        home,
                        wanted,
                        units.moduleOf(wanted).entry(wanted.asCompiled()),
                        new VariantsOf(wanted),
                        builtInValues.getOrDefault(wanted.symbol(), BuiltInValues.NONE)));
    }

    private LoadedKernel compileLate(String kernelName) {
        if (source.isEmpty() || !kernelName.matches("(?s).*[<(].*") || !names.hasFamily(kernelName)) {
            throw names.noKernel(kernelName);
        }
        try {
            return source.get()
                    .load(
                            kernelName,
                            late -> names.onlyKernelOf(kernelName)
                                    .map(this::resolve)
                                    .orElseGet(() -> join(late)));
        } catch (CompileException e) {
            if (names.isTemplate(kernelName) || e.log().isBlank()) {
                throw e;
            }
            IllegalArgumentException noSuchOverload = names.noKernel(kernelName);
            noSuchOverload.addSuppressed(e);
            throw noSuchOverload;
        }
    }

    /** Loads a kernel that was compiled by itself, and points it at this program's variables. */
    private LoadedKernel join(Image late) {
        KernelInfo kernel = late.info().kernels().getFirst();
        PluginModule added = modules.load(kernel.name() + " of " + name, late);
        for (GlobalInfo pointer : late.info().globals()) {
            long[] address = {
                memoryOf(names.anyGlobal(pointer.name())).address().orElseThrow()
            };
            Span target = span(added.global(pointer), new ByteRange(Damage.ofBuffer(), 0, Long.BYTES));
            home.memory().transfers().write(MemorySegment.ofArray(address), target);
        }
        return new LoadedKernel(home, kernel, added.entry(kernel), new VariantsOf(kernel), BuiltInValues.NONE);
    }

    private PluginMemory memoryOf(GlobalInfo global) {
        return globals.computeIfAbsent(global, _ -> units.moduleOf(global).global(global));
    }

    private Span span(PluginMemory memory, ByteRange range) {
        return new Span(home.memory(), resource(), home.lease(), memory, range);
    }

    private <T> T whileLoaded(Supplier<T> lookup) {
        return device().gate().call(() -> {
            resource().pin();
            Reclaimer.keepUntilHere(home);
            try {
                return lookup.get();
            } finally {
                resource().unpin();
            }
        });
    }

    @Override
    public String toString() {
        return name + " on " + device();
    }

    private final class VariantsOf implements VariantSource {
        private final KernelInfo general;

        private VariantsOf(KernelInfo general) {
            this.general = general;
        }

        @Override
        public Code resolve(KernelInfo built) {
            return whileLoaded(() -> new Code(built, units.moduleOf(general).entry(built.asCompiled())));
        }

        @Override
        public boolean canCompile() {
            return variants.isPresent();
        }

        @Override
        public Code compile(Variant variant) {
            return whileLoaded(() -> variants.orElseThrow().load(kernels.indexOf(general), variant, this::join));
        }

        private Code join(Image image) {
            KernelInfo kernel = image.info().kernels().getFirst();
            PluginModule added = modules.load("a variant of " + general.name() + " of " + name, image);
            return new Code(kernel, added.entry(kernel.asCompiled()));
        }
    }
}
