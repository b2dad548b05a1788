import org.joffload.*
float[] x = {1, 2, 3}, y = new float[3]
float a = 2
float f(float value) { return a * value; }
void apply() { Offload.forEach(y.length, i -> y[i] = f(x[i])); }
apply(); System.out.println(Arrays.toString(y))
a = 3
apply(); System.out.println(Arrays.toString(y))
float f(float value) { float sum = 0; for (int j = 0; j < value; j++) sum += a + j; return sum; }
apply(); System.out.println(Arrays.toString(y))
record Pair(float first, float second) { float product() { return first * second; } }
Offload.forEach(y.length, i -> y[i] = new Pair(x[i], x[i]).product()); System.out.println(Arrays.toString(y))
class Kernels { static void negate(WorkItem item, float[] values) { values[item.globalX()] *= -1; } }
Offload.load(KernelImage.java(Kernels.class)).kernel("negate").run(Grid.of(3), y); System.out.println(Arrays.toString(y))
/exit
