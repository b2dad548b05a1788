package org.joffload.plugin.host.lowering;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** A part of the code that each thread runs between two barriers. */
sealed interface Piece {
    /** Returns the tokens that it comes from. */
    Range range();

    String code();

    /** A statement as the user wrote it. */
    record Written(Statement statement, Range range, String code) implements Piece {}

    /** One variable of a declaration. */
    record Declared(Local local, Range range, String code) implements Piece {}

    /** A variable that lives past a barrier. The code starts it, and {@code lookUp} finds it again. */
    record Kept(String name, String lookUp, Range range, String code) implements Piece {}

    static Piece of(Tokens tokens, Statement statement) {
        return new Written(statement, statement.range(), tokens.code(statement.range()));
    }

    static List<Piece> inside(Tokens tokens, Statement statement) {
        return statement.unwrapped().stream().map(each -> of(tokens, each)).toList();
    }

    static Stream<Statement> statementsIn(List<Piece> pieces) {
        return pieces.stream()
                .flatMap(piece -> piece instanceof Written written ? Stream.of(written.statement()) : Stream.empty());
    }

    static Range rangeOf(List<Piece> pieces) {
        return new Range(
                pieces.getFirst().range().from(), pieces.getLast().range().to());
    }

    static String codeOf(List<Piece> pieces) {
        return pieces.stream().map(Piece::code).collect(joining(" "));
    }
}
