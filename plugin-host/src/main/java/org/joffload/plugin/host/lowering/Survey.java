package org.joffload.plugin.host.lowering;

import java.util.List;
import java.util.function.BiConsumer;
import org.joffload.cudafrontend.tokens.Range;

/**
 * Visits the code of some statements with an estimate of what its variables depend on. It is good enough to choose what
 * is faster, and never decides what is correct.
 *
 * @param visitor takes each simple statement, condition and loop header, with its scope
 */
record Survey(KernelSource source, BiConsumer<Range, ThreadScope> visitor) {
    Survey {
        source = source.forGuesses();
    }

    void visit(List<Statement> statements, ThreadScope outer) {
        ThreadScope scope = outer.nested();
        statements.forEach(statement -> visit(statement, scope));
    }

    private void visit(Statement statement, ThreadScope scope) {
        switch (statement) {
            case Statement.Simple simple -> {
                visitor.accept(simple.range(), scope);
                Local.declaredBy(source, simple.withoutSemicolon())
                        .forEach(local ->
                                local.noteIn(scope, local.isShared() ? Variance.UNIFORM : local.variance(scope)));
            }
            case Statement.For loop -> {
                ThreadScope inLoop = scope.nested();
                Local.declaredBy(
                                source,
                                source.tokens().split(loop.header(), ";").getFirst())
                        .forEach(counter -> counter.noteIn(inLoop, counter.initialVariance(inLoop)));
                visitor.accept(loop.header(), inLoop);
                visit(loop.parts(), inLoop);
                return;
            }
            case Statement.If branch -> visitor.accept(branch.condition(), scope);
            case Statement.While loop -> visitor.accept(loop.condition(), scope);
            case Statement.Do loop -> visitor.accept(loop.condition(), scope);
            case Statement.Opaque opaque -> visitor.accept(opaque.range(), scope);
            case Statement.Block _ -> {}
        }
        visit(statement.parts(), scope);
    }
}
