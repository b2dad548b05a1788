package org.joffload.internal.objects;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of the class of a serializable lambda: its code, and how to read what it has captured. */
public final class LambdaClass {
    private static final ClassValue<AtomicReference<@Nullable LambdaClass>> KNOWN = new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable LambdaClass> computeValue(Class<?> type) {
            return new AtomicReference<>();
        }
    };

    private final LambdaCode code;
    private final String capturingClass;
    private final int captureCount;
    // Null if the lambda's module does not open its package.
    private final Field @Nullable [] fields;

    private LambdaClass(Object lambda) {
        SerializedLambda form = formOf(lambda);
        boolean isInterface = form.getImplMethodKind() == MethodHandleInfo.REF_invokeInterface;
        code = new LambdaCode(
                MethodHandleDesc.of(
                        DirectMethodHandleDesc.Kind.valueOf(form.getImplMethodKind(), isInterface),
                        ClassDesc.ofInternalName(form.getImplClass()),
                        form.getImplMethodName(),
                        form.getImplMethodSignature()),
                form.getFunctionalInterfaceMethodName(),
                MethodTypeDesc.ofDescriptor(form.getInstantiatedMethodType()));
        capturingClass = form.getCapturingClass().replace('/', '.');
        captureCount = form.getCapturedArgCount();
        fields = fieldsOf(lambda.getClass(), captureCount);
    }

    public static boolean isLambda(Class<?> type) {
        return type.isHidden() && type.isSynthetic();
    }

    /** Returns nothing unless it is a serializable lambda. */
    public static Optional<LambdaClass> of(Object object) {
        if (!(object instanceof Serializable) || !isLambda(object.getClass())) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                KNOWN.get(object.getClass()).updateAndGet(known -> known != null ? known : new LambdaClass(object)));
    }

    /** Knows only the classes of the lambdas that {@link #of} has seen. */
    public static Optional<LambdaClass> seen(Class<?> type) {
        return isLambda(type) && Serializable.class.isAssignableFrom(type)
                ? Optional.ofNullable(KNOWN.get(type).get())
                : Optional.empty();
    }

    public LambdaCode code() {
        return code;
    }

    /** Returns the name of the class in which it is written. */
    public String capturingClass() {
        return capturingClass;
    }

    public int captureCount() {
        return captureCount;
    }

    public @Nullable Object[] capturesOf(Object lambda) {
        @Nullable Object[] values = new Object[captureCount];
        if (fields == null) {
            Arrays.setAll(values, formOf(lambda)::getCapturedArg);
        } else {
            for (int index = 0; index < values.length; index++) {
                values[index] = HostValues.get(fields[index], lambda);
            }
        }
        return values;
    }

    private static Field @Nullable [] fieldsOf(Class<?> type, int count) {
        Field[] fields = new Field[count];
        try {
            for (int index = 0; index < count; index++) {
                fields[index] = type.getDeclaredField("arg$" + (index + 1));
            }
        } catch (NoSuchFieldException anotherJdksNames) {
            return null;
        }
        return Stream.of(fields).allMatch(Field::trySetAccessible) ? fields : null;
    }

    /** A stream may ask any module's lambda for its form. This one takes that, and writes nothing. */
    private static SerializedLambda formOf(Object lambda) {
        List<Object> replaced = new ArrayList<>();
        try (ObjectOutputStream stream = new ObjectOutputStream(OutputStream.nullOutputStream()) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected @Nullable Object replaceObject(Object form) {
                replaced.add(form);
                return null;
            }
        }) {
            stream.writeObject(lambda);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return (SerializedLambda) replaced.getFirst();
    }
}
