package org.joffload.loader.image;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.joffload.spi.Image;

/** The bytes of a cache entry: the image's record, the binary, and a CRC-32C of both. */
final class ImageCodec {
    /** Part of every key, so entries of another version are never opened. */
    static final int VERSION = 2;

    private ImageCodec() {}

    static byte[] encode(Image image) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        RecordCodec.write(out, image.info());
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
        return new Image(RecordCodec.read(in), MemorySegment.ofArray(in.readAllBytes()));
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
