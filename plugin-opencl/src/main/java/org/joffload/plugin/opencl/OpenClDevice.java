package org.joffload.plugin.opencl;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_mem;
import org.joffload.CompileException;
import org.joffload.DeviceKind;
import org.joffload.OffloadException;
import org.joffload.plugin.common.compile.CompilerChildren;
import org.joffload.plugin.common.compile.GpuLimits;
import org.joffload.spi.Compiler;
import org.joffload.spi.Dialect;
import org.joffload.spi.Fit;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginModule;
import org.joffload.spi.Source;

/** A device with a context of its own. */
final class OpenClDevice implements PluginDevice {
    private final FoundDevice found;
    private final CompilerChildren compilers;
    private final Optional<SharedMemory> sharedMemory;
    private final cl_context context;
    // Maps and unmaps pinned memory, which belongs to none of the dispatcher's queues.
    private final cl_command_queue mappingQueue;
    private final DeviceHealth health;

    private final Map<String, LaunchChain> chains = new ConcurrentHashMap<>();

    OpenClDevice(FoundDevice found, Duration compileTimeout) {
        compilers = new CompilerChildren(new BuildTask(), compileTimeout);
        this.found = found;
        boolean sharesMemory = SharedMemory.isOfferedBy(found);
        context = Setup.createContext(found.platform(), found.handle());
        try {
            mappingQueue = Setup.createQueue(context, found.handle(), false);
        } catch (OffloadException e) {
            Setup.release(context);
            throw e;
        }
        health = new DeviceHealth(found.info(), mappingQueue.getNativePointer());
        sharedMemory = sharesMemory ? Optional.of(new SharedMemory(context, health)) : Optional.empty();
    }

    DeviceHealth health() {
        return health;
    }

    FoundDevice found() {
        return found;
    }

    cl_context context() {
        return context;
    }

    /** Goes by the name, because two programs of one source share their code inside the driver. */
    Optional<LaunchChain> chainFor(String kernel) {
        return found.isPocl() ? Optional.of(chains.computeIfAbsent(kernel, _ -> new LaunchChain())) : Optional.empty();
    }

    @Override
    public Fit fit(ImageInfo image) {
        if (!image.format().equals(ImageFormat.OPENCL_SOURCE)) {
            return new Fit.Refused("OpenCL takes " + ImageFormat.OPENCL_SOURCE);
        }
        return found.hasCompiler()
                ? new Fit.Accepted(Fit.Level.SOURCE, 0)
                : new Fit.Refused("its driver has no compiler");
    }

    @Override
    public Compiler<Source> compiler(ImageFormat language) {
        return new OpenClCompiler(found, compilers);
    }

    @Override
    public Dialect dialect() {
        return found.dialect();
    }

    @Override
    public Optional<String> shortfall(CompileException failure) {
        String extensions = Setup.info(found.handle()).text(CL.CL_DEVICE_EXTENSIONS);
        return MissingExtensions.firstIn(failure.log(), Set.copyOf(List.of(extensions.split("\\s+", -1))))
                .map(extension -> "the source needs " + extension + ", which this device lacks")
                .or(() -> GpuLimits.exceededIn(failure.log()));
    }

    @Override
    public PluginModule load(Image image) {
        return health.call(() -> new OpenClModule(this, image));
    }

    @Override
    public OpenClMemory allocate(long bytes) {
        return health.call(() -> sharedMemory
                .filter(_ -> found.info().kind() == DeviceKind.CPU)
                .flatMap(shared -> shared.allocatePadded(bytes, found.isPocl()))
                .orElseGet(() -> new OpenClMemory(Setup.createBuffer(context, bytes, false))));
    }

    @Override
    public PinnedMemory allocatePinned(long bytes) {
        return health.call(() -> createAndMap(bytes));
    }

    @Override
    public Optional<PluginMemory> allocateMapped(long bytes) {
        return health.call(() -> sharedMemory.flatMap(shared -> shared.allocate(bytes)));
    }

    private PinnedMemory createAndMap(long bytes) {
        cl_mem buffer = Setup.createBuffer(context, bytes, true);
        try {
            return new PinnedMemory(
                    buffer,
                    mappingQueue,
                    Commands.map(mappingQueue.getNativePointer(), buffer.getNativePointer(), bytes),
                    health);
        } catch (OffloadException e) {
            Setup.release(buffer);
            throw e;
        }
    }

    @Override
    public OpenClQueue newQueue() {
        return health.call(() -> new OpenClQueue(this));
    }

    @Override
    public PluginMemory wrap(Object handle, long bytes) {
        if (!(Jocl.BINDING.takeIn(handle) instanceof cl_mem buffer) || buffer.getNativePointer() == 0) {
            throw new IllegalArgumentException("OpenCL wraps a cl_mem that has been created; got " + handle);
        }
        InfoReader info = Setup.info(buffer);
        if (info.number(CL.CL_MEM_CONTEXT) != context.getNativePointer()) {
            throw new IllegalArgumentException(
                    "the cl_mem belongs to another context; create it in device.unwrap(cl_context.class)");
        }
        long size = info.number(CL.CL_MEM_SIZE);
        if (size < bytes) {
            throw new IllegalArgumentException("cannot wrap " + bytes + " bytes: the cl_mem has " + size);
        }
        // Releasing the buffer gives back this reference alone.
        Setup.retain(buffer);
        return new OpenClMemory(buffer);
    }

    @Override
    public List<Object> handles() {
        return Jocl.BINDING.handOut(context, found.handle(), found.platform());
    }

    @Override
    public void close() {
        compilers.close();
        chains.values().forEach(LaunchChain::release);
        sharedMemory.ifPresent(SharedMemory::close);
        Setup.release(mappingQueue);
        Setup.release(context);
    }
}
