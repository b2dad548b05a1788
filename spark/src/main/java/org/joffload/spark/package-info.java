/** Runs kernels in Spark's tasks, on the devices that Spark assigns them. */
@NullMarked
package org.joffload.spark;

import org.jspecify.annotations.NullMarked;
