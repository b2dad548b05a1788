package org.joffload.javakernels.bytecode;

import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.joffload.internal.objects.LambdaCode;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Operand;
import org.joffload.javakernels.objects.Form;
import org.joffload.javakernels.objects.Heap;
import org.joffload.javakernels.objects.Instance;
import org.joffload.javakernels.objects.TypeTests;

/** Reads what compilers write as {@code invokedynamic}: lambdas, pattern switches and joined strings. */
final class DynamicCalls {
    private final KernelReader kernel;

    DynamicCalls(KernelReader kernel) {
        this.kernel = kernel;
    }

    /** Returns nothing unless the instruction makes a lambda. */
    static Optional<LambdaCode> lambdaOf(InvokeDynamicInstruction call) {
        return call.bootstrapMethod().owner().displayName().equals("LambdaMetafactory")
                ? Optional.of(new LambdaCode(
                        (DirectMethodHandleDesc) call.bootstrapArgs().get(1),
                        call.name().stringValue(),
                        (MethodTypeDesc) call.bootstrapArgs().get(2)))
                : Optional.empty();
    }

    Operand call(InvokeDynamicInstruction call, List<Operand> arguments) {
        Heap heap = kernel.heap();
        Optional<LambdaCode> lambda = lambdaOf(call);
        if (lambda.isPresent()) {
            List<Class<?>> types = List.of(heap.load(call.typeSymbol().returnType()));
            return Instance.of(heap, new Form.Closure(lambda.get(), types, arguments.size()), arguments);
        }
        return switch (call.name().stringValue()) {
            case "makeConcatWithConstants" -> new Texts(kernel.builder()).concatenate(call, arguments);
            case "typeSwitch", "enumSwitch" ->
                new TypeTests(heap).firstMatch(arguments.getFirst(), labelsOf(call), (Expr) arguments.getLast());
            default ->
                throw kernel.builder()
                        .refusal("a record's own " + call.name()
                                + " is not supported; write it out, with the components");
        };
    }

    private List<Class<?>> labelsOf(InvokeDynamicInstruction call) {
        List<Class<?>> labels = new ArrayList<>();
        for (ConstantDesc label : call.bootstrapArgs()) {
            if (!(label instanceof ClassDesc type)) {
                throw kernel.builder()
                        .refusal("a switch that mixes patterns with constants or null is not supported; use an if");
            }
            labels.add(kernel.heap().load(type));
        }
        return labels;
    }
}
