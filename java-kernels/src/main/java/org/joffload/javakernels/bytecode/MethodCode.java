package org.joffload.javakernels.bytecode;

import static java.util.Objects.requireNonNull;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LocalVariable;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.joffload.javakernels.ir.Frame;
import org.joffload.javakernels.ir.Order;
import org.joffload.javakernels.ir.Place;

/** A method's instructions, with their lines, cut into straight runs. */
final class MethodCode {
    /** The instructions from one index up to another. Only the first is jumped to, and only the last jumps. */
    record Run(int start, int end) {}

    private final MethodModel method;
    private final List<Instruction> instructions = new ArrayList<>();
    private final List<Integer> lines = new ArrayList<>();
    private final Map<Label, Integer> labels = new HashMap<>();
    private final List<LocalVariable> locals = new ArrayList<>();
    private final TreeMap<Integer, Run> runs = new TreeMap<>();
    private final Webs webs;

    MethodCode(MethodModel method) {
        this.method = method;
        int line = -1;
        for (CodeElement element : method.code().orElseThrow()) {
            switch (element) {
                case LineNumber number -> line = number.line();
                case LabelTarget target -> labels.put(target.label(), instructions.size());
                case LocalVariable local -> locals.add(local);
                case Instruction instruction -> {
                    instructions.add(instruction);
                    lines.add(line);
                }
                default -> {}
            }
        }
        cutIntoRuns();
        webs = new Webs(this);
    }

    MethodModel method() {
        return method;
    }

    Frame newFrame(Optional<Place> caller) {
        ClassModel owner = method.parent().orElseThrow();
        String name = Classes.nameOf(owner);
        return new Frame(
                name,
                method.methodName().stringValue(),
                owner.findAttribute(Attributes.sourceFile())
                        .map(file -> file.sourceFile().stringValue()),
                caller.isPresent()
                        && (name.startsWith("java.") || caller.get().frame().inJdk()),
                caller);
    }

    int size() {
        return instructions.size();
    }

    Instruction at(int index) {
        return instructions.get(index);
    }

    int lineOf(int index) {
        return lines.get(index);
    }

    Webs webs() {
        return webs;
    }

    /** Returns the first instruction that a handler guards. */
    Optional<Integer> firstGuarded() {
        return method.code().orElseThrow().exceptionHandlers().stream()
                .map(handler -> indexOf(handler.tryStart()))
                .findFirst();
    }

    Optional<String> nameOf(int slot, int index) {
        return locals.stream()
                .filter(local -> local.slot() == slot
                        && indexOf(local.startScope()) <= index
                        && index <= labels.getOrDefault(local.endScope(), size()))
                .max(Comparator.comparingInt(local -> indexOf(local.startScope())))
                .map(local -> local.name().stringValue());
    }

    int indexOf(Label label) {
        return requireNonNull(labels.get(label));
    }

    private Run runAt(int start) {
        return requireNonNull(runs.get(start));
    }

    /** Returns the runs that can be reached, each before its successors but for loops. */
    List<Run> runsInOrder() {
        return Order.reversePostOrder(runAt(0), this::successors);
    }

    List<Run> successors(Run run) {
        Instruction last = at(run.end() - 1);
        Stream<Integer> next = fallsThrough(last) ? Stream.of(run.end()) : Stream.empty();
        return Stream.concat(next, targets(last).map(this::indexOf))
                .map(this::runAt)
                .toList();
    }

    private void cutIntoRuns() {
        TreeSet<Integer> starts = new TreeSet<>(List.of(0, size()));
        for (int index = 0; index < size(); index++) {
            targets(at(index)).map(this::indexOf).forEach(starts::add);
            if (at(index) instanceof BranchInstruction || !fallsThrough(at(index))) {
                starts.add(index + 1);
            }
        }
        starts.headSet(size()).forEach(start -> runs.put(start, new Run(start, requireNonNull(starts.higher(start)))));
    }

    private static boolean fallsThrough(Instruction instruction) {
        return switch (instruction.opcode().kind()) {
            case RETURN, THROW_EXCEPTION, TABLE_SWITCH, LOOKUP_SWITCH -> false;
            default -> instruction.opcode() != Opcode.GOTO && instruction.opcode() != Opcode.GOTO_W;
        };
    }

    private static Stream<Label> targets(Instruction instruction) {
        return switch (instruction) {
            case BranchInstruction branch -> Stream.of(branch.target());
            case TableSwitchInstruction table -> targets(table.cases(), table.defaultTarget());
            case LookupSwitchInstruction lookup -> targets(lookup.cases(), lookup.defaultTarget());
            default -> Stream.empty();
        };
    }

    private static Stream<Label> targets(List<SwitchCase> cases, Label otherwise) {
        return Stream.concat(cases.stream().map(SwitchCase::target), Stream.of(otherwise));
    }
}
