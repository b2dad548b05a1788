package org.joffload.loader;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;

/**
 * Goes through the JDK's share of a first load on a spare core: the cache's digest, temporary names and linking a
 * downcall. They are slow only the first time, and are then quick when the application gets there. Nobody waits for it.
 */
final class Rehearsal implements Runnable {
    private Rehearsal() {}

    static void start() {
        if (Runtime.getRuntime().availableProcessors() > 1) {
            Thread thread = new Thread(null, new Rehearsal(), "joffload-rehearsal", 0, false);
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Override
    @SuppressWarnings("restricted")
    public void run() {
        try {
            var _ = MessageDigest.getInstance("SHA-256").digest();
            var _ = new SecureRandom().nextLong();
            if (Rehearsal.class.getModule().isNativeAccessEnabled()) {
                var _ = Linker.nativeLinker().defaultLookup().find("free");
                var _ = Linker.nativeLinker()
                        .downcallHandle(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
            }
        } catch (NoSuchAlgorithmException | RuntimeException e) {
            // The real load meets the same failure, and has someone to tell.
        }
    }
}
