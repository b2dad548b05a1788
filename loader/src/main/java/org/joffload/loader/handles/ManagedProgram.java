package org.joffload.loader.handles;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.joffload.Device;
import org.joffload.DeviceBuffer;
import org.joffload.Kernel;
import org.joffload.Program;
import org.joffload.internal.objects.HostValues;
import org.joffload.internal.objects.ObjectFrontend;
import org.joffload.loader.binding.Specialisation;
import org.joffload.loader.image.Candidate;
import org.joffload.loader.launch.LoadedKernel;
import org.joffload.loader.memory.Buffer;
import org.joffload.loader.program.LoadedProgram;
import org.joffload.loader.queue.Resource;
import org.joffload.spi.Binding;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.KernelInfo;
import org.jspecify.annotations.Nullable;

/** A program as the user sees it. */
final class ManagedProgram implements Program {
    private final ManagedDevice device;
    private final OpenDevice open;
    private final Optional<Candidate.Foreign> source;
    private final Optional<HostValues> classes;
    private final LoadedProgram program;
    private final Map<String, Kernel> byRequestedName = new ConcurrentHashMap<>();
    private final Map<LoadedKernel, Kernel> handles = new ConcurrentHashMap<>();
    // The programs that have one of its kernels again, with more room for its arrays.
    private final List<Resource> resized = new CopyOnWriteArrayList<>();

    /** The caller is inside the runtime's gate. */
    ManagedProgram(ManagedDevice device, Candidate candidate, Optional<HostValues> classes, LoadedProgram program) {
        this.device = device;
        this.classes = classes;
        this.program = program;
        open = device.open();
        source = candidate instanceof Candidate.Foreign foreign ? Optional.of(foreign) : Optional.empty();
    }

    LoadedProgram loaded() {
        return program;
    }

    @Override
    public Device device() {
        return device;
    }

    @Override
    public Kernel kernel(String name) {
        program.resource().checkOpen();
        Kernel known = byRequestedName.get(name);
        if (known != null) {
            return known;
        }
        Kernel kernel = handles.computeIfAbsent(
                program.kernel(name),
                loaded -> new ManagedKernel(loaded, specialisationOf(loaded), program.resource(), open));
        return requireNonNullElse(byRequestedName.putIfAbsent(name, kernel), kernel);
    }

    @Override
    public DeviceBuffer global(String name) {
        program.resource().checkOpen();
        GlobalInfo global = program.names().global(name);
        return ManagedBuffer.view(
                program.spanOf(global),
                Buffer.Content.of(global.scalar(), global.readOnly()),
                program.resource()::isOpen);
    }

    @Override
    public void close() {
        program.device().gate().runIfOpen(() -> {
            program.resource().close();
            resized.forEach(Resource::close);
        });
    }

    private @Nullable Specialisation specialisationOf(LoadedKernel kernel) {
        if (kernel.info().binding().isDirect()) {
            return null;
        }
        ClassLoader ofApplication =
                requireNonNullElse(Thread.currentThread().getContextClassLoader(), ClassLoader.getSystemClassLoader());
        HostValues host = classes.orElseGet(() -> new HostValues(ofApplication));
        return new Specialisation(kernel, host, open.packed(), (capacities, _) -> resize(kernel.info(), capacities));
    }

    private LoadedKernel resize(KernelInfo kernel, List<Integer> capacities) {
        Candidate.Foreign image = source.orElseThrow(() -> new IllegalArgumentException("kernel " + kernel.name()
                + " needs room for " + capacities + " elements in its sized arrays, and was compiled with "
                + kernel.binding().sizes().stream().map(Binding.Size::capacity).toList() + "; load its class instead"));
        List<String> only =
                List.of(ObjectFrontend.ONLY_KERNEL + program.kernels().indexOf(kernel));
        LoadedKernel loaded = device.loadOnlyKernel(image.withOptions(only).withCapacities(capacities), classes);
        resized.add(loaded.home().program());
        return loaded;
    }

    @Override
    public String toString() {
        return program.toString();
    }
}
