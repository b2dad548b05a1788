package org.joffload.loader.records;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The tagged fields that end an image's record and each kernel's, from version 4 on: their number, and then the tag, the
 * length and the bytes of each. A reader skips the tags that it does not know, so what a kernel cannot run correctly
 * without needs a new version instead.
 */
final class Fields {
    private static final int FIRST_VERSION = 4;

    interface Writer {
        void write(DataOutputStream out) throws IOException;
    }

    interface Reader<T> {
        T read(DataInputStream in) throws IOException;
    }

    private final Map<String, byte[]> byTag = new TreeMap<>();

    static Fields read(DataInputStream in, int version) throws IOException {
        Fields fields = new Fields();
        for (int left = version < FIRST_VERSION ? 0 : in.readInt(); left > 0; left--) {
            String tag = in.readUTF();
            int length = in.readInt();
            byte[] bytes = in.readNBytes(Math.max(length, 0));
            if (bytes.length != length) {
                throw new EOFException("its field " + tag + " has " + bytes.length + " bytes, not " + length);
            }
            if (fields.byTag.put(tag, bytes) != null) {
                throw new IOException("it has two fields " + tag);
            }
        }
        return fields;
    }

    void write(DataOutputStream out) throws IOException {
        out.writeInt(byTag.size());
        for (Map.Entry<String, byte[]> field : byTag.entrySet()) {
            out.writeUTF(field.getKey());
            out.writeInt(field.getValue().length);
            out.write(field.getValue());
        }
    }

    void put(String tag, Writer content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        content.write(new DataOutputStream(bytes));
        byTag.put(tag, bytes.toByteArray());
    }

    boolean has(String tag) {
        return byTag.containsKey(tag);
    }

    <T> Optional<T> get(String tag, Reader<T> content) throws IOException {
        byte[] bytes = byTag.get(tag);
        return bytes == null
                ? Optional.empty()
                : Optional.of(content.read(new DataInputStream(new ByteArrayInputStream(bytes))));
    }
}
