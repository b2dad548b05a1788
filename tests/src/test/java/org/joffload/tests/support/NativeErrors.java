package org.joffload.tests.support;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;

/** Catches the process's standard error, where Oclgrind reports invalid accesses, races and misuse of the API. */
public final class NativeErrors {
    private static final Path LOG =
            Path.of("target", "oclgrind-" + ProcessHandle.current().pid() + ".log");
    private static final int STANDARD_ERROR = 2;

    private static boolean capturing;
    private static int taken;

    private NativeErrors() {}

    @SuppressWarnings("restricted")
    static synchronized void capture() {
        if (capturing) {
            return;
        }
        Linker linker = Linker.nativeLinker();
        MethodHandle create = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("creat"), FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
        MethodHandle duplicate = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("dup2"), FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
        try (Arena arena = Arena.ofConfined()) {
            int file = (int) create.invokeExact(arena.allocateFrom(LOG.toString()), 0644);
            capturing = (int) duplicate.invokeExact(file, STANDARD_ERROR) == STANDARD_ERROR;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        assertThat(capturing).as("standard error is captured").isTrue();
    }

    /** Returns what was written since the last call, apart from compilers' counts of errors in source. */
    public static synchronized String take() throws IOException {
        if (!capturing) {
            return "";
        }
        String all = Files.readString(LOG, ISO_8859_1);
        String fresh = all.substring(taken);
        taken = all.length();
        return fresh.replaceAll("(?m)^\\d+ (errors?|warnings?).* generated\\.$", "")
                .strip();
    }

    /** Drops Oclgrind's note on a build that a test has made fail on purpose. */
    public static void expectBuildFailure() throws IOException {
        String rest = take().replaceAll(
                        "Oclgrind - OpenCL runtime error detected\\s+Function: clBuildProgram\\s+Error: +CL_BUILD_PROGRAM_FAILURE",
                        "");
        assertThat(rest).isBlank();
    }
}
