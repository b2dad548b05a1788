package org.joffload.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.joffload.Offload;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What shows only in a process of its own: which drivers it has loaded. */
final class LazyLoadingTest {
    @TempDir
    Path folder;

    @Test
    void aDriverThatTheSelectorDoesNotReachIsNotLoaded() throws Exception {
        Target.POCL.assumeInstalled();
        assertThat(loadsOpenCl(Map.of("OFFLOAD_DEVICE", "host,opencl"))).isEqualTo("false");
        assertThat(loadsOpenCl(Map.of("OMP_TARGET_OFFLOAD", "DISABLED"))).isEqualTo("false");
        assertThat(loadsOpenCl(Map.of("OFFLOAD_DEVICE", "opencl,host"))).isEqualTo("true");
    }

    private String loadsOpenCl(Map<String, String> environment) throws Exception {
        return Child.run(Child.java(folder, environment, LoadedLibraries.class.getName()))
                .succeeded()
                .out();
    }

    static final class LoadedLibraries {
        void main() throws IOException {
            Offload.device();
            System.out.print(Files.readString(Path.of("/proc/self/maps")).contains("libOpenCL"));
        }
    }
}
