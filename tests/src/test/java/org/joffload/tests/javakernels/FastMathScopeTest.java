package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.joffload.KernelImage;
import org.joffload.javakernels.JavaFrontend;
import org.joffload.spi.Dialect;
import org.joffload.spi.ImageContent;
import org.joffload.spi.Translation;
import org.joffload.tests.support.Javac;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code @FastMath} covers what is written inside it, and nothing else. */
final class FastMathScopeTest {
    private static final String SOURCE = """
            import org.joffload.*;
            /*outer*/ class Outer {
                static class Middle {
                    /*inner*/ static class Inner {
                        /*kernel*/ static void kernel(WorkItem item, float[] a) {
                            a[0] = Helper.sum(a[1] * a[2], a[3]) / a[4];
                        }
                    }
                }
                /*method*/ static void method() {
                    class Local {
                        static void kernel(WorkItem item, float[] a) { a[0] = a[1] / a[2]; }
                    }
                }
            }
            /*helper*/ class Helper {
                static float sum(float a, float b) { return a + b; }
            }
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(textBlock = """
            outer,  Outer$Middle$Inner, true
            inner,  Outer$Middle$Inner, true
            kernel, Outer$Middle$Inner, true
            helper, Outer$Middle$Inner, false
            method, Outer$Middle$Inner, false
            method, Outer$1Local,       true
            inner,  Outer$1Local,       false
            """)
    void itIsLexical(String annotated, String kernels, boolean isFast) throws Exception {
        String code = translate(image(annotated, kernels)).source().text();

        assertThat(code.contains("fast_divide")).isEqualTo(isFast);
        assertThat(code).as("a product and a sum of two scopes").doesNotContain("fast_mul_add");
    }

    @Test
    void aCachedTranslationIsStaleOnceAnOuterClassHasIt() throws Exception {
        ImageContent exact = image("none", "Outer$Middle$Inner");
        String inputs = translate(exact).inputs().orElseThrow();

        assertThat(new JavaFrontend().isCurrent(exact, inputs)).isTrue();
        assertThat(new JavaFrontend().isCurrent(image("outer", "Outer$Middle$Inner"), inputs))
                .isFalse();
    }

    private ImageContent image(String annotated, String kernels) throws Exception {
        String source = SOURCE.replace("/*" + annotated + "*/", "@FastMath");
        Class<?> outer = Javac.load(folder.resolve(annotated), "Outer", source);
        return KernelImage.java(outer.getClassLoader().loadClass(kernels)).content();
    }

    private static Translation.ToSource translate(ImageContent image) {
        return (Translation.ToSource) new JavaFrontend().translate(image, Dialect.GPU);
    }
}
