package org.joffload.loader.trace;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** The flight recorder's events. Users' settings and queries name them and their fields, so those cannot change. */
final class FlightEvents {
    private static final String CATEGORY = "JOffload";
    private static final String WAITED = "Whether the duration includes the work, and not only its queueing";
    private static final EventType LAUNCHES = EventType.getEventType(LaunchEvent.class);

    private FlightEvents() {}

    static boolean recordsLaunches() {
        return LAUNCHES.isEnabled();
    }

    static Call begin(Activity activity, boolean waits) {
        return switch (activity) {
            case Activity.Launch launch -> begin(new LaunchEvent(launch.name(), launch.grid(), launch.device(), waits));
            case Activity.Replay replay -> begin(new LaunchEvent(replay.name(), "", replay.device(), waits));
            case Activity.Copy copy -> begin(new CopyEvent(copy, waits));
            case Activity.Compile compile -> begin(new CompileEvent(compile));
            case Activity.Load load -> begin(new LoadEvent(load));
            case Activity.Fill _ -> Call.UNSEEN;
        };
    }

    private static Call begin(Event event) {
        event.begin();
        return new Call() {
            @Override
            public void close() {
                event.commit();
            }
        };
    }

    @Name("org.joffload.Launch")
    @Label("Kernel Launch")
    @Category(CATEGORY)
    @StackTrace(false)
    static final class LaunchEvent extends Event {
        @Label("Kernel")
        String kernel;

        @Label("Grid")
        String grid;

        @Label("Device")
        String device;

        @Label("Waited")
        @Description(WAITED)
        boolean waited;

        LaunchEvent(String kernel, Object grid, String device, boolean waited) {
            this.kernel = kernel;
            this.grid = grid.toString();
            this.device = device;
            this.waited = waited;
        }
    }

    @Name("org.joffload.Copy")
    @Label("Device Copy")
    @Category(CATEGORY)
    @StackTrace(false)
    static final class CopyEvent extends Event {
        @Label("From")
        String from;

        @Label("To")
        String to;

        @Label("Size")
        @DataAmount
        long bytes;

        @Label("Waited")
        @Description(WAITED)
        boolean waited;

        CopyEvent(Activity.Copy copy, boolean waited) {
            from = copy.from();
            to = copy.to();
            bytes = copy.bytes();
            this.waited = waited;
        }
    }

    @Name("org.joffload.Compile")
    @Label("Kernel Compilation")
    @Category(CATEGORY)
    static final class CompileEvent extends Event {
        @Label("Image")
        String image;

        @Label("Translation")
        @Description("Whether this is a front end's work, such as Java to C++, and not a compiler's")
        boolean translation;

        CompileEvent(Activity.Compile compile) {
            image = compile.image();
            translation = compile.isTranslation();
        }
    }

    @Name("org.joffload.Load")
    @Label("Program Load")
    @Category(CATEGORY)
    static final class LoadEvent extends Event {
        @Label("Image")
        String image;

        @Label("Format")
        String format;

        @Label("Device")
        String device;

        @Label("Size")
        @DataAmount
        long bytes;

        LoadEvent(Activity.Load load) {
            image = load.image();
            format = load.format();
            device = load.device();
            bytes = load.binary().bytes().byteSize();
        }
    }
}
