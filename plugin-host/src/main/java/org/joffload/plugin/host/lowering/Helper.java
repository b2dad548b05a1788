package org.joffload.plugin.host.lowering;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.joffload.cudafrontend.tokens.Declaration;
import org.joffload.cudafrontend.tokens.Outline.Item;
import org.joffload.cudafrontend.tokens.Outline.Signature;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** A device function, as statements that can stand in for one call of it. Its variables get names of their own. */
final class Helper {
    private static final Set<String> NOT_OF_THE_RESULT = Set.of("__device__", "static", "inline", "const");
    private static final Set<String> TIED_TO_THE_FUNCTION =
            Set.of("goto", "using", "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__", "thread_local", "volatile");
    private static final String PLAIN_TYPE_WORD = "(float|double|u?int)[234]|\\*|const|void|__restrict(__)?";

    private static final String NOT_PLAIN = "no number, vector or pointer";

    private static final String NESTED_RETURN = "a return is part of a larger statement";

    private final KernelSource source;
    private final Tokens tokens;
    private final int start;
    private final Range body;
    private final List<Statement> statements;
    private final List<Local> parameters;
    private final String resultType;
    private final String prefix;
    private final Map<String, String> newNames = new HashMap<>();

    /** The prefix must be that of no other call. */
    Helper(KernelSource source, Item definition, String prefix) {
        this.source = source;
        this.tokens = source.tokens();
        this.prefix = prefix;
        Signature function = definition.function().orElseThrow();
        body = function.body().orElseThrow();
        start = definition.range().from();
        Unsupported.unless(!tokens.is(start, "template"), start, "it is a template");
        Unsupported.ifMentioned(tokens, definition.range(), TIED_TO_THE_FUNCTION, "ties it to its place");
        Unsupported.unless(function.parameters().to() + 2 == body.from(), start, "something follows its parameters");
        body.indexes()
                .filter(i -> tokens.is(i, "static"))
                .forEach(i -> Unsupported.unless(isBesideShared(i), i, "it has a static variable"));
        statements = Statement.parseAll(tokens, body);
        parameters = Local.parametersOf(source, function.parameters());
        List<String> result =
                wordsOf(new Range(definition.range().from(), function.name().from()));
        resultType = result.stream()
                .filter(word -> !NOT_OF_THE_RESULT.contains(word) || (word.equals("const") && result.contains("*")))
                .collect(joining(" "));
        Unsupported.unless(isPlainType(List.of(resultType.split(" ", -1))), start, "its result is " + NOT_PLAIN);
        namesDeclaredIn(source, parameters, statements).forEach(name -> newNames.put(name, prefix + name));
    }

    /** Refuses a function that may declare a name in any other way than the plain ones. */
    static Set<String> namesDeclaredIn(KernelSource source, List<Local> parameters, List<Statement> statements) {
        Tokens tokens = source.tokens();
        List<Local> locals = new ArrayList<>(parameters);
        for (Statement statement :
                statements.stream().flatMap(Statement::flattened).toList()) {
            Range code = switch (statement) {
                case Statement.Simple simple -> simple.withoutSemicolon();
                case Statement.For _ -> LoopParts.of(tokens, statement).start();
                case Statement.If branch -> branch.condition();
                case Statement.While loop -> loop.condition();
                default -> new Range(0, 0);
            };
            boolean isCondition = statement instanceof Statement.If || statement instanceof Statement.While;
            if (Declaration.startsAt(tokens, code) && (!isCondition || tokens.mentionsAny(code, Set.of("=", "{")))) {
                Unsupported.unless(
                        !isCondition && Declaration.parse(tokens, code).isPresent(),
                        code.from(),
                        "a declaration has no plain form");
                Local.declaredBy(source, code).forEach(locals::add);
            }
        }
        locals.forEach(local -> Unsupported.ifMentioned(tokens, local.specifiers(), Set.of("{"), "defines a type"));
        return locals.stream().map(Local::name).collect(toSet());
    }

    /** Returns the names that it takes from outside, which the caller must not have hidden. */
    Set<String> outerNames() {
        Stream<String> inTypes = parameters.stream().flatMap(parameter -> wordsOf(parameter.specifiers()).stream());
        Stream<String> inBody = body.indexes()
                .filter(i -> tokens.isName(i) && !tokens.isMember(i) && !newNames.containsKey(tokens.at(i)))
                .mapToObj(tokens::at);
        return Stream.concat(inTypes, inBody).collect(toSet());
    }

    /** Returns whether it may change what its caller can read. Other functions that it calls may. */
    boolean mayWriteOutside() {
        OuterNames outer = source.facts().names();
        boolean isGivenAWay = parameters.stream()
                .anyMatch(parameter -> !tokens.mentions(parameter.specifiers(), "const")
                        && !(parameter.variable().pointers().isEmpty()
                                && parameter.variable().suffix().isEmpty()));
        return isGivenAWay
                || outerNames().stream()
                        .anyMatch(name ->
                                outer.mayChange(name) || outer.isFunction(name) || name.equals("__syncthreads"));
    }

    /** Returns what stands for the call's value, after {@link #statementsFor}. */
    String result() {
        return resultType.equals("void") ? "" : prefix + "0";
    }

    String statementsFor(List<Range> arguments) {
        Unsupported.unless(arguments.size() == parameters.size(), start, "the call leaves arguments out");
        StringBuilder passing = new StringBuilder();
        for (int i = 0; i < arguments.size(); i++) {
            passing.append(pass(parameters.get(i), arguments.get(i)));
        }
        boolean isVoid = resultType.equals("void");
        boolean endsInReturn =
                !statements.isEmpty() && tokens.is(statements.getLast().range().from(), "return");
        Unsupported.unless(isVoid || endsInReturn, start, "it does not end with a return");
        if (!isVoid && statements.size() == 1) {
            return passing + resultType + " " + result() + " = " + renamed(new Range(body.from() + 1, body.to()));
        }
        List<Statement> others = statements.subList(0, statements.size() - (endsInReturn ? 1 : 0));
        String code = others.stream().map(each -> withoutReturns(each, false)).collect(joining(" "))
                + (endsInReturn ? setResult(statements.getLast()) : "");
        boolean returnsEarly = others.stream().anyMatch(each -> tokens.mentions(each.range(), "return"));
        return (isVoid ? "" : resultType + " " + result() + "; ") + "{ " + passing
                + (returnsEarly ? "int " + prefix + "1 = 0; do { " + code + " } while (0);" : code) + " }";
    }

    private String pass(Local parameter, Range argument) {
        Range pointers = parameter.variable().pointers();
        Range suffix = parameter.variable().suffix();
        if (parameter.isReference()) {
            // Only a variable of the very type can bind to it, and that variable can stand in its place.
            Unsupported.unless(
                    tokens.code(pointers).equals("&")
                            && !tokens.mentions(parameter.specifiers(), "const")
                            && isPlainType(wordsOf(parameter.specifiers()))
                            && argument.to() == argument.from() + 1
                            && namesDeclaredIn(source, List.of(), statements).stream()
                                    .noneMatch(parameter.name()::equals)
                            && !outerNames().contains(tokens.code(argument)),
                    parameter.variable().name(),
                    parameter.name() + " is a reference to more than a plain variable");
            newNames.put(parameter.name(), tokens.code(argument));
            return "";
        }
        boolean isArray = tokens.is(suffix.from(), "[") && tokens.after(suffix.from()) == suffix.to();
        Unsupported.unless(
                isArray || (suffix.isEmpty() && (!pointers.isEmpty() || isPlainType(wordsOf(parameter.specifiers())))),
                parameter.variable().name(),
                parameter.name() + " is " + NOT_PLAIN);
        // A temporary lives to the end of the call, but not to the end of the statements that stand in for it.
        boolean mayPointToTemporary = (isArray || !pointers.isEmpty())
                && argument.indexes().anyMatch(i -> tokens.is(i, "{") || Operands.opensCall(tokens, i));
        Unsupported.unless(!mayPointToTemporary, argument.from(), parameter.name() + " may point to a temporary");
        return tokens.code(parameter.specifiers()) + " " + tokens.code(pointers).replaceAll("__restrict\\w*", "")
                + (isArray ? " * " : " ") + prefix + parameter.name() + " = " + tokens.code(argument) + "; ";
    }

    /** A {@code return} becomes a {@code break} of each loop around it, and of one around the whole function. */
    private String withoutReturns(Statement statement, boolean isInLoop) {
        if (!tokens.mentions(statement.range(), "return")) {
            return renamed(statement.range());
        }
        if (statement.parts().isEmpty()) {
            return "{ " + setResult(statement) + (isInLoop ? prefix + "1 = 1; " : "") + "break; }";
        }
        String code = statement.rewrite(this::renamed, part -> withoutReturns(part, isInLoop || statement.isLoop()));
        Unsupported.unless(
                !List.of(code.split(" ", -1)).contains("return"),
                statement.range().from(),
                NESTED_RETURN);
        return statement.isLoop() ? "{ " + code + " if (" + prefix + "1) break; }" : code;
    }

    private String setResult(Statement returning) {
        Range range = returning.range();
        Range value = new Range(range.from() + 1, range.to() - 1);
        Unsupported.unless(
                tokens.is(range.from(), "return") && tokens.find(value, ",") == value.to(),
                range.from(),
                NESTED_RETURN);
        return (resultType.equals("void") ? "" : result() + " = ") + renamed(value) + "; ";
    }

    private String renamed(Range code) {
        return code.indexes()
                .mapToObj(i -> tokens.isMember(i) ? tokens.at(i) : newNames.getOrDefault(tokens.at(i), tokens.at(i)))
                .collect(joining(" "));
    }

    private boolean isPlainType(List<String> words) {
        return words.stream()
                .allMatch(word -> (word.matches(PLAIN_TYPE_WORD)
                                && !source.facts().names().isOtherType(word))
                        || (source.facts().names().isNumberType(word) && !word.equals("auto")));
    }

    private boolean isBesideShared(int keyword) {
        return tokens.is(keyword + 1, "__shared__") || tokens.is(keyword - 1, "__shared__");
    }

    private List<String> wordsOf(Range code) {
        return code.indexes().mapToObj(tokens::at).toList();
    }
}
