package org.joffload.loader;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.joffload.CompileException;
import org.joffload.OffloadException;
import org.joffload.spi.Compiler;
import org.joffload.spi.Fit;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.KernelLimits;
import org.joffload.spi.LaunchRequest;
import org.joffload.spi.Marker;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginKernel;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginModule;
import org.joffload.spi.PluginQueue;
import org.joffload.spi.Source;

/**
 * A device that does nothing. Its binaries are text: {@code fake} and then targets of the form {@code backend/LEVEL/score}.
 * Each has the kernel {@code k}, with a pointer and two parameters of which only the size is known.
 */
final class FakeDevice implements PluginDevice {
    static volatile LaunchRequest lastLaunch;
    static volatile Runnable duringHandles = () -> {};

    private final String backend;

    FakeDevice(String backend) {
        this.backend = backend;
    }

    static List<Image> imagesIn(String binary) {
        KernelInfo kernel = new KernelInfo(
                "k",
                "k",
                List.of(
                        ParameterInfo.pointer("void* p", Optional.empty(), 1, false),
                        ParameterInfo.of("4 bytes", ParameterInfo.Kind.OPAQUE, 4, 4),
                        ParameterInfo.of("8 bytes", ParameterInfo.Kind.OPAQUE, 8, 8)));
        return Stream.of(binary.split(" ", -1))
                .skip(1)
                .filter(_ -> binary.startsWith("fake "))
                .map(target -> new Image(
                        new ImageInfo(new ImageFormat("fake binary"), target, List.of(kernel), List.of()),
                        MemorySegment.ofArray(new byte[1])))
                .toList();
    }

    private static void note(String call) {
        FakeProviders.CALLS.add(call);
    }

    @Override
    public Fit fit(ImageInfo image) {
        if (image.format().equals(ImageFormat.CUDA_SOURCE)) {
            return new Fit.Accepted(Fit.Level.SOURCE, 99);
        }
        String[] parts = image.target().split("/", -1);
        return parts[0].equals(backend)
                ? new Fit.Accepted(Fit.Level.valueOf(parts[1]), Integer.parseInt(parts[2]))
                : new Fit.Refused("it is not for " + backend);
    }

    @Override
    public Compiler<Source> compiler(ImageFormat language) {
        return new Compiler<>() {
            @Override
            public String identity() {
                return backend;
            }

            @Override
            public Image compile(Source source) {
                throw new CompileException("no source compiles on " + backend, "");
            }
        };
    }

    @Override
    public PluginModule load(Image image) {
        note("load " + image.info().target());
        return new PluginModule() {
            @Override
            public PluginKernel entry(KernelInfo kernel) {
                return () -> new KernelLimits(1024, 256, Optional.empty(), 0, true);
            }

            @Override
            public void unload() {
                note("unload");
                throw new OffloadException("a failure that must not stop the rest of teardown");
            }
        };
    }

    @Override
    public PluginMemory allocate(long bytes) {
        MemorySegment memory = Arena.ofAuto().allocate(bytes);
        return new PluginMemory() {
            @Override
            public OptionalLong address() {
                return OptionalLong.of(memory.address());
            }

            @Override
            public Optional<MemorySegment> hostView() {
                return Optional.of(memory);
            }

            @Override
            public void release() {
                note("free");
            }
        };
    }

    @Override
    public PluginMemory allocatePinned(long bytes) {
        return allocate(bytes);
    }

    @Override
    public PluginQueue newQueue() {
        return new IdleQueue();
    }

    @Override
    public void close() {
        note("close device");
    }

    private static final class IdleQueue implements PluginQueue {
        @Override
        public void launch(LaunchRequest launch) {
            lastLaunch = launch;
        }

        @Override
        public void copy(PluginMemory from, long fromOffset, PluginMemory to, long toOffset, long bytes) {}

        @Override
        public void write(MemorySegment from, PluginMemory to, long toOffset) {}

        @Override
        public void read(PluginMemory from, long fromOffset, MemorySegment to) {}

        @Override
        public void fill(PluginMemory memory, long offset, long bytes, long pattern, int patternBytes) {}

        @Override
        public Marker mark(boolean timed) {
            return new LazyMarker(timed ? "event" : "marker");
        }

        @Override
        public void waitFor(Marker marker) {}

        @Override
        public List<Object> handles() {
            duringHandles.run();
            note("handles");
            return List.of("the queue's handle");
        }

        @Override
        public void close() {
            note("close queue");
        }
    }

    private record LazyMarker(String name) implements Marker {
        @Override
        public boolean isDone() {
            return false;
        }

        @Override
        public void await() {
            note("await " + name);
        }

        @Override
        public long nanosSince(Marker earlier) {
            return 0;
        }

        @Override
        public void release() {
            note("release " + name);
        }
    }
}
