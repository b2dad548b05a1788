package org.joffload.javakernels.bytecode;

import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.AccessFlag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.joffload.WorkItem;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Operand;
import org.joffload.javakernels.ir.Place;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Refusal;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Storage;

/** Reads one kernel, and all that it calls, into a {@link Routine}. */
public final class KernelReader {
    static final ClassDesc WORK_ITEM = ClassDesc.of(WorkItem.class.getName());

    private static final int MAX_CALL_DEPTH = 100;

    private final Classes classes;
    private final MethodCode code;
    private final boolean checksIndexes;
    private final Builder builder;
    private final StaticFields fields;
    private final Deque<MethodCode> calls = new ArrayDeque<>();

    public KernelReader(Classes classes, MethodModel kernel, boolean checksIndexes) {
        this.classes = classes;
        this.checksIndexes = checksIndexes;
        code = classes.codeOf(kernel);
        builder = new Builder(new Routine(new Place(code.newFrame(Optional.empty()), code.lineOf(0))), checksIndexes);
        fields = new StaticFields(classes, builder);
    }

    public boolean checksIndexes() {
        return checksIndexes;
    }

    /** Instance methods count, so that their authors are told what is wrong with them. */
    public static boolean looksLikeKernel(MethodModel method) {
        MethodTypeDesc type = method.methodTypeSymbol();
        return type.parameterCount() > 0
                && type.parameterType(0).equals(WORK_ITEM)
                && type.returnType().equals(CD_void)
                && method.code().isPresent()
                && !method.flags().has(AccessFlag.SYNTHETIC)
                && !method.methodName().equalsString(ConstantDescs.INIT_NAME);
    }

    /**
     * Reads the kernel.
     *
     * @throws Refusal if it leaves the subset
     */
    public Routine read() {
        if (!code.method().flags().has(AccessFlag.STATIC)) {
            throw builder.refusal("a kernel must be a static method");
        }
        checkNotSynchronized(code.method());
        Routine routine = builder.routine();
        List<Operand> arguments = new ArrayList<>(List.of(Token.WORK_ITEM));
        int slot = 1;
        for (ClassDesc type :
                code.method().methodTypeSymbol().dropParameterTypes(0, 1).parameterList()) {
            Routine.Parameter parameter = parameter(type, code.nameOf(slot, 0));
            routine.parameters().add(parameter);
            arguments.add(parameter.variable());
            slot += parameter.variable().type().kind().slotSize();
        }
        calls.push(code);
        var _ = new MethodReader(this, code, routine.start().frame(), routine.exit()).read(arguments);
        builder.stringBuilders().check();
        return routine;
    }

    /** Returns what throws once a static field's value is no longer what the kernel has. */
    public Runnable constantsCheck() {
        return fields.check();
    }

    Builder builder() {
        return builder;
    }

    Classes classes() {
        return classes;
    }

    StaticFields fields() {
        return fields;
    }

    /** Returns whether the method that is being read is under {@code @FastMath}. */
    boolean allowsFastMath() {
        return classes.fastScopes().covers(calls.getFirst().method());
    }

    Optional<Operand> inline(ClassDesc owner, String name, MethodTypeDesc type, List<Operand> arguments) {
        String callee = owner.displayName() + "." + name;
        MethodModel method = classes.method(owner, name, type)
                .orElseThrow(() -> builder.refusal("the class file with the method " + callee + " cannot be found"));
        if (method.code().isEmpty()) {
            throw builder.refusal("the native method " + callee + " is not supported");
        }
        checkNotSynchronized(method);
        MethodCode body = classes.codeOf(method);
        if (calls.contains(body)) {
            throw builder.refusal("the recursion through " + callee + " is not supported");
        }
        if (calls.size() == MAX_CALL_DEPTH) {
            throw builder.refusal("calls are nested more than " + MAX_CALL_DEPTH + " deep");
        }
        Place caller = builder.place();
        Block after = new Block(caller.frame());
        calls.push(body);
        Optional<Operand> result =
                new MethodReader(this, body, body.newFrame(Optional.of(caller)), after).read(arguments);
        calls.pop();
        builder.continueIn(after, caller);
        return result;
    }

    private void checkNotSynchronized(MethodModel method) {
        if (method.flags().has(AccessFlag.SYNCHRONIZED)) {
            throw builder.refusal("the synchronized method " + method.methodName() + " is not supported; use atomics");
        }
    }

    private Routine.Parameter parameter(ClassDesc type, Optional<String> name) {
        Routine routine = builder.routine();
        if (type.isPrimitive()) {
            return new Routine.Parameter(routine.variable(Primitive.of(type), name), Primitive.of(type));
        }
        if (!type.isArray() || !type.componentType().isPrimitive()) {
            throw builder.refusal("a parameter is an object (" + type.displayName()
                    + "); a kernel has only primitives and their arrays");
        }
        Primitive element = Primitive.of(type.componentType());
        return new Routine.Parameter(
                routine.storage(Storage.Space.GLOBAL, element, 0, name, MemorySegment.NULL)
                        .variable(),
                element);
    }
}
