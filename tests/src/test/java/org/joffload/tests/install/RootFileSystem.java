package org.joffload.tests.install;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.joffload.tests.support.Child;

/** A container's files, picked from this machine's and written as a tar file, so that no registry is needed. */
final class RootFileSystem implements AutoCloseable {
    private static final Path ROOT = Path.of("/");

    private final Path scratch;
    private final TarArchiveOutputStream tar;
    private final Set<Path> written = new HashSet<>(Set.of(ROOT));

    RootFileSystem(Path file) throws IOException {
        scratch = file.getParent();
        tar = new TarArchiveOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 20));
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    }

    /** Adds programs of the system, with their libraries. */
    void addPrograms(String... names) throws Exception {
        for (String name : names) {
            Path program = Stream.of(Path.of("/usr/bin", name), Path.of("/bin", name))
                    .filter(Files::exists)
                    .findFirst()
                    .orElseThrow();
            add(program);
            addLibrariesOf(program);
        }
    }

    /** Adds the system's libraries that a binary is linked with. */
    void addLibrariesOf(Path binary) throws Exception {
        String listed =
                Child.run(Commands.in(scratch, "ldd", binary)).succeeded().out();
        for (String word : listed.split("\\s+", -1)) {
            if (word.startsWith("/") && !word.startsWith(System.getProperty("java.home"))) {
                add(Path.of(word));
            }
        }
    }

    /** Adds a file in its own place, with the links that lead to it. */
    void add(Path file) throws IOException {
        Path reached = ROOT;
        for (Path name : file) {
            reached = reached.resolve(name).normalize();
            if (Files.isSymbolicLink(reached)) {
                Path target = Files.readSymbolicLink(reached);
                writeLink(reached, target);
                add(reached.resolveSibling(target));
                reached = reached.toRealPath();
            } else if (Files.isDirectory(reached)) {
                addFolder(reached, 0755);
            } else {
                copy(reached, reached);
            }
        }
    }

    /** Copies a folder's files, apart from those whose paths match a pattern. */
    void copyFolder(Path from, Path to, String leftOut) throws IOException {
        try (Stream<Path> files = Files.walk(from, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!from.relativize(file).toString().matches(leftOut)) {
                    copy(file, to.resolve(from.relativize(file)));
                }
            }
        }
    }

    void copy(Path from, Path to) throws IOException {
        if (written.add(to)) {
            TarArchiveEntry entry = new TarArchiveEntry(to.toString());
            entry.setSize(Files.size(from));
            begin(to, entry, Files.isExecutable(from) ? 0755 : 0644);
            Files.copy(from, tar);
            tar.closeArchiveEntry();
        }
    }

    void addFolder(Path folder, int mode) throws IOException {
        if (written.add(folder)) {
            begin(folder, new TarArchiveEntry(folder + "/"), mode);
            tar.closeArchiveEntry();
        }
    }

    private void writeLink(Path link, Path target) throws IOException {
        if (written.add(link)) {
            TarArchiveEntry entry = new TarArchiveEntry(link.toString(), TarConstants.LF_SYMLINK);
            entry.setLinkName(target.toString());
            begin(link, entry, 0777);
            tar.closeArchiveEntry();
        }
    }

    private void begin(Path place, TarArchiveEntry entry, int mode) throws IOException {
        addFolder(place.getParent(), 0755);
        entry.setMode(mode);
        tar.putArchiveEntry(entry);
    }

    @Override
    public void close() throws IOException {
        tar.close();
    }
}
