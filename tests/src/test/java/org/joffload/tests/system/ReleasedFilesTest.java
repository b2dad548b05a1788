package org.joffload.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.tests.support.Offline;
import org.joffload.tests.support.ReleasedFiles;
import org.joffload.tests.support.Target;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files that release 0.1 wrote open whole, and run on the host. */
final class ReleasedFilesTest {
    @ParameterizedTest
    @CsvSource({ReleasedFiles.CUDA + ", 5", ReleasedFiles.JAVA + ", 3", ReleasedFiles.JAVA_WITH_VARIANTS + ", 3"})
    void aCompiledFileHasEachKernelForEachTarget(String file, int kernels) {
        assertThat(Offline.summary(Tools.image(file)))
                .containsExactly("cubin sm_90", "PTX sm_75", "AMDGPU code object gfx90a", "host shared library x86-64");
        assertThat(Offline.inspect(Tools.image(file)))
                .allSatisfy(image -> assertThat(image.kernels()).hasSize(kernels));
    }

    @Test
    void aTemplateIsStillKnownAsOne() {
        assertThat(Offline.inspect(Tools.image(ReleasedFiles.CUDA)))
                .allMatch(image -> image.isTemplate("shapes::fill<T, N>") && !image.isTemplate("scale"));
    }

    @Test
    void compiledFilesRunWithNoCompiler() {
        try (OffloadRuntime runtime = Offload.open(Target.JVM.settings())) {
            ReleasedFiles.assertCudaKernelsRun(runtime.device());
            for (String file : List.of(ReleasedFiles.JAVA_WITH_VARIANTS, ReleasedFiles.JAVA)) {
                ReleasedFiles.assertJavaKernelsRun(runtime.device(), file);
                ReleasedFiles.assertJavaKernelsReportTheirFaults(runtime.device(), file);
            }
        }
    }

    @Test
    void aSerializedImageRuns() throws Exception {
        try (OffloadRuntime runtime = Offload.open(Target.GCC.settings())) {
            ReleasedFiles.assertSerializedImageRuns(runtime.device());
        }
    }
}
