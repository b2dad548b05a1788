package org.joffload;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets a kernel's floating-point arithmetic trade the JVM's exact results for speed. It covers the code that is written
 * inside the class or method, nested classes included, and not the methods elsewhere that this code calls.
 *
 * <p>A device may then fuse a multiplication with an addition, reorder sums, approximate reciprocals, roots, {@code exp} and {@code log}, and
 * flush subnormal numbers to zero. Results can differ between devices. Indexes are still checked, and integer
 * arithmetic stays exact.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface FastMath {}
