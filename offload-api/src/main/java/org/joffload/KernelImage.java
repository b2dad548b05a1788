package org.joffload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serial;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;

/**
 * Kernel code, as source or binary, and how to compile it. Immutable and serializable.
 *
 * <p>Files and resources are read when the image is made. The headers that they include are read when it is loaded.
 * Text may be UTF-8, UTF-16, UTF-32 or Latin-1, with any line ending.
 */
public final class KernelImage implements Serializable {
    @Serial
    private static final long serialVersionUID = 1;

    private static final int CLASS_FILE_MAGIC = 0xCAFEBABE;
    private static final Pattern MACRO_NAME = Pattern.compile("[A-Za-z_]\\w*(\\([\\w\\s,.]*\\))?");

    private final transient ImageContent content;

    KernelImage(ImageContent content) {
        this.content = content;
    }

    /** Returns an image of CUDA C++ or HIP source. Diagnostics call it {@code kernel.cu}. */
    public static KernelImage cuda(String source) {
        return of("kernel.cu", Optional.of(ImageFormat.CUDA_SOURCE), source.getBytes(UTF_8));
    }

    /** Returns an image of OpenCL C source. Diagnostics call it {@code kernel.cl}. */
    public static KernelImage openCl(String source) {
        return of("kernel.cl", Optional.of(ImageFormat.OPENCL_SOURCE), source.getBytes(UTF_8));
    }

    /**
     * Returns an image of the kernels in a class: its static void methods whose first parameter is a {@link WorkItem}.
     * They run on every back end, with Java's meaning. One that cannot be translated does not hinder the others: {@link
     * Program#kernel} throws its {@link CompileException}.
     *
     * <p>The class and its helpers are read when the image is loaded. A serialized image holds only the class's name.
     */
    public static KernelImage java(Class<?> kernels) {
        return new KernelImage(ImageFiles.content(
                kernels.getName(),
                Optional.of(ImageFormat.JAVA_CLASS),
                new byte[0],
                Optional.empty(),
                Optional.of(kernels)));
    }

    /**
     * Reads a file of up to 1 GiB. Binaries are told by their content, and sources by their extension: {@code .cu},
     * {@code .cuh} or {@code .hip}, {@code .cl}, and {@code .class}. The file's own folder is searched for headers,
     * and the root of a class's package for other classes.
     *
     * @throws ImageException if it cannot be read
     */
    public static KernelImage file(Path path) {
        return new KernelImage(ImageFiles.file(path));
    }

    /**
     * Reads a resource, named as for {@link Class#getResource}, and treats it like a {@link #file}. Headers are
     * searched among the resources beside it.
     *
     * @throws ImageException if it cannot be read
     */
    public static KernelImage resource(Class<?> owner, String name) {
        return new KernelImage(ImageFiles.resource(owner, name));
    }

    /** Returns an image of a binary or a class file, whose format is told by its content. The array is copied. */
    public static KernelImage bytes(byte[] binary) {
        boolean isClassFile =
                binary.length >= Integer.BYTES && ByteBuffer.wrap(binary).getInt() == CLASS_FILE_MAGIC;
        return of("bytes", Optional.of(ImageFormat.JAVA_CLASS).filter(_ -> isClassFile), binary.clone());
    }

    private static KernelImage of(String name, Optional<ImageFormat> language, byte[] bytes) {
        return new KernelImage(ImageFiles.content(name, language, bytes, Optional.empty(), Optional.empty()));
    }

    /**
     * Returns this image with a macro defined. A number becomes the C literal of its type, a boolean 1 or 0, and text
     * is used as it is.
     */
    public KernelImage define(String name, Object value) {
        refuseForJava("macros");
        if (!MACRO_NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("\"" + name + "\" is not a macro name");
        }
        return adding(Map.of(name, CLiteral.of(name, value)), List.of(), Map.of(), List.of());
    }

    /**
     * Returns this image with more options for the device's compiler. A string may hold several, and a folder may be in
     * quotes. Loading the image throws an {@link IllegalArgumentException} for a string that is ambiguous.
     */
    public KernelImage options(String... compilerOptions) {
        if (compilerOptions.length > 0) {
            refuseForJava("compiler options");
        }
        return adding(Map.of(), List.of(compilerOptions), Map.of(), List.of());
    }

    /** Returns this image with a header that {@code #include} finds by this name, before any file. */
    public KernelImage header(String name, String text) {
        refuseForJava("headers");
        return adding(
                Map.of(), List.of(), Map.of(requireNonNull(name, "name"), requireNonNull(text, "text")), List.of());
    }

    /** Returns this image with one more folder to search for headers; for a class file, a folder or jar of classes. */
    public KernelImage includePath(Path folder) {
        return adding(
                Map.of(), List.of(), Map.of(), List.of(folder.toAbsolutePath().toString()));
    }

    /**
     * Returns one program of this CUDA C++ or HIP source and another, as {@code nvcc -rdc} would link them. Each may use
     * the other's device functions and variables, and keeps its own macros, headers and {@code static} names. Either may be
     * linked already. A macro, option, header or folder that is added to the result goes to all of its sources.
     *
     * <p>Loading it throws a {@link CompileException} for a name that is defined twice, or is used and never defined.
     *
     * @throws IllegalArgumentException if either is OpenCL C, Java or a binary
     */
    public KernelImage link(KernelImage other) {
        for (KernelImage image : List.of(this, other)) {
            Optional<ImageFormat> language = image.content.language();
            if (!language.equals(Optional.of(ImageFormat.CUDA_SOURCE))) {
                throw new IllegalArgumentException("cannot link " + this + " with " + other
                        + ": only CUDA C++ and HIP source can be linked, and " + image + " is "
                        + language.map(KernelImage::insteadOfLinking)
                                .orElse("no .cu, .cuh or .hip file; link binaries with the tools that built them"));
            }
        }
        return new KernelImage(content.withLinked(joined(content.linked(), other.content.units())));
    }

    private static String insteadOfLinking(ImageFormat language) {
        return language.equals(ImageFormat.JAVA_CLASS)
                ? "a Java class, whose kernels call other classes with no linking"
                : language + "; give one file to the other with header(name, text) and #include";
    }

    /**
     * Returns this image of Java kernels without their index checks. A bad index then corrupts memory, and on a CPU can
     * end the JVM.
     *
     * @throws IllegalArgumentException if it is another kind of image
     */
    public KernelImage unchecked() {
        if (!isJava()) {
            throw new IllegalArgumentException("only Java kernels have index checks to drop; got " + this);
        }
        return content.options().contains(ImageContent.UNCHECKED)
                ? this
                : adding(Map.of(), List.of(ImageContent.UNCHECKED), Map.of(), List.of());
    }

    /** Returns what this image holds. Applications have no need of it. */
    public ImageContent content() {
        return content;
    }

    private boolean isJava() {
        return content.language().equals(Optional.of(ImageFormat.JAVA_CLASS));
    }

    private void refuseForJava(String what) {
        if (isJava()) {
            throw new IllegalArgumentException(this + " is a Java class, which takes no " + what);
        }
    }

    private KernelImage adding(
            Map<String, String> defines, List<String> options, Map<String, String> headers, List<String> folders) {
        List<ImageContent> units = content.units().stream()
                .map(unit -> new ImageContent(
                        unit.name(),
                        unit.language(),
                        unit.bytes(),
                        unit.folder(),
                        unit.resourceOwner(),
                        joined(unit.defines(), defines),
                        joined(unit.options(), options),
                        joined(unit.headers(), headers),
                        joined(unit.includePaths(), folders)))
                .toList();
        return new KernelImage(units.getFirst().withLinked(units.subList(1, units.size())));
    }

    private static <T> List<T> joined(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static Map<String, String> joined(Map<String, String> first, Map<String, String> second) {
        Map<String, String> both = new LinkedHashMap<>(first);
        both.putAll(second);
        return both;
    }

    @Override
    public String toString() {
        return content.units().stream().map(ImageContent::name).collect(joining(" + "));
    }

    @Serial
    private Object writeReplace() {
        return SerializedImage.of(content);
    }

    @Serial
    private void readObject(ObjectInputStream in) throws InvalidObjectException {
        throw new InvalidObjectException("a KernelImage is stored as a SerializedImage");
    }
}
