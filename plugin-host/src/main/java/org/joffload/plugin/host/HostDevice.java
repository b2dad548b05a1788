package org.joffload.plugin.host;

import java.nio.file.Path;
import java.util.Objects;
import org.joffload.OffloadException;
import org.joffload.spi.Compiler;
import org.joffload.spi.Fit;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginModule;
import org.joffload.spi.PluginQueue;
import org.joffload.spi.PluginSettings;

/** The CPU. */
final class HostDevice implements PluginDevice {
    private final PluginSettings settings;
    private final Machine machine;
    private final CompilerSearch search;
    private final Workers workers;

    HostDevice(PluginSettings settings, Machine machine) {
        this.settings = settings;
        this.machine = machine;
        search = CompilerSearch.run(settings.cxx(), Objects.requireNonNullElse(System.getenv("PATH"), ""));
        workers = new Workers(settings.hostThreads());
    }

    @Override
    public Fit fit(ImageFormat format, String target) {
        if (!format.equals(ImageFormat.CUDA_SOURCE)) {
            return new Fit.Refused("the host takes " + ImageFormat.CUDA_SOURCE);
        }
        return search instanceof CompilerSearch.Absent(String reason)
                ? new Fit.Refused(reason)
                : new Fit.Accepted(Fit.Level.SOURCE, 0);
    }

    @Override
    public Compiler compiler(ImageFormat language) {
        return switch (search) {
            case CompilerSearch.Found(Path program) -> new HostCompiler(program, machine, settings.compileTimeout());
            case CompilerSearch.Mistaken(String reason) -> throw new OffloadException(reason);
            case CompilerSearch.Absent(String reason) -> throw new OffloadException(reason);
        };
    }

    @Override
    public PluginModule load(Image image) {
        return HostModule.load(image);
    }

    @Override
    public PluginMemory allocate(long bytes) {
        return HostMemory.allocate(bytes);
    }

    @Override
    public PluginMemory allocatePinned(long bytes) {
        return HostMemory.allocate(bytes);
    }

    @Override
    public PluginQueue newQueue() {
        return new HostQueue(workers);
    }

    @Override
    public void close() {
        workers.close();
    }
}
