package org.joffload.plugin.opencl;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_mem;
import org.joffload.OffloadException;
import org.joffload.spi.Compiler;
import org.joffload.spi.Fit;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginModule;

/** A device with a context of its own. */
final class OpenClDevice implements PluginDevice {
    private final FoundDevice found;
    private final cl_context context;
    // Maps and unmaps pinned memory, which belongs to none of the dispatcher's queues.
    private final cl_command_queue mappingQueue;

    private final Map<String, LaunchChain> chains = new ConcurrentHashMap<>();

    OpenClDevice(FoundDevice found) {
        this.found = found;
        context = Setup.createContext(found.platform(), found.handle());
        try {
            mappingQueue = Setup.createQueue(context, found.handle());
        } catch (OffloadException e) {
            Setup.release(context);
            throw e;
        }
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
    public Fit fit(ImageFormat format, String target) {
        if (!format.equals(ImageFormat.OPENCL_SOURCE)) {
            return new Fit.Refused("OpenCL takes " + ImageFormat.OPENCL_SOURCE);
        }
        return found.hasCompiler()
                ? new Fit.Accepted(Fit.Level.SOURCE, 0)
                : new Fit.Refused("its driver has no compiler");
    }

    @Override
    public Compiler compiler(ImageFormat language) {
        return new OpenClCompiler(this);
    }

    @Override
    public PluginModule load(Image image) {
        return new OpenClModule(this, image);
    }

    @Override
    public OpenClMemory allocate(long bytes) {
        return new OpenClMemory(Setup.createBuffer(context, bytes, false));
    }

    @Override
    public PinnedMemory allocatePinned(long bytes) {
        cl_mem buffer = Setup.createBuffer(context, bytes, true);
        try {
            return new PinnedMemory(
                    buffer,
                    mappingQueue,
                    Commands.map(mappingQueue.getNativePointer(), buffer.getNativePointer(), bytes));
        } catch (OffloadException e) {
            Setup.release(buffer);
            throw e;
        }
    }

    @Override
    public OpenClQueue newQueue() {
        return new OpenClQueue(this);
    }

    @Override
    public void close() {
        chains.values().forEach(LaunchChain::release);
        Setup.release(mappingQueue);
        Setup.release(context);
    }
}
