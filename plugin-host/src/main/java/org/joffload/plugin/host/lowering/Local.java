package org.joffload.plugin.host.lowering;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.joffload.cudafrontend.tokens.Declaration;
import org.joffload.cudafrontend.tokens.Declaration.Variable;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;
import org.joffload.plugin.host.lowering.ThreadScope.Kind;
import org.joffload.plugin.host.lowering.ThreadScope.Step;

/** One variable that a kernel declares: what it depends on, and ways to write it again. */
record Local(KernelSource source, Range specifiers, Variable variable) {
    /** Returns the variables that a statement without its semicolon, or the start of a loop, declares. */
    static Stream<Local> declaredBy(KernelSource source, Range code) {
        Tokens tokens = source.tokens();
        return Declaration.parse(tokens, code).filter(_ -> Declaration.startsAt(tokens, code)).stream()
                .flatMap(declaration -> declaration.variables().stream()
                        .map(variable -> new Local(source, declaration.specifiers(), variable)));
    }

    static List<Local> parametersOf(KernelSource source, Range parameters) {
        Tokens tokens = source.tokens();
        if (parameters.isEmpty() || tokens.code(parameters).equals("void")) {
            return List.of();
        }
        return tokens.splitParameters(parameters).stream()
                .map(parameter -> Declaration.parse(tokens, parameter)
                        .orElseThrow(
                                () -> new Unsupported(parameter.from(), "a parameter has no name, or no plain form")))
                .map(declared -> new Local(
                        source, declared.specifiers(), declared.variables().getFirst()))
                .toList();
    }

    String name() {
        return tokens().at(variable.name());
    }

    /** Returns the code in which it can be used. */
    Range rest() {
        int end = variable.initialiser().to();
        while (!tokens().is(end, "}")) {
            end = tokens().after(end);
        }
        return new Range(variable.initialiser().to(), end);
    }

    boolean isReference() {
        return tokens().mentionsAny(variable.pointers(), Set.of("&", "&&"));
    }

    boolean isShared() {
        return tokens().mentions(specifiers, "__shared__");
    }

    boolean isScalar() {
        return isValue() && (isPointer() || source.expressions().isNumber(specifiers));
    }

    /** Returns whether a copy could stand in for it: it is a number, pointer or vector, and nothing points to it. */
    boolean isPlainValue() {
        boolean isVector = isValue()
                && tokens().code(specifiers).matches("(const )?(float|double|u?int)[234]")
                && !source.facts().names().isOtherType(tokens().at(specifiers.to() - 1));
        return (isScalar() || isVector) && !source.uses().mayHaveAddress(name(), rest());
    }

    Variance initialVariance(ThreadScope scope) {
        boolean mayBeScalar = isScalar()
                || (isValue()
                        && tokens().mentions(specifiers, "auto")
                        && source.uses().of(name(), rest()).noneMatch(i -> tokens().is(i + 1, ".")));
        return mayBeScalar ? source.expressions().varianceOfInitialiser(variable, scope.variables()) : Variance.UNKNOWN;
    }

    Variance variance(ThreadScope scope) {
        return source.uses().mayModify(name(), rest()) ? Variance.UNKNOWN : initialVariance(scope);
    }

    boolean mayTrap(ThreadScope scope) {
        return source.expressions().mayTrap(variable.initialiser(), scope.variables());
    }

    /** Makes its name known, without declaring it. */
    void noteIn(ThreadScope scope, Variance variance) {
        if (variance == Variance.BY_THREAD) {
            scope.slopes().put(name(), Slope.of(source, variable, scope));
            boolean holdsAnIndex = tokens().code(specifiers).matches("(const )?(int|unsigned|unsigned int)");
            if (holdsAnIndex && tokens().code(variable.initialiser()).equals("= threadIdx . x")) {
                scope.threadXNames().add(name());
            }
        }
        scope.variables().put(name(), variance);
    }

    /** Returns the step that computes it again, for a variable that never changes. */
    Step recomputed(ThreadScope scope) {
        return recomputed(scope, signedIndex(scope).filter(index -> !index.mayWrap()));
    }

    Step recomputed(ThreadScope scope, Optional<SignedIndex> index) {
        boolean isReal = !isPointer() && isScalar() && !source.expressions().isInteger(specifiers);
        return new Step(
                isReal || mayTrap(scope) ? Kind.COSTLY_DECLARATION : Kind.DECLARATION,
                name(),
                index.map(signed -> "const int " + name() + " = " + signed.code() + "; ")
                        .orElseGet(this::asConstant));
    }

    Optional<SignedIndex> signedIndex(ThreadScope scope) {
        return !isPointer() && tokens().is(variable.initialiser().from(), "=")
                ? SignedIndex.of(source, specifiers, value(), scope)
                : Optional.empty();
    }

    /** Returns what follows its equals sign. */
    Range value() {
        return new Range(
                variable.initialiser().from() + 1, variable.initialiser().to());
    }

    String asConstant() {
        Range qualifiers = isPointer() ? new Range(lastStar(), variable.name()) : specifiers;
        String constant = (tokens().mentions(qualifiers, "const") ? "" : "const ") + name();
        return declaredAs(constant) + "static_assert(::std::is_scalar<decltype(" + name() + ")>::value); ";
    }

    String declared() {
        return declaredAs(name());
    }

    String declaredAs(String name) {
        return String.join(
                        " ",
                        tokens().code(specifiers),
                        tokens().code(variable.pointers()),
                        name,
                        tokens().code(variable.suffix()),
                        tokens().code(variable.initialiser()))
                + "; ";
    }

    private boolean isValue() {
        return variable.suffix().isEmpty() && !isReference() && !tokens().mentions(specifiers, "volatile");
    }

    private boolean isPointer() {
        return !variable.pointers().isEmpty();
    }

    private int lastStar() {
        return variable.pointers()
                .indexes()
                .filter(i -> tokens().is(i, "*"))
                .max()
                .orElse(variable.pointers().from());
    }

    private Tokens tokens() {
        return source.tokens();
    }
}
