package org.joffload.examples;

import java.util.Arrays;
import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.Program;
import org.joffload.WorkItem;

/** The smallest program: {@code y += a * x} on the device that {@code OFFLOAD_DEVICE} selects. */
public final class Saxpy {
    private Saxpy() {}

    static void saxpy(WorkItem item, float a, float[] x, float[] y) {
        int i = item.globalX();
        y[i] += a * x[i];
    }

    public static void main(String[] args) {
        float[] x = {1, 2, 3};
        float[] y = {10, 20, 30};
        try (Program program = Offload.load(KernelImage.java(Saxpy.class))) {
            program.kernel("saxpy").run(Grid.of(y.length), 2f, x, y);
            System.out.println(
                    Arrays.toString(y) + " on " + program.device().info().id());
        }
    }
}
