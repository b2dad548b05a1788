package org.joffload.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import org.joffload.loader.support.Log;

/** Reads resources in the form of a service file: a name on each line, and comments after {@code #}. */
final class NameLists {
    private NameLists() {}

    /** Returns the names from every jar that has the resource. */
    static Set<String> read(String resource) {
        Set<String> names = new LinkedHashSet<>();
        try {
            for (URL list : Collections.list(NameLists.class.getClassLoader().getResources(resource))) {
                for (String line : textOf(list).split("\n", -1)) {
                    names.add(line.split("#", -1)[0].strip());
                }
            }
        } catch (IOException e) {
            Log.warn("cannot read " + resource + ": " + e);
        }
        names.remove("");
        return names;
    }

    private static String textOf(URL list) throws IOException {
        URLConnection connection = list.openConnection();
        // The cache would keep the jar open after its class loader has closed.
        connection.setUseCaches(false);
        try (InputStream in = connection.getInputStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
