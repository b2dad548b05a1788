package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types {@code session.jsh} into the JDK's own {@code jshell}. */
final class JShellTest {
    @TempDir
    Path folder;

    /** It changes a method in place when that is typed again. */
    @Test
    void withTheDefaultEngine() throws Exception {
        assertRuns("-R-XX:TieredStopAtLevel=1");
    }

    /** It adds a call to each jump, and makes new classes for a method that is typed again. */
    @Test
    void withTheLocalEngine() throws Exception {
        assertRuns("--execution=local");
    }

    private void assertRuns(String option) throws Exception {
        ProcessBuilder jshell = new ProcessBuilder(
                        Path.of(Child.JAVA).resolveSibling("jshell").toString(),
                        "-J-XX:TieredStopAtLevel=1",
                        "-J-Djava.util.prefs.userRoot=" + folder,
                        "--class-path=" + ThirdParty.RUNTIME,
                        option,
                        ThirdParty.copyResource("session.jsh", folder))
                .directory(folder.toFile());
        jshell.environment().putAll(Target.JVM.environment());

        Child session = Child.run(jshell).succeeded();

        assertThat(session.out().lines())
                .as(session.err())
                .containsExactly(
                        "[2.0, 4.0, 6.0]",
                        "[3.0, 6.0, 9.0]",
                        "[3.0, 7.0, 12.0]",
                        "[1.0, 4.0, 9.0]",
                        "[-1.0, -4.0, -9.0]");
    }
}
