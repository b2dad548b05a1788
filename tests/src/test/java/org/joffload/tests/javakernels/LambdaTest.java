package org.joffload.tests.javakernels;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.joffload.CompileException;
import org.joffload.Device;
import org.joffload.DeviceBuffer;
import org.joffload.Grid;
import org.joffload.ItemKernel;
import org.joffload.KernelFaultException;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.WorkItem;
import org.joffload.tests.support.Eventually;
import org.joffload.tests.support.Javac;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a lambda may capture, and how long its code lives. The loader does the same for every device. */
final class LambdaTest {
    private static final int[] TOTALS = new int[2];
    private static int step;

    interface Operator extends Serializable {
        int apply(int value);

        default Operator then(Operator next) {
            return value -> next.apply(apply(value));
        }
    }

    static class Scale {
        int factor = 2;

        int of(int value) {
            return value * factor;
        }
    }

    static final class ShiftedScale extends Scale {
        @Override
        int of(int value) {
            return super.of(value) + 1;
        }
    }

    private final OffloadRuntime runtime = Offload.open(Target.JVM.settings());
    private final Device device = runtime.device();
    private final int[] values = {1, 2};

    @AfterEach
    void closeRuntime() {
        runtime.close();
    }

    @Test
    void aCallGoesToTheActualClassOfWhatIsCaptured() {
        Scale changed = new Scale();
        changed.factor = 5;

        for (Scale scale : List.of(new Scale(), new ShiftedScale(), changed)) {
            runtime.forEach(2, i -> values[i] = scale.of(values[i]));
        }

        assertThat(values).containsExactly(25, 45);
    }

    @Test
    void aSerializableLambdaIsAStrategy() {
        int three = values.length + 1;
        Operator triple = value -> value * three;

        for (Operator operator :
                List.of(triple, triple.then(value -> value - 10).then(Math::abs), triple)) {
            runtime.forEach(2, i -> values[i] = operator.apply(values[i]));
        }

        assertThat(values).containsExactly(3, 24);
    }

    @Test
    void anotherLambdaIsRefusedWithWhatToChange() {
        IntUnaryOperator plain = value -> value + 1;

        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> runtime.forEach(2, i -> values[i] = plain.applyAsInt(i)))
                .withMessageContainingAll("(IntUnaryOperator & Serializable)", "(LambdaTest.java:");
        assertThat(values).containsExactly(1, 2);
    }

    @Test
    void aMethodReferenceAndAnObjectAreKernelsToo() {
        runtime.forEach(2, this::square);
        runtime.run(Grid.of(2), new ItemKernel() {
            private static final long serialVersionUID = 1;

            @Override
            public void run(WorkItem item) {
                values[item.globalX()] += 10;
            }
        });

        assertThat(values).containsExactly(11, 14);
    }

    @Test
    void aCapturedNullIsTestedOrFaultsAsInJava() {
        int[][] biases = {null, {5, 6}, null};
        for (int[] bias : biases) {
            runtime.forEach(2, i -> values[i] += bias == null ? 100 : bias[i]);
        }
        int[] missing = biases[0];

        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> runtime.forEach(2, i -> values[i] = missing[i]))
                .withMessageContaining("NullPointerException");
        assertThat(values).containsExactly(206, 208);
    }

    @Test
    void staticFieldsAndArraysAreArguments() {
        Arrays.fill(TOTALS, 0);

        for (step = 1; step <= 3; step++) {
            runtime.forEach(2, i -> TOTALS[i] += step * (i + 1));
        }

        assertThat(TOTALS).containsExactly(6, 12);
    }

    @Test
    void aQueueSeesAStaticTableAsItWasAtTheLaunch() {
        DeviceBuffer sum = device.allocate(JAVA_INT, 1);

        for (int value : new int[] {1, 1, 10}) {
            TOTALS[0] = value;
            device.queue().launch(Grid.of(1), item -> item.ints(sum)[0] += TOTALS[0]);
        }

        assertThat(sum.toArray(JAVA_INT)).containsExactly(12);
    }

    @Test
    void aWriteToACapturedObjectIsRefused() {
        Scale scale = new Scale();

        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> runtime.forEach(2, i -> scale.factor += i))
                .withMessageContainingAll(
                        "Scale.factor of a captured object cannot be written", "write the result to an array");
    }

    @Test
    void whatALaunchCannotTakeIsRefusedBeforeItRuns() {
        DeviceBuffer ints = device.allocate(JAVA_INT, 2);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.run(Grid.of(2), item -> item.floats(ints)[item.globalX()] = 1))
                .withMessageContainingAll("lambda at LambdaTest.java:", "a buffer of 2 ints");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.queue().launch(Grid.of(2), item -> values[item.globalX()] = 0))
                .withMessageContainingAll("int[] values", "no open region holds");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> runtime.forEach(-1, this::square))
                .withMessageContaining("got -1");
        runtime.forEach(0, i -> values[i] = 0);
        assertThat(values).containsExactly(1, 2);
    }

    @Test
    void callsKeepNeitherTheirCapturesNorMemory() throws InterruptedException {
        List<WeakReference<int[]>> captured = new ArrayList<>();
        for (int call = 0; call < 20_000; call++) {
            int[] fresh = {call};
            runtime.forEach(1, i -> fresh[i]++);
            assertThat(fresh[0]).isEqualTo(call + 1);
            if (call % 19_999 == 0) {
                captured.add(new WeakReference<>(fresh));
            }
        }

        assertThat(Eventually.holdsAfterCollections(() -> captured.stream().allMatch(array -> array.refersTo(null))))
                .isTrue();
        assertThat(device.memory().peak()).isLessThan(1024);
    }

    @Test
    void theRuntimeDoesNotKeepALambdasClassLoader(@TempDir Path folder) throws Exception {
        WeakReference<ClassLoader> loader = runFromOwnLoader(folder);

        assertThat(Eventually.holdsAfterCollections(() -> loader.refersTo(null)))
                .isTrue();
    }

    @Test
    void aLambdasClassDoesNotKeepAClosedRuntime() throws InterruptedException {
        WeakReference<Device> closed = runOnOwnRuntime();

        assertThat(Eventually.holdsAfterCollections(() -> closed.refersTo(null)))
                .isTrue();
    }

    private WeakReference<ClassLoader> runFromOwnLoader(Path folder) throws Exception {
        Class<?> application = Javac.load(folder, "App", """
                public class App {
                    record Pair(int a, int b) {}
                    static final Pair SHIFT = new Pair(1, 2);
                    public static int run(org.joffload.Device device) {
                        Pair[] pairs = {new Pair(3, 4)};
                        device.forEach(1, i -> pairs[i] = new Pair(pairs[i].b(), SHIFT.b()));
                        return pairs[0].a() * pairs[0].b();
                    }
                }""");
        assertThat(application.getMethod("run", Device.class).invoke(null, device))
                .isEqualTo(8);
        return new WeakReference<>(application.getClassLoader());
    }

    private WeakReference<Device> runOnOwnRuntime() {
        try (OffloadRuntime own = Offload.open(Target.JVM.settings())) {
            own.forEach(2, this::square);
            return new WeakReference<>(own.device());
        }
    }

    private void square(int index) {
        values[index] *= values[index];
    }
}
