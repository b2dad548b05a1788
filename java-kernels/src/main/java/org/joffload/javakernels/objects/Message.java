package org.joffload.javakernels.objects;

import static java.lang.constant.ConstantDescs.CD_String;

import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.joffload.javakernels.classes.Classes;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Frame;
import org.joffload.javakernels.ir.Operand;
import org.joffload.javakernels.ir.Operations;
import org.joffload.javakernels.ir.Place;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement.Check;
import org.joffload.spi.FaultSite;
import org.joffload.spi.Scalar;

/** A string, a string builder or an exception on its way to a {@code throw}. */
public final class Message implements Operand {
    private static final int MAX_LENGTH = 1000;

    /** A number to show, and the call that computes it. */
    private record Value(Expr bits, Scalar type, Frame frame) {}

    private final ClassDesc type;
    private final StringBuilder text = new StringBuilder();
    private final List<Value> values = new ArrayList<>();

    public Message(ClassDesc type) {
        this.type = type;
    }

    public static Message of(String text) {
        return new Message(CD_String).append(text);
    }

    /** Returns a string that shows all of those that a kernel chooses from, or nothing if they are not strings. */
    public static Optional<Operand> oneOf(List<Operand> choices) {
        StringJoiner all = new StringJoiner(" | ", "{", "}");
        for (Operand choice : choices) {
            if (!(choice instanceof Message message && message.type.equals(CD_String))) {
                return Optional.empty();
            }
            all.add(message.text);
        }
        return Optional.of(of(all.toString()));
    }

    ClassDesc type() {
        return type;
    }

    public Message append(String more) {
        text.append(more.replace(FaultSite.VALUE, '?'));
        return this;
    }

    /** Appends another message, or a number that is only known when the kernel runs. */
    public void append(Operand part, TypeKind partType, Builder builder) {
        builder.stringBuilders().noteAppend(this);
        if (part instanceof Message other) {
            builder.stringBuilders().noteRead(other);
            String[] pieces = other.text.toString().split(String.valueOf(FaultSite.VALUE), -1);
            append(pieces[0]);
            for (int index = 1; index < pieces.length; index++) {
                appendValue(other.values.get(index - 1));
                append(pieces[index]);
            }
        } else if (part instanceof Expr value && partType != TypeKind.REFERENCE) {
            appendValue(new Value(
                    builder.temporary(Operations.bitsOf(value)),
                    Primitive.of(partType).scalar(),
                    builder.place().frame()));
        } else {
            append("?");
        }
    }

    /** Returns a check that always fails, with the text that the exception would print. */
    public Check thrownAt(Place place, Routine routine) {
        // The limit cannot cut off a value's mark without the value, or the two would disagree.
        String shown = text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) : text.toString();
        int count =
                (int) shown.chars().filter(letter -> letter == FaultSite.VALUE).count();
        String message = Classes.nameOf(type) + (shown.isEmpty() ? "" : ": " + shown);
        List<Value> reported = values.subList(0, count);
        // As a method of its own, a helper that has returned could not hand its numbers on.
        reported.stream()
                .map(Value::frame)
                .filter(frame -> place.frame().chain().noneMatch(frame::equals))
                .forEach(Frame::mergeIntoKernel);
        return new Check(
                Constant.ONE,
                routine.faultAt(
                        place, message, reported.stream().map(Value::type).toList()),
                reported.stream().map(Value::bits).toList());
    }

    private void appendValue(Value value) {
        if (values.size() == FaultSite.MAX_VALUES) {
            append("?");
            return;
        }
        text.append(FaultSite.VALUE);
        values.add(value);
    }
}
