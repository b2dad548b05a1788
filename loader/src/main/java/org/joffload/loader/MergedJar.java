package org.joffload.loader;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.joffload.spi.PluginProvider;

/**
 * Copes with jars that were merged without joining their service files. Only one plugin's file is then left, and work
 * would pass over a GPU in silence. So the bundle lists its plugins again, under a name that no other jar has.
 */
final class MergedJar {
    private static final String BUNDLED = "META-INF/joffload/bundled-plugins";

    private MergedJar() {}

    /** Returns the bundle's providers whose classes are there, and which no service file names. */
    static List<String> lostProviders() {
        Set<String> bundled = NameLists.read(BUNDLED);
        bundled.removeAll(NameLists.read("META-INF/services/" + PluginProvider.class.getName()));
        List<String> lost = new ArrayList<>();
        for (String name : bundled) {
            if (MergedJar.class.getClassLoader().getResource(name.replace('.', '/') + ".class") != null) {
                lost.add(name);
            }
        }
        return lost;
    }

    /** Returns what to add to the message about an unknown back end, which may be another's plugin that was lost. */
    static String advice() {
        return lostProviders().isEmpty()
                ? ""
                : "; the jars were merged without joining their META-INF/services files, which hides plugins: add"
                        + " Maven Shade's ServicesResourceTransformer, or Gradle Shadow's mergeServiceFiles()";
    }
}
