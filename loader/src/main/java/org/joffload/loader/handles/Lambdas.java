package org.joffload.loader.handles;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.joffload.IndexKernel;
import org.joffload.ItemKernel;

/** The code of the lambdas that have run on one device. Each one's hangs on its class, and so goes with that. */
final class Lambdas {
    private final Map<Class<?>, ClassValue<LambdaKernel>> byKind;
    private final Set<Class<?>> known = Collections.newSetFromMap(Collections.synchronizedMap(new WeakHashMap<>()));

    Lambdas(ManagedDevice device) {
        byKind = Map.of(
                IndexKernel.class,
                kernelsOf(device, IndexKernel.class),
                ItemKernel.class,
                kernelsOf(device, ItemKernel.class));
    }

    LambdaKernel kernelOf(Object lambda, Class<?> kind) {
        return requireNonNull(byKind.get(kind))
                .get(requireNonNull(lambda, "body").getClass());
    }

    /** A class would otherwise keep the whole runtime alive. No call is running. */
    void forgetAll() {
        known.forEach(type -> byKind.values().forEach(kernels -> kernels.remove(type)));
    }

    private ClassValue<LambdaKernel> kernelsOf(ManagedDevice device, Class<?> kind) {
        return new ClassValue<>() {
            @Override
            protected LambdaKernel computeValue(Class<?> type) {
                known.add(type);
                return new LambdaKernel(device, kind, type);
            }
        };
    }
}
