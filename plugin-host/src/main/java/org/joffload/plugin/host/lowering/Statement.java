package org.joffload.plugin.host.lowering;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** A statement, parsed as far as barriers and guards need. */
sealed interface Statement {
    String NOT_UNDERSTOOD = "a statement is not understood";

    Range range();

    /** Ends in a semicolon, which the range includes. */
    record Simple(Range range) implements Statement {
        Range withoutSemicolon() {
            return new Range(range.from(), range.to() - 1);
        }
    }

    record Block(Range range, List<Statement> statements) implements Statement {}

    record If(Range range, Range condition, Statement then, Optional<Statement> otherwise) implements Statement {}

    record For(Range range, Range header, Statement body) implements Statement {}

    record While(Range range, Range condition, Statement body) implements Statement {}

    record Do(Range range, Statement body, Range condition) implements Statement {}

    /** A switch or an {@code if constexpr}, which is never looked into. */
    record Opaque(Range range) implements Statement {}

    /** Returns the statements of a block, or else this one. */
    default List<Statement> unwrapped() {
        return this instanceof Block block ? block.statements() : List.of(this);
    }

    /** Returns the statements directly inside this one. */
    default List<Statement> parts() {
        return switch (this) {
            case Block block -> block.statements();
            case If branch ->
                Stream.concat(Stream.of(branch.then()), branch.otherwise().stream())
                        .toList();
            case For loop -> List.of(loop.body());
            case While loop -> List.of(loop.body());
            case Do loop -> List.of(loop.body());
            case Simple _, Opaque _ -> List.of();
        };
    }

    /** Returns this statement and all within it, in the order of the source. */
    default Stream<Statement> flattened() {
        return Stream.concat(Stream.of(this), parts().stream().flatMap(Statement::flattened));
    }

    /** Returns its code, given that of the statements directly inside it and that of the tokens around those. */
    default String rewrite(Function<Range, String> around, Function<Statement, String> inside) {
        StringJoiner code = new StringJoiner(" ");
        int copied = range().from();
        for (Statement part : parts()) {
            code.add(around.apply(new Range(copied, part.range().from()))).add(inside.apply(part));
            copied = part.range().to();
        }
        return code.add(around.apply(new Range(copied, range().to()))).toString();
    }

    default boolean isLoop() {
        return this instanceof For || this instanceof While || this instanceof Do;
    }

    default boolean hasLoop() {
        return flattened().anyMatch(Statement::isLoop);
    }

    /** Returns whether a {@code break}, {@code continue} or {@code return} may lead out of this statement. */
    default boolean mayLeaveBy(Tokens tokens, String keyword) {
        if (keyword.equals("return")) {
            return tokens.mentions(range(), keyword);
        }
        return switch (this) {
            case Simple _ -> tokens.is(range().from(), keyword);
            case Opaque _ ->
                tokens.mentions(range(), keyword) && !(keyword.equals("break") && tokens.is(range().from(), "switch"));
            default -> !isLoop() && parts().stream().anyMatch(part -> part.mayLeaveBy(tokens, keyword));
        };
    }

    static List<Statement> parseAll(Tokens tokens, Range range) {
        List<Statement> statements = new ArrayList<>();
        for (int i = range.from();
                i < range.to();
                i = statements.getLast().range().to()) {
            statements.add(parse(tokens, i, range.to()));
        }
        return statements;
    }

    private static Statement parse(Tokens tokens, int start, int limit) {
        Unsupported.unless(start < limit, limit - 1, NOT_UNDERSTOOD);
        return switch (tokens.at(start)) {
            case "{" -> new Block(new Range(start, tokens.after(start)), parseAll(tokens, tokens.inside(start)));
            case "if" -> parseIf(tokens, start, limit);
            case "for" -> {
                Statement body = parse(tokens, tokens.after(start + 1), limit);
                yield new For(new Range(start, body.range().to()), tokens.inside(start + 1), body);
            }
            case "while" -> {
                Statement body = parse(tokens, tokens.after(start + 1), limit);
                yield new While(new Range(start, body.range().to()), tokens.inside(start + 1), body);
            }
            case "switch" -> {
                int brace = tokens.after(start + 1);
                Unsupported.unless(tokens.is(brace, "{"), start, "a switch has no braces");
                yield new Opaque(new Range(start, tokens.after(brace)));
            }
            case "do" -> {
                Statement body = parse(tokens, start + 1, limit);
                int end = body.range().to();
                yield new Do(new Range(start, afterSemicolon(tokens, end, limit)), body, tokens.inside(end + 1));
            }
            default -> {
                // A label, or an attribute, would hide what kind of statement follows.
                Unsupported.unless(
                        !tokens.is(start + 1, ":") && !tokens.is(start, "["),
                        start,
                        "a statement has a label or an attribute");
                yield new Simple(new Range(start, afterSemicolon(tokens, start, limit)));
            }
        };
    }

    private static Statement parseIf(Tokens tokens, int start, int limit) {
        boolean isConstexpr = tokens.is(start + 1, "constexpr");
        int parenthesis = start + (isConstexpr ? 2 : 1);
        Statement then = parse(tokens, tokens.after(parenthesis), limit);
        Optional<Statement> otherwise = tokens.is(then.range().to(), "else")
                ? Optional.of(parse(tokens, then.range().to() + 1, limit))
                : Optional.empty();
        Range range = new Range(start, otherwise.orElse(then).range().to());
        return isConstexpr ? new Opaque(range) : new If(range, tokens.inside(parenthesis), then, otherwise);
    }

    private static int afterSemicolon(Tokens tokens, int start, int limit) {
        int semicolon = tokens.find(new Range(start, limit), ";");
        Unsupported.unless(semicolon < limit, limit - 1, NOT_UNDERSTOOD);
        return semicolon + 1;
    }
}
