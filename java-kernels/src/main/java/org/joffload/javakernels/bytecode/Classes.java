package org.joffload.javakernels.bytecode;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import org.joffload.ImageException;
import org.joffload.spi.ImageContent;

/** The class of an image, and the classes that it can see. Their files are read as their loader has them, before any agent. */
public final class Classes implements AutoCloseable {
    private final ClassLoader loader;
    private final ClassModel main;
    private final Map<String, Optional<ClassModel>> models = new HashMap<>();
    private final IdentityHashMap<MethodModel, MethodCode> codes = new IdentityHashMap<>();

    private Classes(ClassLoader loader, ClassModel main) {
        this.loader = loader;
        this.main = main;
        models.put(nameOf(main), Optional.of(main));
    }

    public static Classes of(ImageContent image) {
        Optional<ClassLoader> ownersLoader = image.resourceOwner()
                .map(owner -> requireNonNullElse(owner.getClassLoader(), ClassLoader.getSystemClassLoader()));
        if (image.bytes().byteSize() == 0 && image.resourceOwner().isPresent()) {
            ClassModel main = read(image.resourceOwner().get())
                    .orElseThrow(
                            () -> new ImageException(
                                    "the class file of " + image.name()
                                            + " cannot be read from its class loader; kernels need a class that was compiled from a file"));
            return new Classes(ownersLoader.orElseThrow(), main);
        }
        byte[] bytes = image.bytes().toArray(JAVA_BYTE);
        ClassModel main = parse(image.name(), bytes);
        return new Classes(ownersLoader.orElseGet(() -> FileClasses.around(image, nameOf(main), bytes)), main);
    }

    static String nameOf(ClassModel model) {
        return model.thisClass().asInternalName().replace('/', '.');
    }

    static String nameOf(ClassDesc type) {
        return type.packageName().isEmpty() ? type.displayName() : type.packageName() + "." + type.displayName();
    }

    public String mainName() {
        return nameOf(main);
    }

    public ClassModel main() {
        return main;
    }

    /** Loads a class without initialising it. */
    Optional<Class<?>> load(ClassDesc type) {
        try {
            return Optional.of(Class.forName(nameOf(type), false, loader));
        } catch (ClassNotFoundException | NoClassDefFoundError _) {
            return Optional.empty();
        }
    }

    /** Finds a static method, in the class or above it. */
    Optional<MethodModel> method(ClassDesc owner, String name, MethodTypeDesc type) {
        return models.computeIfAbsent(nameOf(owner), _ -> load(owner).flatMap(Classes::read))
                .flatMap(model -> model.methods().stream()
                        .filter(method -> method.methodName().equalsString(name)
                                && method.methodTypeSymbol().equals(type))
                        .findFirst()
                        .or(() -> model.superclass().flatMap(parent -> method(parent.asSymbol(), name, type))));
    }

    MethodCode codeOf(MethodModel method) {
        return codes.computeIfAbsent(method, MethodCode::new);
    }

    @Override
    public void close() {
        if (loader instanceof FileClasses files) {
            files.release();
        }
    }

    private static Optional<ClassModel> read(Class<?> type) {
        try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return in == null ? Optional.empty() : Optional.of(parse(type.getName(), in.readAllBytes()));
        } catch (IOException e) {
            throw new ImageException("cannot read the class file of " + type.getName() + ": " + e, e);
        }
    }

    private static ClassModel parse(String name, byte[] bytes) {
        try {
            ClassModel model = ClassFile.of().parse(bytes);
            // Parsing is lazy.
            var _ = model.thisClass();
            return model;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new ImageException(name + " is not a class file that this JDK can read: " + e.getMessage(), e);
        }
    }
}
