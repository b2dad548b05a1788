package org.joffload.plugin.common;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.joffload.OffloadException;
import org.joffload.internal.SafePlaces;

/**
 * Gets JCuda's and JOCL's native libraries loaded safely. Left alone, each unpacks its library under a fixed name in
 * {@code java.io.tmpdir} and loads whatever it finds there: another user's file, a truncated one, or one that an earlier
 * class loader still holds. They have no setting for the place, so that property points at a private folder meanwhile.
 */
public final class BundledLibrary {
    private static final String PROPERTY = "java.io.tmpdir";

    private static final Set<Class<?>> LOADED = new HashSet<>();

    private BundledLibrary() {}

    /** Initialises the class that loads a library, which its jars have as {@code lib/FILE}. */
    public static synchronized void load(Class<?> binding, String file) {
        if (LOADED.contains(binding)) {
            return;
        }
        ScratchFolder folder = new ScratchFolder();
        try {
            // On the module path, JCuda cannot see the jar that has its library, but takes a file that is already
            // there.
            Optional.ofNullable(binding.getClassLoader().getResourceAsStream("lib/" + file))
                    .ifPresent(resource -> folder.write(file, Resources.read(resource, file)));
            synchronized (SafePlaces.TEMPORARY_FOLDER_LOCK) {
                String usual = System.setProperty(PROPERTY, folder.path().toString());
                try {
                    LOADED.add(Class.forName(binding.getName(), true, binding.getClassLoader()));
                } finally {
                    System.setProperty(PROPERTY, usual);
                }
            }
        } catch (ClassNotFoundException | UnsatisfiedLinkError e) {
            // The bindings bury the linker's reason among stack traces. The last one is that of the unpacked file.
            String reason = String.valueOf(e.getMessage())
                    .lines()
                    .filter(line -> line.matches("java\\.\\S+(Error|Exception): .*"))
                    .reduce((_, last) -> last)
                    .orElse(e.toString());
            throw new OffloadException(file + " cannot be loaded: " + reason, e);
        } finally {
            // Another thread may have taken the folder for the temporary one.
            folder.deleteIfOnly(file);
        }
    }
}
