package org.joffload.javakernels.bytecode;

import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ConvertInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.NopInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Apply;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Operand;
import org.joffload.javakernels.ir.Operations;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Statement.Allocate;
import org.joffload.javakernels.ir.Statement.Load;
import org.joffload.javakernels.ir.Statement.Store;
import org.joffload.javakernels.ir.Storage;
import org.joffload.javakernels.ir.Variable;

/** Reads the instructions that do not jump. */
final class Instructions {
    private static final String OBJECTS = "; a kernel has only primitives and their arrays";

    private final KernelReader kernel;
    private final Builder builder;
    private final OperandStack stack;
    private final Locals locals;

    Instructions(KernelReader kernel, OperandStack stack, Locals locals) {
        this.kernel = kernel;
        this.stack = stack;
        this.locals = locals;
        builder = kernel.builder();
    }

    void read(Instruction instruction, int index) {
        switch (instruction) {
            case NopInstruction _ -> {}
            case LoadInstruction _ -> stack.push(locals.load(index));
            case StoreInstruction store -> assign(index, store.slot(), stack.pop());
            case IncrementInstruction increment ->
                assign(
                        index,
                        increment.slot(),
                        Operations.arithmetic("ADD", (Expr) locals.load(index), new Constant(increment.constant())));
            case ConstantInstruction constant -> stack.push(constant(constant));
            case StackInstruction shuffle -> stack.shuffle(shuffle.opcode());
            case OperatorInstruction operator -> stack.push(relaxed(operate(operator.opcode(), operator.typeKind())));
            case ConvertInstruction convert -> stack.push(relaxed(convert(convert, stack.popValue())));
            case ArrayLoadInstruction load -> load();
            case ArrayStoreInstruction _ -> store();
            case NewPrimitiveArrayInstruction array -> allocate(Primitive.of(array.typeKind()));
            case FieldInstruction field -> stack.push(field(field));
            case InvokeInstruction call -> new Calls(kernel, stack).invoke(call);
            case InvokeDynamicInstruction call -> new Calls(kernel, stack).invokeDynamic(call);
            case NewObjectInstruction object ->
                stack.push(newObject(object.className().asSymbol()));
            case TypeCheckInstruction check -> passProbes(check);
            case NewReferenceArrayInstruction array
            when array.componentType().asSymbol().equals(ConstantDescs.CD_Object) ->
                throw builder.refusal(
                        "an Object[], as for String.format or formatted, is not supported; join a message with +");
            case NewMultiArrayInstruction _, NewReferenceArrayInstruction _ ->
                throw builder.refusal("an array of arrays or of objects is not supported" + OBJECTS);
            default -> throw builder.refusal("the instruction " + instruction.opcode() + " is not supported");
        }
    }

    private void assign(int index, int slot, Operand value) {
        var _ = stack.settle();
        locals.store(index, slot, value);
    }

    private Operand constant(ConstantInstruction instruction) {
        if (instruction.opcode() == Opcode.ACONST_NULL) {
            throw builder.refusal("null is not supported");
        }
        return switch (instruction.constantValue()) {
            case Number number -> new Constant(number);
            case String text -> Message.of(text);
            case DynamicConstantDesc<?> dynamic
            when dynamic.constantName().equals("$jacocoData") -> Token.COVERAGE_PROBES;
            default -> throw builder.refusal("a constant that is an object is not supported" + OBJECTS);
        };
    }

    private Expr operate(Opcode opcode, TypeKind kind) {
        Expr last = stack.popValue();
        Primitive type = Primitive.of(kind);
        return switch (opcode) {
            case ARRAYLENGTH -> builder.lengthOf((Variable) last);
            case INEG, LNEG, FNEG, DNEG -> Operations.bytecode(opcode, type, last);
            case IDIV, LDIV, IREM, LREM -> Operations.bytecode(opcode, type, stack.popValue(), builder.nonZero(last));
            case LCMP, FCMPL, FCMPG, DCMPL, DCMPG -> Operations.bytecode(opcode, Primitive.INT, stack.popValue(), last);
            default -> Operations.bytecode(opcode, type, stack.popValue(), last);
        };
    }

    private Expr convert(ConvertInstruction convert, Expr value) {
        Primitive type = Primitive.of(convert.toType());
        Optional<Expr> inFloats = switch (convert.opcode()) {
            case D2F -> FloatForms.rounded(value, builder);
            case D2I -> FloatForms.exactly(value).map(same -> Operations.bytecode(Opcode.F2I, type, same));
            case D2L -> FloatForms.exactly(value).map(same -> Operations.bytecode(Opcode.F2L, type, same));
            default -> Optional.empty();
        };
        return inFloats.orElseGet(() -> Operations.bytecode(convert.opcode(), type, value));
    }

    private Expr relaxed(Expr exact) {
        return exact instanceof Apply apply && apply.type().isFloating() && kernel.allowsFastMath()
                ? new FastForms(builder).of(apply)
                : exact;
    }

    private void load() {
        Expr index = stack.popValue();
        Variable array = (Variable) stack.popValue();
        Expr checked = builder.checked(array, index);
        Variable value = builder.newTemporary(array.element());
        builder.add(new Load(value, array, checked));
        stack.push(value);
    }

    private void store() {
        Expr value = stack.popValue();
        Expr index = stack.popValue();
        Operand target = stack.pop();
        if (target != Token.COVERAGE_PROBES) {
            Variable array = (Variable) stack.asValue(target);
            builder.add(new Store(array, builder.checked(array, index), value));
        }
    }

    private void allocate(Primitive element) {
        Storage storage =
                builder.storage(Storage.Space.LOCAL, element, stack.popValue(), Optional.empty(), MemorySegment.NULL);
        builder.add(new Allocate(storage));
        stack.push(storage.variable());
    }

    private Expr field(FieldInstruction field) {
        String name = field.owner().asSymbol().displayName() + "." + field.name();
        return switch (field.opcode()) {
            case GETSTATIC -> kernel.fields().read(field);
            case PUTSTATIC ->
                throw builder.refusal(
                        "the mutable static field " + name + " cannot be written; write to an array argument");
            default -> throw builder.refusal("the instance field " + name + " is not supported" + OBJECTS);
        };
    }

    private Message newObject(ClassDesc type) {
        boolean isForThrow = kernel.classes()
                .load(type)
                .filter(loaded -> Throwable.class.isAssignableFrom(loaded) || loaded == StringBuilder.class)
                .isPresent();
        if (!isForThrow) {
            throw builder.refusal("a new object (" + Classes.nameOf(type) + ") is not supported" + OBJECTS);
        }
        Message message = new Message(type);
        if (type.equals(Calls.STRING_BUILDER)) {
            builder.stringBuilders().noteNew(message);
        }
        return message;
    }

    private void passProbes(TypeCheckInstruction check) {
        if (check.opcode() != Opcode.CHECKCAST || stack.pop() != Token.COVERAGE_PROBES) {
            throw builder.refusal("a cast or instanceof of an object is not supported" + OBJECTS);
        }
        stack.push(Token.COVERAGE_PROBES);
    }
}
