package org.joffload.tests.deferred;

import java.lang.foreign.MemorySegment;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.joffload.OutOfDeviceMemoryException;
import org.joffload.spi.Compiler;
import org.joffload.spi.Fit;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.KernelLimits;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginKernel;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginModule;
import org.joffload.spi.PluginQueue;
import org.joffload.spi.Source;

/** Keeps track of everything that it hands out, and objects to use after release and to leaks. */
final class DeferredDevice implements PluginDevice {
    private static final byte POISON = (byte) 0xA5;

    private final PluginDevice host;
    private final boolean canHold;
    private final Set<Object> live = ConcurrentHashMap.newKeySet();
    // Freed memory stays mapped, so that a late access gives poison and not a crash.
    private final Collection<PluginMemory> quarantine = new ConcurrentLinkedQueue<>();
    private final AtomicLong granted = new AtomicLong();

    DeferredDevice(PluginDevice host, boolean canHold) {
        this.host = host;
        this.canHold = canHold;
    }

    <T> T track(T created) {
        live.add(created);
        return created;
    }

    boolean untrack(Object released) {
        return Violations.check(live.remove(released), released.getClass().getSimpleName() + " released twice");
    }

    boolean checkLive(Object used) {
        return Violations.check(live.contains(used), used.getClass().getSimpleName() + " used after its release");
    }

    boolean checkPinned(MemorySegment range) {
        boolean isPinned = live.stream()
                .anyMatch(object -> object instanceof Memory memory
                        && memory.pinned
                        && memory.bytes().asOverlappingSlice(range).isPresent());
        return Violations.check(isPinned, "a queue was given host memory that is not pinned");
    }

    @Override
    public Fit fit(ImageInfo image) {
        return host.fit(image);
    }

    @Override
    public Compiler<Source> compiler(ImageFormat language) {
        return host.compiler(language);
    }

    @Override
    public PluginModule load(Image image) {
        return track(new Code(host.load(image)));
    }

    @Override
    public PluginMemory allocate(long bytes) {
        if (granted.addAndGet(bytes) > DeferredProvider.MEMORY_BYTES) {
            granted.addAndGet(-bytes);
            throw new OutOfDeviceMemoryException("the driver has no room");
        }
        return track(new Memory(host.allocate(bytes), false).poisoned());
    }

    @Override
    public PluginMemory allocatePinned(long bytes) {
        return track(new Memory(host.allocate(bytes), true).poisoned());
    }

    @Override
    public PluginMemory wrap(Object handle, long bytes) {
        Memory wrapped = new Memory(host.wrap(handle, bytes), false);
        wrapped.borrowed = true;
        return track(wrapped);
    }

    @Override
    public PluginQueue newQueue() {
        return track(new DeferredQueue(this, host.newQueue(), canHold));
    }

    @Override
    public void close() {
        live.forEach(leaked -> Violations.check(false, leaked.getClass().getSimpleName() + " was never released"));
        quarantine.forEach(PluginMemory::release);
        host.close();
    }

    final class Memory implements PluginMemory {
        final PluginMemory real;
        private final boolean pinned;
        private boolean borrowed;

        private Memory(PluginMemory real, boolean pinned) {
            this.real = real;
            this.pinned = pinned;
        }

        private MemorySegment bytes() {
            return real.hostView().orElseThrow();
        }

        private Memory poisoned() {
            bytes().fill(POISON);
            return this;
        }

        @Override
        public OptionalLong address() {
            return real.address();
        }

        @Override
        public Optional<MemorySegment> hostView() {
            return pinned ? real.hostView() : Optional.empty();
        }

        @Override
        public List<Object> handles(long offset, long bytes) {
            return real.handles(offset, bytes);
        }

        @Override
        public void release() {
            if (untrack(this) && !borrowed) {
                granted.addAndGet(pinned ? 0 : -bytes().byteSize());
                quarantine.add(poisoned().real);
            }
        }
    }

    record Entry(PluginModule module, PluginKernel real) implements PluginKernel {
        @Override
        public KernelLimits limits() {
            return real.limits();
        }
    }

    private final class Code implements PluginModule {
        private final PluginModule real;
        private final Collection<Memory> globals = new ConcurrentLinkedQueue<>();

        private Code(PluginModule real) {
            this.real = real;
        }

        @Override
        public PluginKernel entry(KernelInfo kernel) {
            return new Entry(this, real.entry(kernel));
        }

        @Override
        public PluginMemory global(GlobalInfo global) {
            Memory memory = track(new Memory(real.global(global), false));
            globals.add(memory);
            return memory;
        }

        @Override
        public void unload() {
            if (untrack(this)) {
                globals.forEach(DeferredDevice.this::untrack);
                real.unload();
            }
        }
    }
}
