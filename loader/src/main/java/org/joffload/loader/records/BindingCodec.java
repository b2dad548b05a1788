package org.joffload.loader.records;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.joffload.spi.Binding;
import org.joffload.spi.Binding.Member;
import org.joffload.spi.Binding.Path;
import org.joffload.spi.Binding.Term;

/** The stored form of a {@link Binding}. Each list starts with its length. */
final class BindingCodec {
    private static final int MAX_TERM_DEPTH = 1000;

    private interface Writer<T> {
        void write(T element) throws IOException;
    }

    private BindingCodec() {}

    static void write(DataOutputStream out, Binding binding) throws IOException {
        writeList(out, binding.declarations(), out::writeUTF);
        writeList(out, binding.inputs(), input -> {
            writePath(out, input.path());
            out.writeUTF(input.view().name());
            out.writeInt(input.column());
        });
        writeList(out, binding.guards(), guard -> {
            writePath(out, guard.path());
            out.writeUTF(guard.shape());
        });
        writeList(out, binding.constants(), path -> writePath(out, path));
        writeList(out, binding.sizes(), size -> {
            out.writeInt(size.capacity());
            writeTerm(out, size.length());
        });
    }

    static Binding read(DataInputStream in) throws IOException {
        return new Binding(
                readList(in, DataInput::readUTF),
                readList(in, _ -> new Binding.Input(readPath(in), Binding.View.valueOf(in.readUTF()), in.readInt())),
                readList(in, _ -> new Binding.Guard(readPath(in), in.readUTF())),
                readList(in, BindingCodec::readPath),
                readList(in, _ -> new Binding.Size(in.readInt(), readTerm(in, 0))));
    }

    private static void writePath(DataOutputStream out, Path path) throws IOException {
        out.writeInt(path.argument());
        writeList(out, path.members(), member -> {
            out.writeUTF(member.owner());
            out.writeUTF(member.name());
        });
    }

    private static Path readPath(DataInputStream in) throws IOException {
        return new Path(in.readInt(), readList(in, _ -> new Member(in.readUTF(), in.readUTF())));
    }

    private static void writeTerm(DataOutputStream out, Term term) throws IOException {
        out.writeUTF(term.operator());
        out.writeLong(term.number());
        writeList(out, term.operands(), operand -> writeTerm(out, operand));
    }

    private static Term readTerm(DataInputStream in, int depth) throws IOException {
        if (depth > MAX_TERM_DEPTH) {
            throw new IOException("the formula of an array's length is nested more than " + MAX_TERM_DEPTH + " deep");
        }
        return new Term(in.readUTF(), in.readLong(), readList(in, _ -> readTerm(in, depth + 1)));
    }

    private static <T> void writeList(DataOutputStream out, List<T> elements, Writer<T> writer) throws IOException {
        out.writeInt(elements.size());
        for (T element : elements) {
            writer.write(element);
        }
    }

    private static <T> List<T> readList(DataInputStream in, Fields.Reader<T> reader) throws IOException {
        List<T> elements = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            elements.add(reader.read(in));
        }
        return elements;
    }
}
