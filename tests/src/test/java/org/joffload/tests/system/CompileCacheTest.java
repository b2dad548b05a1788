package org.joffload.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.joffload.CompileException;
import org.joffload.Grid;
import org.joffload.ImageException;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadException;
import org.joffload.OffloadRuntime;
import org.joffload.conformance.Concurrently;
import org.joffload.tests.support.CountingCompiler;
import org.joffload.tests.support.Eventually;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cache and the host's compiler, seen through how often the compiler starts. */
final class CompileCacheTest {
    private static final KernelImage IMAGE = KernelImage.cuda(
                    "#include \"value.h\"\n__global__ void k(int* out) { *out = VALUE + EXTRA; }")
            .header("value.h", "#define VALUE 1")
            .define("EXTRA", 0);

    @TempDir
    Path folder;

    private CountingCompiler compiler;
    private Map<String, String> settings;

    @BeforeEach
    void useOwnCacheAndCompiler() throws IOException {
        settings = Target.GCC.settings();
        compiler = new CountingCompiler(folder, "g++");
        settings.put("OFFLOAD_CXX", compiler.program().toString());
        settings.put("OFFLOAD_CACHE_DIR", folder.resolve("cache").toString());
    }

    @Test
    void aSecondRuntimeStartsNoCompilerUntilAPartOfTheKeyChanges() throws IOException {
        assertThat(run(IMAGE)).isEqualTo(1);
        int runs = compiler.runs();
        assertThat(run(IMAGE)).isEqualTo(1);
        assertThat(compiler.runs()).isEqualTo(runs);

        assertThat(run(IMAGE.header("value.h", "#define VALUE 2"))).isEqualTo(2);
        assertThat(run(IMAGE.define("EXTRA", 2))).isEqualTo(3);
        assertThat(run(IMAGE.options("-O1", "--use_fast_math"))).isEqualTo(1);
        Files.writeString(compiler.program(), Files.readString(compiler.program()) + "# A new version.\n");
        assertThat(run(IMAGE)).isEqualTo(1);
        assertThat(compiler.builds()).isEqualTo(5);
    }

    @Test
    void aHeaderThatOnlyTheCompilerFindsIsNotStaleWhenItIsEditedOrHidden() throws IOException {
        Path near = folder.resolve("near");
        Path far = Files.createDirectory(folder.resolve("far"));
        Files.writeString(far.resolve("rate.h"), "#include <base.h>\n#define RATE (BASE + 1)\n");
        Files.writeString(far.resolve("base.h"), "#define BASE 10\n");
        KernelImage image = KernelImage.cuda("#include <rate.h>\n__global__ void k(int* out) { *out = RATE; }")
                .options("-Wp,-I" + near, "-Wp,-I" + far, "-O0");
        assertThat(run(image)).isEqualTo(11);
        int runs = compiler.runs();
        assertThat(run(image)).isEqualTo(11);
        assertThat(compiler.runs()).isEqualTo(runs);

        Files.writeString(far.resolve("base.h"), "#define BASE 20\n");
        assertThat(run(image)).isEqualTo(21);
        Files.writeString(Files.createDirectory(near).resolve("base.h"), "#define BASE 30\n");
        assertThat(run(image)).isEqualTo(31);
    }

    @Test
    void threadsThatAskForOneBuildShareIt() throws Exception {
        try (OffloadRuntime runtime = Offload.open(settings)) {
            Concurrently.run(Thread.ofVirtual(), 16, _ -> runtime.load(IMAGE).close());
        }
        assertThat(compiler.builds()).isEqualTo(1);
    }

    @Test
    void aCompilerThatHangsIsStoppedWithItsChildren() throws Exception {
        Files.writeString(compiler.program(), "#!/bin/sh\nsleep 600 &\necho $! >\"$0.pid\"\nwait\n");
        settings.put("OFFLOAD_COMPILE_TIMEOUT", "1");
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> run(IMAGE))
                .withMessageContaining("OFFLOAD_COMPILE_TIMEOUT");
        Path status = Path.of(
                "/proc", Files.readString(Path.of(compiler.program() + ".pid")).strip(), "cmdline");
        assertThat(Eventually.holds(() -> isGone(status))).isTrue();
    }

    @Test
    void withoutACompilerSourceDoesNotFitButAMistypedOneIsAnError() {
        settings.put("OFFLOAD_CXX", " None ");
        assertThatExceptionOfType(ImageException.class)
                .isThrownBy(() -> run(IMAGE))
                .withMessageContaining("OFFLOAD_CXX is none");
        settings.put("OFFLOAD_CXX", "true");
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> run(IMAGE))
                .withMessageContaining("wrote no output");
        settings.put("OFFLOAD_CXX", "g++ -O2; true");
        assertThatExceptionOfType(OffloadException.class)
                .isThrownBy(() -> run(IMAGE))
                .withMessageContaining("OFFLOAD_CXX=g++ -O2; true is not a program");
    }

    /** A process that is dead and not yet reaped has no command line. */
    private static boolean isGone(Path commandLine) {
        try {
            return Files.readAllBytes(commandLine).length == 0;
        } catch (IOException e) {
            return true;
        }
    }

    private int run(KernelImage image) {
        try (OffloadRuntime runtime = Offload.open(settings)) {
            int[] out = {0};
            runtime.load(image).kernel("k").run(Grid.of(1), out);
            return out[0];
        }
    }
}
