package org.joffload.plugin.host.lowering;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.plugin.host.lowering.ThreadScope.Step;

/**
 * A kernel's parameters, in the function that runs its block. The threads share those that none of them changes, as
 * constants, and each has its own copy of the others.
 */
final class Parameters {
    private final KernelSource source;
    private final Range body;
    private final List<String> names;
    private final List<String> modified;

    Parameters(KernelSource source, Range parameters, Range body) {
        this.source = source;
        this.body = body;
        List<Local> locals = Local.parametersOf(source, parameters);
        names = locals.stream().map(Local::name).toList();
        modified = locals.stream().filter(this::mayChange).map(Local::name).toList();
    }

    private boolean mayChange(Local parameter) {
        Uses uses = source.uses();
        if (uses.mayModify(parameter.name(), body)) {
            return true;
        }
        List<Assumption.Use> open = uses.of(parameter.name(), body)
                .mapToObj(uses::wholeUse)
                .filter(use -> source.facts().overloads().mayTellConst(source.tokens(), use))
                .map(use -> new Assumption.Use(Assumption.Kind.NO_OBJECT, use))
                .toList();
        return !open.isEmpty() && !parameter.isScalar() && !source.assumptions().assumeAll(open);
    }

    /** Returns the head of a lambda in which they have their new form. What a lambda captures by value is const. */
    String lambdaHead() {
        String types = modified.stream()
                .map(name -> "using joffload_type_" + name + " = ::joffload::OwnCopy<decltype(" + name + ")>; ")
                .collect(joining());
        String captures = names.stream()
                .map(name -> modified.contains(name) ? "joffload_given_" + name + " = " + name : name)
                .collect(joining(", "));
        return types + "[" + captures + "]()" + ThreadScope.INLINE;
    }

    /** Makes them known in the lambda's scope, and returns the code for the block that this takes. */
    String declareIn(ThreadScope scope) {
        names.forEach(
                name -> scope.variables().put(name, modified.contains(name) ? Variance.UNKNOWN : Variance.UNIFORM));
        return modified.stream().map(name -> giveEachThreadItsOwn(name, scope)).collect(joining());
    }

    private String giveEachThreadItsOwn(String name, ThreadScope scope) {
        String type = "joffload_type_" + name;
        String given = "joffload_given_" + name;
        if (!source.facts().barriers().isNamedIn(body)) {
            scope.add(new Step(ThreadScope.Kind.LOOP_LOCAL_VARIABLE, name, type + " " + name + " = " + given + ";"));
            return "";
        }
        String kept = "joffload_kept_" + name;
        scope.addDeclaration(name, "auto& " + name + " = " + kept + "[" + ThreadScope.THREAD + "];");
        return "static thread_local ::joffload::PerThread<" + type + "> " + kept + "; "
                + new ThreadScope().loop(kept + ".put(" + ThreadScope.THREAD + ", " + given + ");");
    }
}
