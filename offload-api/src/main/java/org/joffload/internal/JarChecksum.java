package org.joffload.internal;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.CodeSource;
import java.util.Enumeration;
import java.util.OptionalLong;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Tells whether files in a jar have changed, from the jar's own index. Reading them takes far longer. */
public final class JarChecksum {
    private JarChecksum() {}

    /** Covers the files with an ending, in a class's package and below. Returns nothing unless it is in a plain jar. */
    public static OptionalLong of(Class<?> owner, String ending) {
        CodeSource source = owner.getProtectionDomain().getCodeSource();
        URL location = source == null ? null : source.getLocation();
        if (location == null
                || !location.getProtocol().equals("file")
                || location.getPath().endsWith("/")) {
            return OptionalLong.empty();
        }
        try (ZipFile jar = new ZipFile(new File(location.toURI()))) {
            return of(jar, owner.getPackageName().replace('.', '/') + "/", ending);
        } catch (IOException | URISyntaxException | IllegalArgumentException notAJar) {
            return OptionalLong.empty();
        }
    }

    static OptionalLong of(ZipFile jar, String folder, String ending) {
        long sum = 0;
        boolean found = false;
        for (Enumeration<? extends ZipEntry> entries = jar.entries(); entries.hasMoreElements(); ) {
            ZipEntry entry = entries.nextElement();
            if (entry.getName().startsWith(folder) && entry.getName().endsWith(ending)) {
                sum += (2L * entry.getName().hashCode() + 1) * (entry.getCrc() + 1);
                found = true;
            }
        }
        return found ? OptionalLong.of(sum) : OptionalLong.empty();
    }
}
