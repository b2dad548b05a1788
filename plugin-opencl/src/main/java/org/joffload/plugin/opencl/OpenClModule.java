package org.joffload.plugin.opencl;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_program;
import org.joffload.ImageException;
import org.joffload.OffloadException;
import org.joffload.plugin.common.cpu.SelfChecks;
import org.joffload.spi.Image;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.PluginKernel;
import org.joffload.spi.PluginModule;
import org.joffload.spi.TranslatedKernel;

/** A program made from a binary, whether that was just compiled or came from the cache. */
final class OpenClModule implements PluginModule {
    private final OpenClDevice owner;
    // Absent if there is no kernel: some drivers have no binary for such a source.
    private final Optional<cl_program> program;
    private final Optional<PoclCache> cache;
    private final boolean checksItself;
    private final Collection<OpenClKernel> kernels = new ConcurrentLinkedQueue<>();

    OpenClModule(OpenClDevice owner, Image image) {
        this.owner = owner;
        checksItself = SelfChecks.cover(image.info());
        byte[] binary = image.bytes().toArray(JAVA_BYTE);
        cache = PoclCache.of(owner.found()).map(whole -> whole.forProgram(binary));
        cache.ifPresent(PoclCache::requireWritable);
        try {
            program = image.info().kernels().stream().allMatch(OpenClModule::isRefused)
                    ? Optional.empty()
                    : Optional.of(build(owner, binary));
        } catch (OffloadException e) {
            throw new ImageException(owner.found().info().id() + " refuses the binary: " + e.getMessage(), e);
        }
    }

    private static boolean isRefused(KernelInfo kernel) {
        return kernel.translated().flatMap(TranslatedKernel::refusal).isPresent();
    }

    private static cl_program build(OpenClDevice owner, byte[] binary) {
        cl_device_id device = owner.found().handle();
        cl_program program = Setup.createProgram(owner.context(), device, binary);
        int status = Setup.build(program, device);
        if (status != CL.CL_SUCCESS) {
            Setup.release(program);
            throw Status.failure("clBuildProgram", status);
        }
        return program;
    }

    @Override
    public PluginKernel entry(KernelInfo info) {
        Optional<PoclCache> folder = cache.map(ofProgram -> ofProgram.forKernel(info.symbol()));
        OpenClKernel kernel = owner.health()
                .call(() -> new OpenClKernel(
                        Setup.createKernel(program.orElseThrow(), info.symbol()), owner, info, checksItself, folder));
        kernels.add(kernel);
        return kernel;
    }

    @Override
    public void unload() {
        kernels.forEach(kernel -> Setup.release(kernel.handle()));
        program.ifPresent(Setup::release);
    }
}
