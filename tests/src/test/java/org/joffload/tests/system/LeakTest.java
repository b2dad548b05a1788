package org.joffload.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.Program;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a long-lived process keeps of programs and runtimes that it has closed. */
final class LeakTest {
    private static final String COUNTER =
            "__device__ int count; __global__ void next(int* out) { __shared__ int s; s = ++count; __syncthreads(); *out = s; }";

    @TempDir
    Path folder;

    @Test
    void twoThousandLoadsLeaveNoMappingDescriptorOrMemoryAndEachHasFreshGlobals() throws Exception {
        // With a heap that is all there from the start, growth is native.
        Child child = Child.run(Child.java(
                folder, Target.GCC.settings(), "-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch", Loads.class.getName()));

        assertThat(child.succeeded().out()).startsWith("2,000 loads grew");
        System.out.println(child.out());
    }

    @ParameterizedTest
    @EnumSource(names = {"GCC", "POCL", "HIP6"})
    void fiftyRuntimesLeaveNoThreadOrHook(Target target) throws Exception {
        Child.run(Child.java(
                        folder,
                        target.environment(),
                        "--add-opens=java.base/java.lang=ALL-UNNAMED",
                        Runtimes.class.getName()))
                .succeeded();
    }

    @ParameterizedTest
    @EnumSource(names = {"GCC", "HIP6"})
    void aClassLoaderThatHasClosedItsRuntimeCanBeCollected(Target target) throws Exception {
        Map<String, String> environment = target.environment();
        environment.put("OFFLOAD_CACHE_SIZE", "0");

        // The JDK's caches of method handles refer to classes softly.

        assertThat(Child.run(Child.java(
                                folder,
                                environment,
                                "-XX:SoftRefLRUPolicyMSPerMB=0",
                                Redeploy.class.getName(),
                                "collect"))
                        .succeeded()
                        .out())
                .isEqualTo("1 1 collected");
    }

    static final class Loads {
        void main() throws IOException {
            KernelImage image = KernelImage.cuda(COUNTER);
            cycle(image, 100);
            long descriptors = descriptors();
            long kilobytes = residentKilobytes();

            cycle(image, 2000);

            long grown = residentKilobytes() - kilobytes;
            System.out.print("2,000 loads grew the process by " + grown + " kB");
            assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain("kernels.so");
            assertThat(descriptors()).isEqualTo(descriptors);
            assertThat(grown).isLessThan(10_000);
        }

        private static void cycle(KernelImage image, int times) {
            for (int i = 0; i < times; i++) {
                try (Program program = Offload.load(image)) {
                    int[] count = {0};
                    program.kernel("next").run(Grid.of(1).block(1), count);
                    assertThat(count).containsExactly(1);
                }
            }
        }

        private static long descriptors() {
            return new File("/proc/self/fd").list().length;
        }

        private static long residentKilobytes() throws IOException {
            return Long.parseLong(
                    Files.readString(Path.of("/proc/self/status")).replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
        }
    }

    static final class Runtimes {
        void main() throws Exception {
            // Libraries add hooks of their own when they are first used.
            for (int i = 0; i < 10; i++) {
                Redeploy.useAndClose();
            }
            int hooks = hooks().size();
            for (int i = 0; i < 50; i++) {
                Redeploy.useAndClose();
            }

            // Idle threads would end by themselves after some seconds, which is not what is asked.
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                assertThat(!thread.getName().startsWith("joffload") || thread.join(Duration.ofSeconds(2)))
                        .as("%s has ended", thread)
                        .isTrue();
            }
            assertThat(hooks())
                    .hasSizeLessThanOrEqualTo(hooks)
                    .noneMatch(hook -> hook.getName().startsWith("joffload"));
            assertThat(ProcessHandle.current().children()).isEmpty();
        }

        @SuppressWarnings("unchecked")
        private static Set<Thread> hooks() throws ReflectiveOperationException {
            Field hooks = Class.forName("java.lang.ApplicationShutdownHooks").getDeclaredField("hooks");
            hooks.setAccessible(true);
            return ((Map<Thread, Thread>) hooks.get(null)).keySet();
        }
    }
}
