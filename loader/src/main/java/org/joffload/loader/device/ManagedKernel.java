package org.joffload.loader.device;

import static java.util.stream.Collectors.joining;

import java.lang.ref.WeakReference;
import java.util.Optional;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.LaunchShape;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.PluginKernel;
import org.jspecify.annotations.Nullable;

/** A kernel, with what every launch needs to know about it worked out once. */
final class ManagedKernel implements Kernel {
    // Not only its resource: a program is closed when nothing refers to it any more.
    private final ManagedProgram program;
    private final KernelInfo info;
    private final PluginKernel plugin;
    private final ParameterLayout layout;
    private final GridPlanner planner;
    private final @Nullable HiddenParameters hidden;
    // Weak, so that it keeps no array or forgotten buffer alive. Threads may race for it: any of their calls will do.
    private WeakReference<LastCall> lastCall = new WeakReference<>(null);
    // For loops that swap two buffers.
    private WeakReference<LastCall> callBefore = lastCall;

    ManagedKernel(ManagedProgram program, KernelInfo info, PluginKernel plugin) {
        this.program = program;
        this.info = info;
        this.plugin = plugin;
        layout = new ParameterLayout(info);
        planner = new GridPlanner(info, program.resource().device().info(), plugin.limits());
        hidden = info.translated().isPresent() ? new HiddenParameters(info) : null;
    }

    Resource program() {
        return program.resource();
    }

    DeviceCore device() {
        return program().device();
    }

    KernelInfo info() {
        return info;
    }

    PluginKernel plugin() {
        return plugin;
    }

    /** Returns null unless a front end wrote this kernel. */
    @Nullable
    HiddenParameters hidden() {
        return hidden;
    }

    ParameterLayout layout() {
        return layout;
    }

    @Override
    public void run(Grid grid, @Nullable Object @Nullable ... given) {
        @Nullable Object[] arguments = asArray(given);
        device().gate().run(() -> {
            checkUsable();
            if (tryRepeat(grid, arguments)) {
                return;
            }
            if (BooleanArrays.areAmong(arguments)) {
                BooleanArrays booleans = new BooleanArrays(info, arguments);
                checkAndRun(grid, booleans.asBytes());
                booleans.copyBack();
            } else {
                checkAndRun(grid, arguments);
            }
        });
    }

    private boolean tryRepeat(Grid grid, @Nullable Object[] arguments) {
        PackedLaunch repeated = repeat(grid, arguments);
        if (repeated == null) {
            return false;
        }
        try {
            device().defaultQueue().run(repeated);
            return true;
        } catch (IllegalStateException closed) {
            if (repeated.isUsable()) {
                throw closed;
            }
            return false;
        }
    }

    private void checkAndRun(Grid grid, @Nullable Object[] arguments) {
        Arguments checked = new Arguments(this, arguments);
        Optional<LaunchShape> shape = planner.plan(grid, checked.localBytes());
        boolean ran;
        do {
            ran = tryRun(checked, grid, shape, arguments);
        } while (!ran);
    }

    /** Returns false if another thread closed a region under this call, which must then map that data itself. */
    private boolean tryRun(Arguments checked, Grid grid, Optional<LaunchShape> shape, @Nullable Object[] arguments) {
        try (CallMapping mapping = new CallMapping(this, checked)) {
            if (shape.isEmpty()) {
                return true;
            }
            try {
                mapping.copyIn();
                PackedLaunch packed = checked.pack(grid, shape);
                device().defaultQueue().run(packed);
                if (mapping.isAllHeld()) {
                    remember(grid, arguments, packed);
                }
            } catch (IllegalStateException closed) {
                if (mapping.isStale()) {
                    return false;
                }
                throw closed;
            } catch (Error e) {
                // The launch may still be running.
                mapping.abandon();
                throw e;
            }
            mapping.copyOut();
            return true;
        }
    }

    @Override
    public PackedLaunch bind(Grid grid, @Nullable Object @Nullable ... given) {
        @Nullable Object[] arguments = asArray(given);
        checkUsable();
        PackedLaunch repeated = repeat(grid, arguments);
        return repeated != null ? repeated : checkAndPack(grid, arguments);
    }

    private PackedLaunch checkAndPack(Grid grid, @Nullable Object[] arguments) {
        Arguments checked = new Arguments(this, arguments);
        Optional<LaunchShape> shape = planner.plan(grid, checked.localBytes());
        if (!checked.hostData().isEmpty()) {
            device().gate()
                    .run(() -> checked.hostData().forEach(data -> placeHeld(checked, data.parameter(), data.data())));
        }
        PackedLaunch packed = checked.pack(grid, shape);
        remember(grid, arguments, packed);
        return packed;
    }

    /** Java passes a lone null as the array itself. */
    private static @Nullable Object[] asArray(@Nullable Object @Nullable [] given) {
        return given == null ? new @Nullable Object[] {null} : given;
    }

    private void checkUsable() {
        program().checkOpen();
        if (hidden != null) {
            hidden.translated().checkConstants().run();
        }
    }

    private @Nullable PackedLaunch repeat(Grid grid, @Nullable Object[] arguments) {
        PackedLaunch repeated = repeat(lastCall.get(), grid, arguments);
        return repeated != null ? repeated : repeat(callBefore.get(), grid, arguments);
    }

    private static @Nullable PackedLaunch repeat(@Nullable LastCall call, Grid grid, @Nullable Object[] arguments) {
        return call == null ? null : call.repeat(grid, arguments);
    }

    private void remember(Grid grid, @Nullable Object[] arguments, PackedLaunch packed) {
        if (LastCall.canRepeat(arguments)) {
            callBefore = lastCall;
            lastCall = new WeakReference<>(new LastCall(this, grid, arguments, packed));
        }
    }

    private void placeHeld(Arguments checked, int index, MappedData data) {
        if (data.always()) {
            throw checked.refusal(index, "only run() copies, so always() cannot be used here");
        }
        Span held = checked.findHeld(index, data)
                .orElseThrow(() -> checked.refusal(
                        index,
                        device().mappings()
                                .withTable("got " + data.range()
                                        + " that no open region holds; pass a buffer, map it first, or use run()")));
        checked.place(index, held);
    }

    @Override
    public String toString() {
        return info.name()
                + info.parameters().stream().map(ParameterInfo::declaration).collect(joining(", ", "(", ")"));
    }
}
