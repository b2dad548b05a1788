package org.joffload.loader.launch;

import org.joffload.spi.Binding;
import org.joffload.spi.KernelInfo;
import org.jspecify.annotations.Nullable;

/** Names an argument as its user knows it. That is not by the kernel's parameter, if that stands for a part of an object. */
public final class ArgumentMessages {
    private ArgumentMessages() {}

    public static void checkCount(LoadedKernel kernel, int count, @Nullable Object[] arguments) {
        if (arguments.length != count) {
            throw new IllegalArgumentException("kernel " + kernel + " takes " + count
                    + (count == 1 ? " argument" : " arguments") + "; got " + arguments.length);
        }
    }

    /** Returns the start of a message about one of the kernel's parameters. */
    public static String where(KernelInfo kernel, int parameter) {
        if (kernel.binding().isDirect()) {
            return ofArgument(kernel, parameter) + ": ";
        }
        Binding.Input input = kernel.binding().inputs().get(parameter);
        if (input.path().members().isEmpty()) {
            return where(kernel, input.path());
        }
        String declaration = kernel.parameters().get(parameter).declaration();
        String shown = kernel.binding().guards().stream()
                .filter(guard ->
                        guard.path().equals(input.path()) && guard.shape().contains("[]"))
                .findFirst()
                .map(array -> array.shape().replaceFirst(" .*", "").replaceFirst(".*[.$]", "")
                        + declaration.replaceFirst("\\S*", ""))
                .orElse(declaration);
        return "kernel " + kernel.name() + ", " + shown + ": ";
    }

    /** Returns the start of a message about one of the user's values. */
    public static String where(KernelInfo kernel, Binding.Path path) {
        return (path.argument() == Binding.Path.STATIC
                        ? "kernel " + kernel.name()
                        : ofArgument(kernel, path.argument()))
                + ": ";
    }

    private static String ofArgument(KernelInfo kernel, int index) {
        return "kernel " + kernel.name() + ", parameter " + (index + 1) + " ("
                + kernel.declarations().get(index) + ")";
    }
}
