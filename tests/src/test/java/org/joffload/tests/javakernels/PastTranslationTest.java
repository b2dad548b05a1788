package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.joffload.tests.support.Checkout;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Javac;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A new process uses an earlier one's translation, but only while translating again would give the same. */
final class PastTranslationTest {
    @TempDir
    Path folder;

    private record Run(String out, boolean translated) {
        String result() {
            return out.lines().findFirst().orElseThrow();
        }
    }

    @Test
    void itIsUsedUntilAClassOrAnOptionChanges() throws Exception {
        compile("1", "10");
        Run first = run();
        assertThat(first.translated()).isTrue();
        assertThat(first.out()).startsWith("11\n").contains("App.fill(App.java:3)");
        assertThat(run()).isEqualTo(new Run(first.out(), false));

        compile("1", "20");
        assertThat(run().result()).isEqualTo("21");
        compile("2", "20");
        assertThat(run().result()).isEqualTo("22");
        // With no check to name its line, the bad index is an overrun.
        assertThat(run("-Dunchecked=true").out())
                .startsWith("22\n")
                .contains("past the end")
                .doesNotContain("App.fill");
    }

    @Test
    void itIsUsedUntilTheValueOfAConstantChanges() throws Exception {
        compile("1", "SETTING");

        assertThat(run("-Dsetting=10").result()).isEqualTo("11");
        assertThat(run("-Dsetting=20").result()).isEqualTo("21");
        assertThat(run("-Dsetting=20")).returns("21", Run::result).returns(false, Run::translated);
    }

    @ParameterizedTest
    @EnumSource(names = {"JVM", "GCC"})
    void aLambdaHasOneForEachClassThatItCaptures(Target target) throws Exception {
        Javac.compile(folder.resolve("classes"), "App", """
            import org.joffload.*;
            public class App {
                enum Sign { PLUS, MINUS }
                interface Step extends java.io.Serializable { float of(short half); }
                static final int[] TABLE = {10};
                public static void main(String[] arguments) {
                    float[] out = {0};
                    Sign sign = Sign.MINUS;
                    for (Step step : new Step[] {Float::float16ToFloat, half -> Math.floorMod(half, 7L)}) {
                        Offload.forEach(1, i -> {
                            assert i == 0;
                            out[i] += TABLE[i] + switch (sign) { case PLUS -> 0; case MINUS -> step.of((short) 0x4000); };
                        });
                    }
                    System.out.println(out[0]);
                }
            }
            """);

        assertThat(run(target)).isEqualTo(new Run("26.0\n", true));
        assertThat(run(target)).isEqualTo(new Run("26.0\n", false));
    }

    @Test
    void eitherEntryMayBeLost() throws Exception {
        compile("1", "10");
        var _ = run();

        assertThat(Checkout.filesUnder(folder.resolve("cache"))).hasSize(2).allSatisfy(entry -> {
            Files.delete(entry);
            assertThat(run()).returns("11", Run::result).returns(true, Run::translated);
        });
    }

    private void compile(String inKernel, String inHelper) throws Exception {
        Javac.compile(folder.resolve("classes"), "App", """
            import org.joffload.*;
            public class App {
                static void fill(WorkItem item, int[] out) { out[item.globalX()] = Helper.value() + %s; }
                public static void main(String[] arguments) {
                    int[] out = {0};
                    KernelImage image = KernelImage.java(App.class);
                    Kernel kernel = Offload.load(Boolean.getBoolean("unchecked") ? image.unchecked() : image).kernel("fill");
                    kernel.run(Grid.of(1), out);
                    System.out.println(out[0]);
                    try { kernel.run(Grid.of(2), out); } catch (KernelFaultException e) { System.out.println(e.getMessage()); }
                }
            }
            class Helper extends Base {}
            class Base {
                static final int SETTING = Integer.getInteger("setting", 0);
                static int value() { return %s; }
            }
            """.formatted(inKernel, inHelper));
    }

    private Run run(String... options) throws Exception {
        return run(Target.GCC, options);
    }

    private Run run(Target target, String... options) throws Exception {
        Map<String, String> environment = new HashMap<>(target.environment());
        environment.put("OFFLOAD_CACHE_DIR", folder.resolve("cache").toString());
        ProcessBuilder java = Child.java(folder, environment, "App");
        String classPath = System.getProperty("java.class.path");
        java.command().replaceAll(word -> word.equals(classPath) ? word + File.pathSeparator + "classes" : word);
        java.command().addAll(1, List.of(options));
        java.command().add(1, "-Xlog:class+load:file=loaded.txt");
        String out = Child.run(java).succeeded().out();
        return new Run(out, Checkout.read(folder.resolve("loaded.txt")).contains(".bytecode.MethodReader "));
    }
}
