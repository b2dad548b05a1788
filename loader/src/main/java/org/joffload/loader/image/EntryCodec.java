package org.joffload.loader.image;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.joffload.loader.headers.Lookup;
import org.joffload.loader.records.RecordCodec;
import org.joffload.spi.Image;

/** The bytes of a cache entry: an image with its lookups, or a translation, and then a CRC-32C. */
final class EntryCodec {
    /** Part of every key, so entries of another layout are never opened. */
    static final String LAYOUT = "entry 5, record " + RecordCodec.VERSION;

    private EntryCodec() {}

    static byte[] encode(Built built) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(built.lookups().size());
        for (Lookup lookup : built.lookups()) {
            out.writeUTF(lookup.place());
            out.writeBoolean(lookup.isOfCompiler());
            out.writeLong(lookup.outcome());
        }
        RecordCodec.write(out, built.image().info());
        bytes.write(built.image().bytes().toArray(JAVA_BYTE));
        return withChecksum(bytes);
    }

    static Built decodeBuilt(byte[] entry) throws IOException {
        DataInputStream in = checked(entry);
        List<Lookup> lookups = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            lookups.add(new Lookup(in.readUTF(), in.readBoolean(), in.readLong()));
        }
        return new Built(new Image(RecordCodec.read(in), MemorySegment.ofArray(in.readAllBytes())), lookups);
    }

    static byte[] encode(PastTranslation past) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        RecordCodec.writeKernels(out, past.kernels());
        out.writeUTF(past.binaryKey());
        out.writeBoolean(past.hasSpecialiser());
        out.write(past.inputs().getBytes(UTF_8));
        return withChecksum(bytes);
    }

    static PastTranslation decodeTranslation(byte[] entry) throws IOException {
        DataInputStream in = checked(entry);
        return new PastTranslation(
                RecordCodec.readKernels(in), in.readUTF(), in.readBoolean(), new String(in.readAllBytes(), UTF_8));
    }

    private static byte[] withChecksum(ByteArrayOutputStream bytes) throws IOException {
        new DataOutputStream(bytes).writeInt(checksum(bytes.toByteArray(), bytes.size()));
        return bytes.toByteArray();
    }

    private static DataInputStream checked(byte[] entry) throws IOException {
        int length = entry.length - Integer.BYTES;
        if (length < 0 || ByteBuffer.wrap(entry).getInt(length) != checksum(entry, length)) {
            throw new IOException("its checksum is wrong");
        }
        return new DataInputStream(new ByteArrayInputStream(entry, 0, length));
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
