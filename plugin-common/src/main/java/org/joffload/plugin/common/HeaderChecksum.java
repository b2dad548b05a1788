package org.joffload.plugin.common;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.CodeSource;
import java.util.Enumeration;
import java.util.OptionalLong;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Tells whether the headers in a plugin's jar have changed, from the jar's own index. Reading them takes far longer. */
public final class HeaderChecksum {
    private HeaderChecksum() {}

    /** Covers those in a class's package and below. Returns nothing unless the class comes from a plain jar. */
    public static OptionalLong of(Class<?> owner) {
        CodeSource source = owner.getProtectionDomain().getCodeSource();
        URL location = source == null ? null : source.getLocation();
        if (location == null
                || !location.getProtocol().equals("file")
                || location.getPath().endsWith("/")) {
            return OptionalLong.empty();
        }
        try (ZipFile jar = new ZipFile(new File(location.toURI()))) {
            return of(jar, owner.getPackageName().replace('.', '/') + "/");
        } catch (IOException | URISyntaxException | IllegalArgumentException notAJar) {
            return OptionalLong.empty();
        }
    }

    static OptionalLong of(ZipFile jar, String folder) {
        long sum = 0;
        boolean found = false;
        for (Enumeration<? extends ZipEntry> entries = jar.entries(); entries.hasMoreElements(); ) {
            ZipEntry entry = entries.nextElement();
            if (entry.getName().startsWith(folder) && entry.getName().endsWith(".h")) {
                sum += (2L * entry.getName().hashCode() + 1) * (entry.getCrc() + 1);
                found = true;
            }
        }
        return found ? OptionalLong.of(sum) : OptionalLong.empty();
    }
}
