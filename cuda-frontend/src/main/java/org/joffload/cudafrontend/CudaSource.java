package org.joffload.cudafrontend;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.joffload.CompileException;
import org.joffload.cudafrontend.preprocess.CompilerFacts;
import org.joffload.cudafrontend.preprocess.Preprocessed;
import org.joffload.cudafrontend.preprocess.Preprocessor;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;
import org.joffload.plugin.common.compile.Pipeline;
import org.joffload.spi.Image;
import org.joffload.spi.Source;

/**
 * Compiles a CUDA or HIP file as people have it, with its host code, for any back end: preprocess, keep what the kernels
 * need, add the headers that this needs, and hand it to the compiler.
 */
public final class CudaSource {
    private static final Set<String> DEFAULT_DEVICE = Set.of("-default-device", "--device-as-default-execution-space");
    private static final Pattern NAME_IN_ERROR = Pattern.compile("(?m)^.*error.*?[\"'‘](\\w+)[\"'’]");

    private final Source source;
    private final Toolchain toolchain;
    private final CompilerFacts facts;
    private final Predefined predefined;
    private final Preprocessed preprocessed;
    private final Tokens tokens;
    private final Declarations program;

    private CudaSource(Source source, Toolchain toolchain) {
        this.source = source;
        this.toolchain = toolchain;
        facts = new CompilerFacts(toolchain);
        predefined = new Predefined(source);
        String request = source.kernel().map(OneKernel::declarationOf).orElse("");
        preprocessed = Preprocessor.run(
                source,
                new Preprocessor.Setting(predefined.directives(toolchain.platform()), request, Libraries::isWellKnown),
                facts);
        tokens = new Tokens(preprocessed.text(), 0);
        program = new Declarations(tokens, !Collections.disjoint(source.options(), DEFAULT_DEVICE));
    }

    public static Image compile(Source source, Toolchain toolchain) {
        return new CudaSource(source, toolchain).compile();
    }

    /** Returns text that changes with any of JOffload's code that makes a back end's binaries of CUDA C++. */
    public static String identity(Class<?> backEnd) {
        return Pipeline.identity(backEnd) + " " + Pipeline.identityAlone(CudaSource.class);
    }

    /** Returns the options that are left for the compiler. */
    public static List<String> compilerOptions(Source source) {
        return source.options().stream()
                .filter(option -> !DEFAULT_DEVICE.contains(option))
                .toList();
    }

    /** Returns the headers of ours that a text leads to, by the names under which they are included. */
    public static Map<String, String> ownHeadersIn(String text) {
        return Libraries.ownHeadersIn(text);
    }

    /** Returns code for {@link CompilerFacts.Oracle}, which sees the macros that every source sees. */
    public static DeviceCode withBasics(String text) {
        return new DeviceCode(
                Libraries.basics() + text, Libraries.ownHeadersIn(Libraries.basics()), List.of(), List.of());
    }

    private Image compile() {
        Refusals refusals = new Refusals(program, toolchain.platform(), predefined.isHip());
        Selection selection = source.kernel().isPresent() && tokens.isBalanced()
                ? OneKernel.select(program, refusals, source.name())
                : WholeFile.select(program, refusals);
        List<Declared> kept = program.reachFrom(selection.roots());
        checkDoubts(kept);

        Map<Integer, String> additions = new HashMap<>(selection.additions());
        DeviceVariables found = new DeviceVariables(program, kept);
        int count = selection.kernels().size();
        List<DeviceCode.Variable> variables =
                source.kernel().isPresent() ? found.share(count, additions) : found.export(count);
        if (toolchain.platform() != Platform.CPU) {
            useOwnStandardLibrary(kept);
        }
        HostCode.removeAllBut(program, kept);
        String directives = Predefined.forHeaders(preprocessed.macros())
                + new Libraries(toolchain, namesOfLibraries(kept), preprocessed.leftOut(), predefined.isHip())
                        .directives();
        String body = tokens.rewrite(additions);

        Image image = build(more -> new DeviceCode(
                directives + more + body, Libraries.ownHeadersIn(directives), selection.kernels(), variables));
        return new Image(image.info().withAbsentKernels(selection.absent()), image.bytes());
    }

    /** Most other headers are for the host and would not even compile, so they are tried only if the code fails without. */
    private Image build(Function<String, DeviceCode> withDirectives) {
        try {
            return toolchain.build(withDirectives.apply(""));
        } catch (CompileException failure) {
            if (!failure.log().contains("error")) {
                throw failure;
            }
            List<Preprocessed.Include> others = preprocessed.leftOut().stream()
                    .filter(include -> !Libraries.isProvided(include.name()))
                    .toList();
            List<String> present = facts.present(
                    others.stream().map(Preprocessed.Include::name).toList());
            if (!present.isEmpty()) {
                try {
                    return toolchain.build(withDirectives.apply(
                            present.stream().map(Libraries::includeIfPresent).collect(joining())));
                } catch (CompileException second) {
                    failure.addSuppressed(second);
                }
            }
            throw explain(
                    failure,
                    others.stream()
                            .filter(include -> !present.contains(include.name()))
                            .toList());
        }
    }

    private CompileException explain(CompileException failure, List<Preprocessed.Include> missing) {
        StringBuilder log = new StringBuilder(failure.log().strip().replace("joffload_std", "std"));
        NAME_IN_ERROR
                .matcher(failure.log())
                .results()
                .map(error -> error.group(1))
                .distinct()
                .forEach(name -> program.hostDeclarationOf(name)
                        .ifPresent(declared -> log.append(
                                "\n" + tokens.placeOf(declared.range().from()) + ": note: " + name
                                        + " is host code, which is left out; mark it __device__ if kernels use it")));
        missing.forEach(include -> log.append("\n" + include.place() + ": note: " + include.name()
                + " was not found, and was left out; if kernels need it, add its folder with includePath"));
        CompileException explained =
                new CompileException(source.name() + " does not compile for " + toolchain.platform(), log.toString());
        explained.addSuppressed(failure);
        return explained;
    }

    private void checkDoubts(List<Declared> kept) {
        for (Preprocessed.Doubt doubt : preprocessed.doubts()) {
            boolean matters = kept.stream()
                    .anyMatch(each -> touches(doubt, each.range())
                            && each.members().stream().noneMatch(member -> touches(doubt, member.range())));
            if (matters && facts.present(List.of(doubt.header().name())).isEmpty()) {
                throw new CompileException(
                        source.name() + " needs " + doubt.header().name() + ", which was not found",
                        doubt.header().place() + ": error: it may define " + doubt.macro()
                                + ", on which device code depends; add its folder with includePath, or give header(\""
                                + doubt.header().name() + "\", \"\") if it does not");
            }
        }
    }

    private boolean touches(Preprocessed.Doubt doubt, Range code) {
        return doubt.from() < tokens.endOf(code.to() - 1) && doubt.to() > tokens.offsetOf(code.from());
    }

    /** The GPU compilers have fragments of std built in, which differ by version, so ours lives beside them. */
    private void useOwnStandardLibrary(List<Declared> kept) {
        kept.stream()
                .flatMapToInt(Declared::ownTokens)
                .filter(i -> tokens.is(i, "std")
                        && (tokens.is(i + 1, "::") || tokens.is(i - 1, "namespace"))
                        && !(tokens.is(i - 1, "::") && tokens.isName(i - 2)))
                .forEach(i -> tokens.replace(i, "joffload_std"));
    }

    private Set<String> namesOfLibraries(List<Declared> kept) {
        Set<String> names = kept.stream()
                .flatMapToInt(Declared::ownTokens)
                .filter(i -> !program.isLocal(i))
                .mapToObj(tokens::at)
                .filter(name -> !program.declares(name))
                .collect(toCollection(HashSet::new));
        if (kept.stream().anyMatch(each -> each.role() == Role.OPERATOR)) {
            names.add(Libraries.OWN_OPERATORS);
        }
        return names;
    }
}
