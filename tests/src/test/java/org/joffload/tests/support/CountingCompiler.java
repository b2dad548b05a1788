package org.joffload.tests.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;

/** A C++ compiler that notes each time it is started, and hands the work to a real one. */
public final class CountingCompiler {
    private final Path program;
    private final Path runs;
    private final Path library;

    public CountingCompiler(Path folder, String realCompiler) throws IOException {
        program = folder.resolve("counting-c++");
        runs = Files.createFile(folder.resolve("runs"));
        library = folder.resolve("last.so");
        Files.writeString(folder.resolve("real"), realCompiler);
        Files.writeString(program, """
                #!/bin/sh
                here=$(dirname "$0")
                echo "$*" >>"$here/runs"
                "$(cat "$here/real")" "$@" || exit
                if [ -f joffload-kernels.so ]; then cp joffload-kernels.so "$here/last.so"; fi
                if [ -f joffload-lowered.ii ]; then cp joffload-lowered.ii "$here/last.ii"; fi
                """);
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    }

    public Path program() {
        return program;
    }

    public int runs() throws IOException {
        return Files.readAllLines(runs).size();
    }

    /** One for each build, unless the thread loops of a source did not compile and it was built again without. */
    public long builds() throws IOException {
        List<String> all = Files.readAllLines(runs);
        return IntStream.range(0, all.size())
                .filter(i -> all.get(i).contains(" -c "))
                .filter(i -> i + 1 == all.size() || !locatesConversions(all.get(i + 1)))
                .count();
    }

    /** The run before such a one was stopped, at a float that becomes an integer without a cast. */
    private static boolean locatesConversions(String run) {
        return run.contains("-Wfloat-conversion") && run.contains("-fsyntax-only");
    }

    public Path lastLibrary() {
        return library;
    }

    /** The C++ that the last library was built from, after the lowering. */
    public Path lastSource() {
        return library.resolveSibling("last.ii");
    }
}
