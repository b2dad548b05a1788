package org.joffload.loader.device;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.joffload.Device;
import org.joffload.DeviceBuffer;
import org.joffload.ImageException;
import org.joffload.Kernel;
import org.joffload.Program;
import org.joffload.loader.support.Log;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.Image;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginModule;

/** A loaded module, and the record through which its kernels and globals are found. */
final class ManagedProgram implements Program {
    // Drivers keep process-wide tables of modules, so the locks are shared by all runtimes.
    private static final Map<String, ReentrantLock> MODULE_LOCKS = new ConcurrentHashMap<>();

    private final Device device;
    private final String name;
    private final ImageInfo info;
    private final PluginModule module;
    private final Resource resource;
    private final Map<KernelInfo, Kernel> resolved = new ConcurrentHashMap<>();
    private final Map<String, Kernel> byRequestedName = new ConcurrentHashMap<>();
    private final Map<GlobalInfo, PluginMemory> globals = new ConcurrentHashMap<>();

    private ManagedProgram(Device device, String name, ImageInfo info, PluginModule module, Resource resource) {
        this.device = device;
        this.name = name;
        this.info = info;
        this.module = module;
        this.resource = resource;
    }

    static Program load(Device device, DeviceCore core, String name, Image image) {
        image.info().obstacle().ifPresent(obstacle -> {
            throw new ImageException(name + " cannot run on " + core + ": " + obstacle);
        });
        ReentrantLock lock = MODULE_LOCKS.computeIfAbsent(core.info().backend(), _ -> new ReentrantLock());
        PluginModule module;
        lock.lock();
        try {
            module = core.plugin().load(image);
        } finally {
            lock.unlock();
        }
        core.log().info(Log.Topic.LIFECYCLE, () -> "loaded " + name + " on " + core);
        Runnable unload = () -> {
            lock.lock();
            try {
                module.unload();
            } finally {
                lock.unlock();
            }
        };
        String description = "the program " + name;
        Resource resource = Resource.open(
                core, Resource.Kind.MODULE, description, () -> core.releases().submit(description, unload));
        ManagedProgram program = new ManagedProgram(device, name, image.info(), module, resource);
        resource.closeWhenDropped(program);
        return program;
    }

    Resource resource() {
        return resource;
    }

    @Override
    public Device device() {
        return device;
    }

    @Override
    public Kernel kernel(String kernelName) {
        resource.checkOpen();
        Kernel known = byRequestedName.get(kernelName);
        if (known != null) {
            return known;
        }
        KernelInfo wanted = find("kernel", kernelName, info.kernels(), KernelInfo::name, KernelInfo::symbol);
        Kernel kernel = whileLoaded(
                () -> resolved.computeIfAbsent(wanted, _ -> new ManagedKernel(this, wanted, module.entry(wanted))));
        byRequestedName.put(kernelName, kernel);
        return kernel;
    }

    @Override
    public DeviceBuffer global(String globalName) {
        resource.checkOpen();
        GlobalInfo global = find("global", globalName, info.globals(), GlobalInfo::name, GlobalInfo::symbol);
        PluginMemory memory = whileLoaded(() -> globals.computeIfAbsent(global, module::global));
        Span span = new Span(resource, this, memory, 0, global.byteSize(), false);
        return ManagedBuffer.view(span, global.scalar(), global.readOnly(), resource::isOpen);
    }

    @Override
    public void close() {
        resource.device().gate().runIfOpen(resource::close);
    }

    private <T> T whileLoaded(Supplier<T> lookup) {
        return resource.device().gate().call(() -> {
            resource.pin();
            Reclaimer.keepUntilHere(this);
            try {
                return lookup.get();
            } finally {
                resource.unpin();
            }
        });
    }

    private <T> T find(
            String what, String wanted, List<T> all, Function<T, String> nameOf, Function<T, String> symbolOf) {
        String bare = wanted.replace(" ", "");
        List<T> matches = Stream.<Predicate<T>>of(
                        each -> symbolOf.apply(each).equals(wanted),
                        each -> nameOf.apply(each).replace(" ", "").equals(bare),
                        each -> nameOf.apply(each).replace(" ", "").endsWith("::" + bare))
                .map(rule -> all.stream().filter(rule).toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
        if (matches.size() == 1) {
            return matches.getFirst();
        }
        if (matches.size() > 1) {
            boolean areOverloads = matches.stream().map(nameOf).distinct().count() < matches.size();
            throw new IllegalArgumentException("the " + what + " name " + wanted + " is ambiguous in " + name
                    + ": it matches "
                    + matches.stream().map(areOverloads ? symbolOf : nameOf).collect(joining(", ")));
        }
        String present = all.isEmpty() ? "none" : all.stream().map(nameOf).collect(joining(", "));
        String advice = wanted.contains("<")
                ? "; name an instance as it is listed, or give the template a plain kernel around it"
                : "";
        throw new IllegalArgumentException(name + " has no " + what + " " + wanted + "; present: " + present + advice);
    }

    @Override
    public String toString() {
        return name + " on " + resource.device();
    }
}
