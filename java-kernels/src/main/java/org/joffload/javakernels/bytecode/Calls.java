package org.joffload.javakernels.bytecode;

import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_float;

import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.joffload.WorkItem;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Operand;

/** Reads calls: of helpers, of the {@link WorkItem}, and those that build an exception's message. */
final class Calls {
    static final ClassDesc STRING_BUILDER = ClassDesc.of("java.lang.StringBuilder");
    // In the recipe of a string concatenation.
    private static final char NEXT_ARGUMENT = '\u0001';
    private static final char NEXT_CONSTANT = '\u0002';

    private final KernelReader kernel;
    private final Builder builder;
    private final OperandStack stack;

    Calls(KernelReader kernel, OperandStack stack) {
        this.kernel = kernel;
        this.stack = stack;
        builder = kernel.builder();
    }

    void invoke(InvokeInstruction call) {
        ClassDesc owner = call.owner().asSymbol();
        String name = call.name().stringValue();
        MethodTypeDesc type = call.typeSymbol();
        List<Operand> arguments = stack.pop(type.parameterCount());
        if (call.opcode() == Opcode.INVOKESTATIC) {
            invokeStatic(owner, name, type, arguments).ifPresent(stack::push);
            return;
        }
        Operand receiver = stack.pop();
        if (receiver == Token.WORK_ITEM && owner.equals(KernelReader.WORK_ITEM) && call.isInterface()) {
            boolean mayFlush =
                    name.equals("atomicAdd") && type.returnType().equals(CD_float) && kernel.allowsFastMath();
            new ItemCalls(builder)
                    .call(
                            mayFlush ? "atomicFastAdd" : name,
                            type,
                            arguments.stream().map(stack::asValue).toList())
                    .ifPresent(stack::push);
        } else if (receiver instanceof Message message && name.equals(ConstantDescs.INIT_NAME)) {
            construct(message, owner, type, arguments);
        } else if (receiver instanceof Message message && owner.equals(STRING_BUILDER) && name.equals("append")) {
            // With more arguments, it appends only a part of the first.
            Operand part = arguments.size() == 1 ? arguments.getFirst() : Message.of("?");
            message.append(part, TypeKind.from(type.parameterType(0)), builder);
            stack.push(message);
        } else if (receiver instanceof Message message && owner.equals(STRING_BUILDER) && name.equals("toString")) {
            stack.push(textOf(message, TypeKind.REFERENCE));
        } else {
            throw builder.refusal("the virtual call of " + owner.displayName() + "." + name
                    + " is not supported; a kernel calls only static methods");
        }
    }

    void invokeDynamic(InvokeDynamicInstruction call) {
        if (!call.name().equalsString("makeConcatWithConstants")) {
            throw builder.refusal("a lambda, method reference or pattern switch is not supported");
        }
        Iterator<Operand> arguments =
                stack.pop(call.typeSymbol().parameterCount()).iterator();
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
        stack.push(message);
    }

    private void construct(Message message, ClassDesc owner, MethodTypeDesc type, List<Operand> arguments) {
        // A builder's number is its capacity.
        if (!arguments.isEmpty() && (arguments.getFirst() instanceof Message || !owner.equals(STRING_BUILDER))) {
            message.append(arguments.getFirst(), TypeKind.from(type.parameterType(0)), builder);
        }
    }

    private Optional<Operand> invokeStatic(ClassDesc owner, String name, MethodTypeDesc type, List<Operand> arguments) {
        if (name.equals("$jacocoInit")) {
            return Optional.of(Token.COVERAGE_PROBES);
        }
        if (owner.equals(CD_String) && name.equals("valueOf")) {
            return Optional.of(textOf(arguments.getFirst(), TypeKind.from(type.parameterType(0))));
        }
        Optional<Expr> intrinsic = new Intrinsics(builder, owner, name, type)
                .call(() -> arguments.stream().map(stack::asValue).toList());
        if (intrinsic.isPresent()) {
            return Optional.of(intrinsic.get());
        }
        if (name.equals("valueOf") && owner.packageName().equals("java.lang")) {
            throw builder.refusal("boxing makes an object (" + owner.displayName() + "), which is not supported");
        }
        return kernel.inline(owner, name, type, arguments);
    }

    private Message textOf(Operand value, TypeKind type) {
        Message text = Message.of("");
        text.append(value, type, builder);
        return text;
    }
}
