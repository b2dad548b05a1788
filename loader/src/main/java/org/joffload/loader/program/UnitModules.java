package org.joffload.loader.program;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.Image;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.PluginModule;

/**
 * The binaries of a program as one: mostly a single one, and for a file that was linked from several sources, one for each.
 * The first is loaded at once, and each other when something of it is asked for.
 *
 * <p>A kernel or variable that several units have gets its unit before its name, as in {@code unit2::count}.
 */
final class UnitModules {
    private final Modules modules;
    private final String program;
    private final Map<Integer, PluginModule> loaded = new ConcurrentHashMap<>();
    private final IdentityHashMap<KernelInfo, Image> kernelHomes = new IdentityHashMap<>();
    private final Map<GlobalInfo, Image> globalHomes = new HashMap<>();
    private final ImageInfo info;

    UnitModules(Modules modules, String program, List<Image> images) {
        this.modules = modules;
        this.program = program;
        List<Image> units =
                images.stream().sorted(Comparator.comparingInt(Image::unit)).toList();
        ImageInfo first = images.getFirst().info();
        List<KernelInfo> kernels = kernelsOf(units);
        // A template's instance may also be in a unit that fits.
        Map<String, String> absent = new HashMap<>(first.absentKernels());
        kernels.forEach(kernel -> absent.remove(kernel.name()));
        info = first.with(kernels, globalsOf(units)).withAbsentKernels(absent);
        var _ = load(images.getFirst());
    }

    ImageInfo info() {
        return info;
    }

    PluginModule moduleOf(KernelInfo kernel) {
        return load(requireNonNull(kernelHomes.get(kernel)));
    }

    PluginModule moduleOf(GlobalInfo global) {
        return load(requireNonNull(globalHomes.get(global)));
    }

    private PluginModule load(Image image) {
        return loaded.computeIfAbsent(image.unit(), _ -> modules.load(program, image));
    }

    private List<KernelInfo> kernelsOf(List<Image> units) {
        Set<String> repeated = inSeveral(units, unit -> unit.kernels().stream().map(KernelInfo::symbol));
        Set<String> instances = new HashSet<>();
        List<KernelInfo> kernels = new ArrayList<>();
        for (Image unit : units) {
            for (KernelInfo kernel : unit.info().kernels()) {
                boolean isRepeated = repeated.contains(kernel.symbol());
                // Each unit that launches an instance of a template has a copy, unless the template is its own.
                boolean isCopy = isRepeated && kernel.name().endsWith(">") && !hasInternalLinkage(kernel.symbol());
                if (!isCopy || instances.add(kernel.symbol())) {
                    kernels.add(
                            isRepeated && !isCopy
                                    ? new KernelInfo(
                                            nameIn(unit, kernel.name()),
                                            kernel.symbol(),
                                            kernel.parameters(),
                                            kernel.requiredBlock())
                                    : kernel);
                    kernelHomes.put(kernels.getLast(), unit);
                }
            }
        }
        return kernels;
    }

    private static boolean hasInternalLinkage(String symbol) {
        return symbol.startsWith("_ZL") || symbol.contains("_GLOBAL__N_");
    }

    private List<GlobalInfo> globalsOf(List<Image> units) {
        Set<String> repeated = inSeveral(units, unit -> unit.globals().stream().map(GlobalInfo::name));
        List<GlobalInfo> globals = new ArrayList<>();
        for (Image unit : units) {
            for (GlobalInfo global : unit.info().globals()) {
                String name = repeated.contains(global.name()) ? nameIn(unit, global.name()) : global.name();
                globals.add(
                        new GlobalInfo(name, global.symbol(), global.byteSize(), global.scalar(), global.readOnly()));
                globalHomes.put(globals.getLast(), unit);
            }
        }
        return globals;
    }

    private static Set<String> inSeveral(List<Image> units, Function<ImageInfo, Stream<String>> namesOf) {
        Set<String> seen = new HashSet<>();
        return units.stream()
                .flatMap(unit -> namesOf.apply(unit.info()).distinct())
                .filter(name -> !seen.add(name))
                .collect(toSet());
    }

    private static String nameIn(Image unit, String name) {
        return "unit" + (unit.unit() + 1) + "::" + name;
    }
}
