package saxpy

import org.joffload.Offload

object Saxpy extends App {
  val x = Array(1f, 2f, 3f)
  val y = Array.fill(x.length)(0f)
  val a = 2f
  Offload.forEach(y.length, i => y(i) += a * x(i))
  println(y.mkString(", ")) // 2.0, 4.0, 6.0
}
