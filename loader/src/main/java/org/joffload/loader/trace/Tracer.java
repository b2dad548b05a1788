package org.joffload.loader.trace;

import org.joffload.loader.support.Log;
import org.joffload.loader.support.Settings;
import org.joffload.loader.trace.Activity.Copy;
import org.joffload.spi.Image;
import org.jspecify.annotations.Nullable;

/**
 * Tells the log, the profile and the flight recorder what one runtime's callers do. While none of them listens, a call
 * here reads a few flags and allocates nothing.
 */
public final class Tracer {
    // A runtime image may be without the module. Event classes are loaded only once a recorder exists.
    private static final boolean HAS_FLIGHT_RECORDER = ModuleLayer.boot()
            .findModule("jdk.jfr")
            .filter(Tracer.class.getModule()::canRead)
            .isPresent();

    private final Log log;
    private final @Nullable Profile profile;
    private final boolean isWatched;

    private Tracer(Log log, @Nullable Profile profile) {
        this.log = log;
        this.profile = profile;
        isWatched = profile != null || log.shows(Log.Topic.LAUNCH) || log.shows(Log.Topic.COPY);
    }

    /** Opens the trace file, if there is to be one. */
    public static Tracer open(Settings settings) {
        boolean isProfiled = settings.profile().isPresent() || settings.log().shows(Log.Topic.SUMMARY);
        return new Tracer(settings.log(), isProfiled ? new Profile(settings.profile()) : null);
    }

    /** For work with no device, which leaves an application's trace file alone. */
    public static Tracer withoutProfile(Log log) {
        return new Tracer(log, null);
    }

    /** Returns null unless devices are to time their work. */
    public @Nullable Profile profile() {
        return profile;
    }

    /** Returns whether launches and replays are to be passed to {@link #begin}. */
    public boolean seesLaunches() {
        return isWatched || (hasRecorder() && FlightEvents.recordsLaunches());
    }

    public Call copy(String from, String to, long bytes, boolean waits) {
        return isOn() ? begin(new Copy(from, to, bytes), waits) : Call.UNSEEN;
    }

    public Call compile(String image, boolean isTranslation) {
        return isOn() ? begin(new Activity.Compile(image, isTranslation), true) : Call.UNSEEN;
    }

    public Call load(String image, Image binary, String device) {
        return isOn() ? begin(new Activity.Load(image, binary, device), true) : Call.UNSEEN;
    }

    /** Begins a call that does the work and {@code waits} for it, or only queues it. */
    public Call begin(Activity activity, boolean waits) {
        log(activity);
        Call recorded = hasRecorder() ? FlightEvents.begin(activity, waits) : Call.UNSEEN;
        if (profile == null) {
            return recorded;
        }
        Profile profiled = profile;
        long start = System.nanoTime();
        return new Call() {
            @Override
            public void close() {
                long nanos = System.nanoTime() - start;
                recorded.close();
                profiled.addCall(activity, waits, start, nanos);
            }
        };
    }

    /** Logs a launch, a replay or a copy. The others are logged when their outcome is known. */
    public void log(Activity activity) {
        if (activity instanceof Copy) {
            log.info(Log.Topic.COPY, activity::toString);
        } else if (activity instanceof Activity.Launch || activity instanceof Activity.Replay) {
            log.info(Log.Topic.LAUNCH, activity::toString);
        }
    }

    /** Ends the trace and prints the summary. It can be repeated. */
    public void close() {
        if (profile != null) {
            profile.close();
        }
    }

    private boolean isOn() {
        return isWatched || hasRecorder();
    }

    private static boolean hasRecorder() {
        return HAS_FLIGHT_RECORDER && jdk.jfr.FlightRecorder.isInitialized();
    }
}
