package org.joffload.plugin.host.lowering;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import org.joffload.plugin.host.lowering.ThreadScope.Kind;
import org.joffload.plugin.host.lowering.ThreadScope.Step;

/**
 * The C++ for one scope of a group of lanes. Code for the lanes gathers until code for the group must follow it, and is
 * then written as one loop over the lanes; see {@code lane_groups.h}.
 *
 * <p>That loop copies the variables that it uses in, and out again. Its stores are then unconditional, and the compiler
 * turns the branches between them into selections.
 */
final class LaneCode {
    private static final String LANE = "joffload_lane";
    private static final String LAMBDA =
            "[&](int " + ThreadScope.THREAD + ", int " + LANE + ", bool joffload_all)" + ThreadScope.INLINE;

    private final ThreadScope scope;
    private final StringBuilder out = new StringBuilder();
    private final StringBuilder waiting = new StringBuilder();
    private Optional<String> maskOverMemory = Optional.empty();
    private boolean waitingCodeSetsMask;

    LaneCode(ThreadScope scope) {
        this.scope = scope;
    }

    /** Returns the array that holds a variable's value for each lane. */
    static String valuesOf(String variable) {
        return "joffload_lanes_" + variable;
    }

    ThreadScope scope() {
        return scope;
    }

    /** Gives each lane a variable of the type that the declaration gives it. It stays in place if it has an address. */
    void addVariable(String name, String declaration, boolean hasAddress) {
        String probe = "joffload_probe_" + name;
        String values = "::joffload::LaneValues<decltype(" + name + "), " + hasAddress + ">";
        addDeclaration("[[maybe_unused]] auto " + probe + " = " + LAMBDA + "{ "
                + ThreadScope.codeOf(scope.neededBy(declaration)) + " { " + declaration + " return " + values
                + "(); } }; decltype(" + probe + "(0, 0, false)) " + valuesOf(name) + ";");
        addAccess(name);
    }

    void addMask(String name) {
        addDeclaration("::joffload::LaneMask " + valuesOf(name) + ";");
        addAccess(name);
    }

    /** Lets the lanes use a variable whose array has been declared. */
    void addAccess(String name) {
        scope.add(new Step(
                Kind.LANE_VARIABLE, name, "decltype(auto) " + name + " = " + valuesOf(name) + ".load(" + LANE + ");"));
    }

    /** Gives the lanes the values that the variables have after the steps. */
    void startVariables(List<String> names, List<Step> steps) {
        String stores = names.stream().map(LaneCode::storeOf).collect(joining());
        addGroupCode("joffload_group.each(" + LAMBDA + "{ " + ThreadScope.codeOf(steps) + stores + " });");
    }

    /** Copies the lanes' values to the variables that the steps refer to. */
    void putBack(List<Step> steps) {
        if (!steps.isEmpty()) {
            String copies = steps.stream()
                    .map(step -> " ::joffload::putBack(" + step.name() + ", " + valuesOf(step.name()) + ".load(" + LANE
                            + "));")
                    .collect(joining());
            addGroupCode("joffload_group.each(" + LAMBDA + "{ " + ThreadScope.codeOf(steps) + copies + " });");
        }
    }

    /** Declares something for the whole group that the waiting code cannot affect. */
    void addDeclaration(String code) {
        out.append(code).append(' ');
    }

    void addGroupCode(String code) {
        flush();
        addDeclaration(code);
    }

    /** A declaration of this name must come after the code that is waiting, in which it means something else. */
    void makeWayFor(String name) {
        if (ThreadScope.wordsOf(waiting.toString()).contains(name)) {
            flush();
        }
    }

    /** Adds code for the lanes whose mask is set, or for all. */
    void addLaneCode(String code, Optional<String> mask, boolean usesMemory, boolean setsMask) {
        if (usesMemory && mask.isPresent()) {
            if (waitingCodeSetsMask || !maskOverMemory.orElse(mask.get()).equals(mask.get())) {
                flush();
            }
            maskOverMemory = mask;
        }
        waiting.append(mask.map(name -> "if ( " + name + " ) ").orElse("") + "{ " + code + " } ");
        waitingCodeSetsMask |= setsMask;
    }

    /** Adds a label after the code so far. */
    void addLabel(String label) {
        waiting.append(label + ":; ");
    }

    String finish() {
        flush();
        return out.toString();
    }

    /** Masked memory accesses are slow at best, so code that has them gets a second copy for when no lane is off. */
    private void flush() {
        if (waiting.isEmpty()) {
            return;
        }
        List<Step> needed = scope.neededBy(waiting.toString());
        String stores = needed.stream()
                .filter(step -> step.kind() == Kind.LANE_VARIABLE)
                .map(step -> storeOf(step.name()))
                .collect(joining());
        out.append("joffload_group.each(")
                .append(maskOverMemory.map(mask -> valuesOf(mask) + ", ").orElse(""))
                .append(LAMBDA + "{ " + ThreadScope.codeOf(needed))
                .append(maskOverMemory
                        .map(mask -> " if (joffload_all) " + mask + " = ::joffload::kOn;")
                        .orElse(""))
                .append(" " + waiting + stores + " }); ");
        waiting.setLength(0);
        maskOverMemory = Optional.empty();
        waitingCodeSetsMask = false;
    }

    private static String storeOf(String name) {
        return " " + valuesOf(name) + ".store(" + LANE + ", " + name + ");";
    }
}
