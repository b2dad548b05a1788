package org.joffload.loader.image;

import static java.util.Objects.requireNonNullElse;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.joffload.spi.FaultSite;
import org.joffload.spi.KernelAbi;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.LaunchFormulas;
import org.joffload.spi.Scalar;
import org.joffload.spi.TranslatedKernel;

/** The bytes of a {@link TranslatedKernel}, which follow those of its kernel in a {@link RecordCodec record}. */
final class TranslatedCodec {
    private TranslatedCodec() {}

    static void write(DataOutputStream out, KernelInfo kernel) throws IOException {
        out.writeBoolean(kernel.translated().isPresent());
        if (kernel.translated().isEmpty()) {
            return;
        }
        TranslatedKernel translated = kernel.translated().get();
        out.writeUTF(translated.refusal().orElse(""));
        out.writeBoolean(translated.needsBlock());
        out.writeBoolean(translated.blockPerThread());
        out.writeInt(translated.maxBlockThreads());
        out.writeInt(translated.sharedBytes());
        out.writeInt(translated.faults().size());
        for (FaultSite site : translated.faults()) {
            writeSite(out, site);
        }
    }

    /** Returns the kernel with what follows it. */
    static KernelInfo read(DataInputStream in, KernelInfo kernel) throws IOException {
        if (!in.readBoolean()) {
            return kernel;
        }
        Optional<String> refusal = Optional.of(in.readUTF()).filter(text -> !text.isEmpty());
        boolean needsBlock = in.readBoolean();
        boolean blockPerThread = in.readBoolean();
        int maxBlockThreads = in.readInt();
        int sharedBytes = in.readInt();
        List<FaultSite> faults = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            faults.add(readSite(in));
        }
        TranslatedKernel translated = new TranslatedKernel(
                refusal,
                KernelAbi.V1,
                needsBlock,
                blockPerThread,
                maxBlockThreads,
                sharedBytes,
                faults,
                LaunchFormulas.NONE,
                List.of(),
                () -> {});
        return new KernelInfo(
                kernel.name(), kernel.symbol(), kernel.parameters(), kernel.requiredBlock(), Optional.of(translated));
    }

    private static void writeSite(DataOutputStream out, FaultSite site) throws IOException {
        out.writeUTF(site.message());
        out.writeInt(site.values().size());
        for (Scalar value : site.values()) {
            out.writeUTF(value.name());
        }
        out.writeInt(site.trace().size());
        for (StackTraceElement frame : site.trace()) {
            out.writeUTF(frame.getClassName());
            out.writeUTF(frame.getMethodName());
            out.writeUTF(requireNonNullElse(frame.getFileName(), ""));
            out.writeInt(frame.getLineNumber());
        }
    }

    private static FaultSite readSite(DataInputStream in) throws IOException {
        String message = in.readUTF();
        List<Scalar> values = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            values.add(Scalar.valueOf(in.readUTF()));
        }
        List<StackTraceElement> trace = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            String type = in.readUTF();
            String method = in.readUTF();
            String file = in.readUTF();
            trace.add(new StackTraceElement(type, method, file.isEmpty() ? null : file, in.readInt()));
        }
        return new FaultSite(message, values, trace);
    }
}
