package org.joffload.javakernels.bytecode;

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

/** The class of an image, and the classes that it can see. */
public final class Classes implements AutoCloseable {
    private final ClassLoader loader;
    private final ClassModel main;
    private final InputRecord inputs;
    private final Map<String, Optional<ClassModel>> models = new HashMap<>();
    private final IdentityHashMap<MethodModel, MethodCode> codes = new IdentityHashMap<>();
    private final FastScopes fastScopes = new FastScopes(this);

    private Classes(ClassLoader loader, ClassModel main, InputRecord inputs) {
        this.inputs = inputs;
        this.loader = loader;
        this.main = main;
        models.put(nameOf(main), Optional.of(main));
    }

    public static Classes of(ImageContent image) {
        byte[] bytes = ClassFiles.of(image);
        ClassModel main = parse(image.name(), bytes);
        ClassLoader loader = ClassFiles.loaderOf(image).orElseGet(() -> FileClasses.around(image, nameOf(main), bytes));
        return new Classes(loader, main, new InputRecord(bytes));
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

    /** Returns the {@link InputRecord} so far, if it is whole. */
    public Optional<String> inputs() {
        return loader instanceof FileClasses ? Optional.empty() : inputs.text();
    }

    /** Loads a class, whose fields are to be read, without initialising it. */
    Optional<Class<?>> load(ClassDesc type) {
        inputs.addUnknown();
        return ClassFiles.load(loader, nameOf(type));
    }

    /** Finds a static method, in the class or above it. */
    Optional<MethodModel> method(ClassDesc owner, String name, MethodTypeDesc type) {
        return model(owner)
                .flatMap(model -> model.methods().stream()
                        .filter(method -> method.methodName().equalsString(name)
                                && method.methodTypeSymbol().equals(type))
                        .findFirst()
                        .or(() -> model.superclass().flatMap(parent -> method(parent.asSymbol(), name, type))));
    }

    Optional<ClassModel> model(ClassDesc type) {
        return models.computeIfAbsent(nameOf(type), this::read);
    }

    FastScopes fastScopes() {
        return fastScopes;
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

    private Optional<ClassModel> read(String name) {
        Optional<Class<?>> type = ClassFiles.load(loader, name);
        Optional<byte[]> file = type.flatMap(ClassFiles::read);
        file.ifPresent(bytes -> inputs.add(type.orElseThrow(), bytes));
        return file.map(bytes -> parse(name, bytes));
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
