package org.joffload.loader.image;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.Scalar;

/** The bytes of a cache entry: a version, the image's record, the binary, and a CRC-32C of all three. */
final class ImageCodec {
    /** Part of every key, so entries of another version are never opened. */
    static final int VERSION = 1;

    private ImageCodec() {}

    static byte[] encode(Image image) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(VERSION);
        out.writeUTF(image.info().format().name());
        out.writeUTF(image.info().target());
        out.writeInt(image.info().kernels().size());
        for (KernelInfo kernel : image.info().kernels()) {
            writeKernel(out, kernel);
        }
        out.writeInt(image.info().globals().size());
        for (GlobalInfo global : image.info().globals()) {
            out.writeUTF(global.name());
            out.writeUTF(global.symbol());
            out.writeLong(global.byteSize());
            writeScalar(out, global.scalar());
            out.writeBoolean(global.readOnly());
        }
        out.write(image.bytes().toArray(JAVA_BYTE));
        out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
        return bytes.toByteArray();
    }

    static Image decode(byte[] entry) throws IOException {
        int length = entry.length - Integer.BYTES;
        if (length < 0 || ByteBuffer.wrap(entry).getInt(length) != checksum(entry, length)) {
            throw new IOException("its checksum is wrong");
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(entry, 0, length));
        if (in.readInt() != VERSION) {
            throw new IOException("it has another version");
        }
        ImageFormat format = new ImageFormat(in.readUTF());
        String target = in.readUTF();
        List<KernelInfo> kernels = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            kernels.add(readKernel(in));
        }
        List<GlobalInfo> globals = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            globals.add(new GlobalInfo(in.readUTF(), in.readUTF(), in.readLong(), readScalar(in), in.readBoolean()));
        }
        return new Image(new ImageInfo(format, target, kernels, globals), MemorySegment.ofArray(in.readAllBytes()));
    }

    private static void writeKernel(DataOutputStream out, KernelInfo kernel) throws IOException {
        out.writeUTF(kernel.name());
        out.writeUTF(kernel.symbol());
        out.writeInt(kernel.parameters().size());
        for (ParameterInfo parameter : kernel.parameters()) {
            out.writeUTF(parameter.declaration());
            out.writeUTF(parameter.kind().name());
            writeScalar(out, parameter.scalar());
            out.writeInt(parameter.size());
            out.writeInt(parameter.alignment());
            out.writeInt(parameter.pointeeAlignment());
            out.writeBoolean(parameter.readOnly());
        }
    }

    private static KernelInfo readKernel(DataInputStream in) throws IOException {
        String name = in.readUTF();
        String symbol = in.readUTF();
        List<ParameterInfo> parameters = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            parameters.add(new ParameterInfo(
                    in.readUTF(),
                    ParameterInfo.Kind.valueOf(in.readUTF()),
                    readScalar(in),
                    in.readInt(),
                    in.readInt(),
                    in.readInt(),
                    in.readBoolean()));
        }
        return new KernelInfo(name, symbol, parameters);
    }

    private static void writeScalar(DataOutputStream out, Optional<Scalar> scalar) throws IOException {
        out.writeUTF(scalar.map(Scalar::name).orElse(""));
    }

    private static Optional<Scalar> readScalar(DataInputStream in) throws IOException {
        String name = in.readUTF();
        return name.isEmpty() ? Optional.empty() : Optional.of(Scalar.valueOf(name));
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
