package org.joffload.javakernels;

import static java.util.stream.Collectors.joining;

import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.joffload.ImageException;
import org.joffload.javakernels.bytecode.Classes;
import org.joffload.javakernels.bytecode.InputRecord;
import org.joffload.javakernels.bytecode.KernelReader;
import org.joffload.javakernels.csource.SourceFile;
import org.joffload.javakernels.ir.Output;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Refusal;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.jvm.ClassArchive;
import org.joffload.javakernels.passes.Pipelines;
import org.joffload.spi.Dialect;
import org.joffload.spi.Frontend;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.TranslatedKernel;
import org.joffload.spi.Translation;

/**
 * Translates the kernels of a Java class.
 *
 * <p>Each is read from bytecode into a {@link Routine} and checked, goes through the passes that {@link Pipelines} lists
 * for the kind of device, and is written as C or as bytecode again.
 */
public final class JavaFrontend implements Frontend {
    private static final int TRACE_DEPTH = 5;

    @Override
    public ImageFormat language() {
        return ImageFormat.JAVA_CLASS;
    }

    @Override
    public Translation translate(ImageContent image, Dialect dialect) {
        boolean onJvm = dialect.language().equals(ImageFormat.JVM_CLASSES);
        // The JVM's checks cost little, and it is where a kernel is debugged.
        boolean checksIndexes = onJvm || !image.options().contains(ImageContent.UNCHECKED);
        Output output = onJvm ? new ClassArchive() : new SourceFile(dialect);
        try (Classes classes = Classes.of(image)) {
            List<KernelInfo> kernels = new ArrayList<>();
            Map<Integer, ReadKernel> read = new HashMap<>();
            for (MethodModel method : classes.main().methods()) {
                if (KernelReader.looksLikeKernel(method)) {
                    KernelReader reader = new KernelReader(classes, method, checksIndexes);
                    kernels.add(orRefused(method, kernels.size(), () -> {
                        ReadKernel kernel = new ReadKernel(reader, dialect);
                        KernelInfo written = kernel.writeGeneral(output, List.of());
                        read.put(kernels.size(), kernel);
                        return written;
                    }));
                }
            }
            if (kernels.isEmpty()) {
                throw new ImageException(
                        image.name() + " has no kernel: a static void method whose first parameter is a WorkItem");
            }
            // A refusal may come from a class that is missing today.
            boolean isWhole = read.size() == kernels.size();
            Translation translation =
                    output.finish(classes.mainName(), kernels, isWhole ? classes.inputs() : Optional.empty());
            return translation instanceof Translation.ToSource source
                            && dialect.extensions().contains(Dialect.Extension.VARIANTS)
                    ? new Translation.ToSource(
                            source.source(), kernels, source.inputs(), Optional.of(new Variants(source, read, dialect)))
                    : translation;
        } catch (ImageException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            // The class-file API reads lazily, and nothing has verified the bytecode of a file.
            throw new ImageException("cannot read the bytecode of " + image.name() + ": " + e, e);
        }
    }

    @Override
    public boolean isCurrent(ImageContent image, String inputs) {
        return InputRecord.isCurrent(image, inputs);
    }

    private static KernelInfo orRefused(MethodModel method, int number, Supplier<KernelInfo> translation) {
        try {
            return translation.get();
        } catch (Refusal refusal) {
            return refused(method, number, String.valueOf(refusal.getMessage()));
        } catch (ImageException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            String where = Stream.of(e.getStackTrace())
                    .limit(TRACE_DEPTH)
                    .map(frame -> "\n    at " + frame)
                    .collect(joining());
            return refused(
                    method,
                    number,
                    "JOffload's translator failed, which is its fault if the class is valid: " + e + where);
        }
    }

    private static KernelInfo refused(MethodModel method, int number, String reason) {
        String name = method.methodName().stringValue();
        // They tell overloads apart.
        List<ParameterInfo> parameters = method.methodTypeSymbol().parameterList().stream()
                .skip(1)
                .map(JavaFrontend::declared)
                .toList();
        return new KernelInfo(
                name,
                "refused" + number + "_" + name,
                parameters,
                Optional.empty(),
                Optional.of(TranslatedKernel.refused(reason)));
    }

    private static ParameterInfo declared(ClassDesc type) {
        return type.isPrimitive()
                ? ParameterInfo.scalar(type.displayName(), Primitive.of(type).scalar())
                : ParameterInfo.pointer(type.displayName(), Optional.empty(), 1, false);
    }
}
