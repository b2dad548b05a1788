package saxpy

import org.joffload.Offload

fun main() {
    val x = floatArrayOf(1f, 2f, 3f)
    val y = FloatArray(x.size)
    val a = 2f
    Offload.forEach(y.size) { i -> y[i] += a * x[i] }
    println(y.contentToString()) // [2.0, 4.0, 6.0]
}
