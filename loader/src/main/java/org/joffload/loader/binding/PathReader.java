package org.joffload.loader.binding;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.joffload.internal.objects.HostValues;
import org.joffload.internal.objects.LambdaClass;
import org.joffload.internal.objects.Shapes;
import org.joffload.loader.launch.ArgumentMessages;
import org.joffload.spi.Binding;
import org.joffload.spi.Binding.Member;
import org.joffload.spi.Binding.Path;
import org.joffload.spi.KernelInfo;
import org.jspecify.annotations.Nullable;

/** Reads, for each call, the values that a {@link Binding} names, and checks its guards. It keeps none of the user's data. */
final class PathReader {
    private static final int NO_PARENT = -1;

    /** One value. It comes after its parent, whose guard has then fixed the class that it is read from. */
    private static final class Node {
        final Path path;
        final int parent;
        // Which of a lambda's captured values it is, or -1. Its parent then opens the lambda, and has them all.
        final int capture;
        final boolean opensLambda;

        @Nullable
        String guard;

        // What the first calls have found. Threads that race here find the same.
        volatile @Nullable Field field;
        volatile @Nullable LambdaClass lambda;
        volatile @Nullable Class<?> shape;
        volatile @Nullable Class<?> lastClass;

        Node(Path path, int parent, int capture, boolean opensLambda) {
            this.path = path;
            this.parent = parent;
            this.capture = capture;
            this.opensLambda = opensLambda;
        }
    }

    private final HostValues host;
    private final Node[] nodes;
    private final int[] nodeOfInput;

    PathReader(Binding binding, HostValues host) {
        this.host = host;
        List<Node> all = new ArrayList<>();
        binding.guards().forEach(guard -> all.get(nodeFor(guard.path(), false, all)).guard = guard.shape());
        nodeOfInput = binding.inputs().stream()
                .mapToInt(input -> nodeFor(input.path(), false, all))
                .toArray();
        nodes = all.toArray(Node[]::new);
    }

    /** Returns the value of each input's path, or null if a guard fails. */
    @Nullable
    Object @Nullable [] read(@Nullable Object[] arguments) {
        @Nullable Object[] values = new Object[nodes.length];
        if (readUntilMisfit(arguments, values) < nodes.length) {
            return null;
        }
        @Nullable Object[] inputs = new Object[nodeOfInput.length];
        for (int index = 0; index < inputs.length; index++) {
            inputs[index] = values[nodeOfInput[index]];
        }
        return inputs;
    }

    /** Says why {@link #read} returned null. */
    IllegalArgumentException misfit(KernelInfo kernel, @Nullable Object[] arguments) {
        @Nullable Object[] values = new Object[nodes.length];
        int index = readUntilMisfit(arguments, values);
        if (index == nodes.length) {
            return new IllegalArgumentException("kernel " + kernel.name() + ": another thread changes what it reads");
        }
        Node node = nodes[index];
        String wanted = requireNonNull(node.guard).replaceFirst(" .*", "");
        String found = Shapes.nameOf(Shapes.of(Views.dataOf(values[index]))).replaceFirst(" .*", "");
        String what = node.path.members().isEmpty() ? "got " : HostValues.textOf(node.path) + " is ";
        return new IllegalArgumentException(ArgumentMessages.where(kernel, node.path)
                + what
                + found
                + (found.equals(wanted)
                        ? ", which has changed since the kernel was compiled"
                        : "; it must be exactly " + wanted));
    }

    private int readUntilMisfit(@Nullable Object[] arguments, @Nullable Object[] values) {
        for (int index = 0; index < nodes.length; index++) {
            Node node = nodes[index];
            values[index] = valueOf(node, node.parent == NO_PARENT ? null : values[node.parent], arguments);
            if (node.guard != null && !fits(node, values[index])) {
                return index;
            }
        }
        return nodes.length;
    }

    private @Nullable Object valueOf(Node node, @Nullable Object holder, @Nullable Object[] arguments) {
        if (node.opensLambda) {
            LambdaClass lambda = node.lambda;
            if (lambda == null) {
                lambda = LambdaClass.of(requireNonNull(holder)).orElseThrow();
                node.lambda = lambda;
            }
            return lambda.capturesOf(requireNonNull(holder));
        }
        if (node.capture >= 0) {
            return ((Object[]) requireNonNull(holder))[node.capture];
        }
        if (node.path.members().isEmpty()) {
            return arguments[node.path.argument()];
        }
        Field field = node.field;
        if (field == null) {
            field = host.fieldOf(holder, node.path.members().getLast());
            node.field = field;
        }
        return HostValues.get(field, holder);
    }

    private static boolean fits(Node node, @Nullable Object given) {
        Object value = node.parent == NO_PARENT ? Views.dataOf(given) : given;
        Class<?> type = value == null ? Void.class : value.getClass();
        if (type == node.lastClass) {
            return true;
        }
        Class<?> shape = Shapes.of(value);
        if (node.shape == null && Shapes.nameOf(shape).equals(node.guard)) {
            node.shape = shape;
        }
        if (shape == node.shape) {
            node.lastClass = type;
        }
        return shape == node.shape;
    }

    private static int nodeFor(Path path, boolean opensLambda, List<Node> all) {
        for (int index = 0; index < all.size(); index++) {
            if (all.get(index).path.equals(path) && all.get(index).opensLambda == opensLambda) {
                return index;
            }
        }
        if (opensLambda) {
            all.add(new Node(path, nodeFor(path, false, all), -1, true));
        } else if (path.members().size() <= (path.argument() == Path.STATIC ? 1 : 0)) {
            all.add(new Node(path, NO_PARENT, -1, false));
        } else {
            Member last = path.members().getLast();
            boolean isCapture = last.owner().isEmpty();
            all.add(new Node(
                    path,
                    nodeFor(path.parent(), isCapture, all),
                    isCapture ? Integer.parseInt(last.name()) : -1,
                    false));
        }
        return all.size() - 1;
    }
}
