package org.joffload.internal.objects;

import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;

/**
 * The method that a lambda or method reference stands for.
 *
 * @param target takes the captured values, and then the arguments
 * @param method the name of the interface's method
 * @param type that method's type, with its type variables filled in
 */
public record LambdaCode(DirectMethodHandleDesc target, String method, MethodTypeDesc type) {}
