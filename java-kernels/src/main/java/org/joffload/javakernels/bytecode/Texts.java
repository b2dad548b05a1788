package org.joffload.javakernels.bytecode;

import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.joffload.javakernels.ir.Operand;
import org.joffload.javakernels.ir.Refusal;
import org.joffload.javakernels.objects.Builder;
import org.joffload.javakernels.objects.Message;

/** Reads the calls that build an exception and its message. Strings serve nothing else in a kernel. */
final class Texts {
    private static final String STRING_BUILDER = "java.lang.StringBuilder";
    // In the recipe of a string concatenation.
    private static final char NEXT_ARGUMENT = '\u0001';
    private static final char NEXT_CONSTANT = '\u0002';

    private final Builder builder;

    Texts(Builder builder) {
        this.builder = builder;
    }

    Optional<Operand> call(Message message, Callee callee, List<Operand> arguments) {
        if (callee.isConstructor()) {
            // A builder's number is its capacity.
            if (!arguments.isEmpty() && (arguments.getFirst() instanceof Message || !callee.isOf(STRING_BUILDER))) {
                message.append(arguments.getFirst(), firstKindOf(callee), builder);
            }
            return Optional.empty();
        }
        if (callee.isOf(STRING_BUILDER) && callee.name().equals("append")) {
            // With more arguments, it appends only a part of the first.
            message.append(
                    arguments.size() == 1 ? arguments.getFirst() : Message.of("?"), firstKindOf(callee), builder);
            return Optional.of(message);
        }
        if (callee.name().equals("toString")) {
            return Optional.of(textOf(message, TypeKind.REFERENCE));
        }
        throw refusal(callee);
    }

    Message callStatic(Callee callee, List<Operand> arguments) {
        if (!callee.name().equals("valueOf")) {
            throw refusal(callee);
        }
        return textOf(arguments.getFirst(), firstKindOf(callee));
    }

    Message concatenate(InvokeDynamicInstruction call, List<Operand> parts) {
        Iterator<Operand> arguments = parts.iterator();
        Iterator<ClassDesc> types = call.typeSymbol().parameterList().iterator();
        Iterator<ConstantDesc> constants = call.bootstrapArgs().iterator();
        String recipe = constants.next().toString();
        Message message = Message.of("");
        for (int index = 0; index < recipe.length(); index++) {
            switch (recipe.charAt(index)) {
                case NEXT_ARGUMENT -> message.append(arguments.next(), TypeKind.from(types.next()), builder);
                case NEXT_CONSTANT -> message.append(constants.next().toString());
                default -> message.append(recipe.substring(index, index + 1));
            }
        }
        return message;
    }

    private Refusal refusal(Callee callee) {
        return builder.refusal(callee + " is not supported, since a string can only be an exception's message;"
                + " join a message with +, and use an enum or a char[] for anything else");
    }

    private static TypeKind firstKindOf(Callee callee) {
        return TypeKind.from(callee.type().parameterType(0));
    }

    private Message textOf(Operand value, TypeKind type) {
        Message text = Message.of("");
        text.append(value, type, builder);
        return text;
    }
}
