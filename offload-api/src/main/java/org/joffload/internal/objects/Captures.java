package org.joffload.internal.objects;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.joffload.ImageException;
import org.joffload.IndexKernel;
import org.joffload.ItemKernel;
import org.joffload.spi.Binding.Path;
import org.jspecify.annotations.Nullable;

/**
 * The shapes of what one lambda reaches. They are read from the lambda as the front end asks for them, and remembered, so that
 * it can translate again when the lambda and its data are gone.
 */
public final class Captures {
    /** The lambda itself. */
    public static final Path ROOT = new Path(0, List.of());

    private final Class<?> kind;
    private final HostValues values;
    private final Map<Path, Class<?>> shapes = new HashMap<>();
    private @Nullable Object lambda;

    /** The kind is {@link IndexKernel} or {@link ItemKernel}. */
    public Captures(Object lambda, Class<?> kind) {
        this.lambda = lambda;
        this.kind = kind;
        values = HostValues.around(lambda.getClass());
    }

    public Class<?> kind() {
        return kind;
    }

    public HostValues values() {
        return values;
    }

    public synchronized Class<?> shapeAt(Path path) {
        Class<?> shape = shapes.get(path);
        if (shape == null) {
            if (lambda == null) {
                throw new ImageException("the lambda no longer translates to the program that was loaded");
            }
            shape = Shapes.of(values.at(path, lambda));
            values.searchAround(shape);
            shapes.put(path, shape);
        }
        return shape;
    }

    /** Keeps the shapes that have been asked for, and none of the user's data. */
    public synchronized void forgetLambda() {
        lambda = null;
    }
}
