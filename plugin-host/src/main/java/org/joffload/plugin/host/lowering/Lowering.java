package org.joffload.plugin.host.lowering;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.joffload.plugin.host.lowering.Kernels.bodyOf;
import static org.joffload.plugin.host.lowering.Kernels.headOf;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joffload.cudafrontend.DeviceCode;
import org.joffload.cudafrontend.tokens.Outline.Item;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;
import org.joffload.plugin.host.lowering.Rewriter.Rewritten;
import org.joffload.plugin.host.text.HostText;

/**
 * Turns preprocessed device code into C++ that exports an entry and a record for each kernel and global.
 *
 * <p>Their types are the compiler's business; see {@code records.h}.
 */
public final class Lowering {
    /** Added to a kernel's symbol, this names the int that holds its {@code __launch_bounds__}, if it has any. */
    public static final String BOUND_SUFFIX = "_bound";

    /** The symbol of a text that has a line for each kernel, or part of one, that runs on fibres or scalar. */
    public static final String REMARKS = "joffload_remarks";

    // GCC does not know this hint, and in a loop over threads it would only keep clang from vectorising.
    private static final Pattern UNROLL = Pattern.compile("(?m)^ *#pragma (no)?unroll\\b.*");

    /**
     * A kernel among the tokens.
     *
     * @param kernel what it is
     * @param pointer the declaration of the constant that points to it
     * @param definitions its definition, or for an instance each template and specialisation that the compiler may pick
     * @param hasBarriers whether it needs fibres to run as it was written
     * @param plan how it is rewritten
     */
    private record Site(
            DeviceCode.Kernel kernel, Range pointer, List<Item> definitions, boolean hasBarriers, KernelPlan plan) {}

    private final Tokens tokens;
    private final SourceFacts facts;
    private final Rewriter rewriter;
    private final List<Site> sites;
    private final List<DeviceCode.Variable> variables;
    private final boolean isFromJava;

    public Lowering(String preprocessed, DeviceCode code, boolean isFromJava) {
        this.isFromJava = isFromJava;
        String source = UNROLL.matcher(preprocessed).replaceAll("");
        int start = HostText.endOfPrelude(source);
        Kernels written = Kernels.read(source, start);
        tokens = written.tokens();
        facts = written.facts();
        rewriter = new Rewriter(written, source, start);
        sites = findSites(written.items(), written.definitions(), code.kernels());
        variables = code.variables();
    }

    /** Returns the symbol of a kernel's entry function, or of the pointer to a global. */
    public static String symbolOf(int number) {
        return "joffload_export_" + number;
    }

    /** Returns the source with kernels rewritten as thread loops where that can be done. */
    public String withThreadLoops() {
        Map<Integer, String> additions = new HashMap<>();
        sites.forEach(site -> addEntry(site, additions));
        return tokens.rewrite(additions)
                + variables.stream().map(Lowering::entryOf).collect(joining())
                + remarks();
    }

    /**
     * Rewrites less in the kernels that a compiler's log complains of, or in all if it names none.
     *
     * @return whether {@link #withThreadLoops} now gives other code
     */
    public boolean retreat(String log) {
        List<KernelPlan> rewritten = sites.stream()
                .map(Site::plan)
                .filter(plan -> plan.rewritten().isPresent())
                .toList();
        List<KernelPlan> named =
                rewritten.stream().filter(plan -> plan.isNamedIn(log)).toList();
        (named.isEmpty() ? rewritten : named).forEach(plan -> plan.retreat(log));
        return !rewritten.isEmpty();
    }

    /** Returns the user's code alone, so that its errors are not mixed with ones that follow from them. */
    public String withoutEntries() {
        return tokens.rewrite(Map.of());
    }

    private List<Site> findSites(List<Item> items, List<Item> definitions, List<DeviceCode.Kernel> kernels) {
        Map<String, DeviceCode.Kernel> byPointer =
                kernels.stream().collect(toMap(DeviceCode.Kernel::pointer, kernel -> kernel));
        List<Site> found = new ArrayList<>();
        for (Item item : items) {
            DeviceCode.Kernel kernel = byPointer.get(tokens.at(tokens.find(item.range(), "=") - 1));
            if (kernel != null) {
                List<Item> own = kernel.instance()
                        .map(instance -> definitions.stream()
                                .filter(each -> isTemplateNamed(each, instance.template()))
                                .toList())
                        .orElseGet(() -> definitions.reversed().stream()
                                .filter(each ->
                                        each.range().to() <= item.range().from())
                                .limit(1)
                                .toList());
                found.add(plan(kernel, item.range(), own, items));
            }
        }
        return found;
    }

    private Site plan(DeviceCode.Kernel kernel, Range pointer, List<Item> definitions, List<Item> items) {
        Set<String> given = new HashSet<>(wordsOf(pointer));
        // An instance may be chosen by the types of its parameters, which an alias before the pointer has.
        Set<String> signatures = given.stream()
                .filter(word -> word.startsWith("joffload_signature_"))
                .collect(toSet());
        items.stream()
                .filter(item -> !signatures.isEmpty() && tokens.mentionsAny(item.range(), signatures))
                .forEach(item -> given.addAll(wordsOf(item.range())));
        for (Item definition : definitions) {
            given.addAll(wordsOf(Kernels.templateHeadOf(tokens, definition)));
            given.addAll(wordsOf(Kernels.parametersOf(definition)));
        }
        boolean hasBarriers = facts.barriers().mayBeHiddenFrom(given)
                || definitions.stream().anyMatch(each -> facts.barriers().isNamedIn(each.range()));
        Optional<Item> sole = definitions.stream().findFirst().filter(_ -> definitions.size() == 1);
        String place = tokens.placeOf(
                definitions.isEmpty()
                        ? pointer.from()
                        : definitions.getFirst().range().from());
        return new Site(
                kernel,
                pointer,
                definitions,
                hasBarriers,
                new KernelPlan(rewriter, kernel.number(), sole, given, place));
    }

    private List<String> wordsOf(Range code) {
        return code.indexes().filter(tokens::isName).mapToObj(tokens::at).toList();
    }

    private String remarks() {
        String text = sites.stream()
                .flatMap(this::remarksOn)
                .map(line -> " \"" + line.replaceAll("[\\\\\"]", "\\\\$0").replaceAll("\\p{Cntrl}", " ") + "\\n\"")
                .collect(joining());
        return exported("const char " + REMARKS + "[] = \"\"" + text + ";");
    }

    private Stream<String> remarksOn(Site site) {
        // Java kernels come with loops of their own, and so with nothing to vectorise across threads.
        if (isFromJava) {
            return Stream.empty();
        }
        String kernel = "kernel " + inBytes(site.kernel().name());
        Optional<Rewritten> rewritten = site.plan().rewritten();
        String asWritten = site.hasBarriers() ? " runs on fibres: " : " runs as it was written: ";
        String way = rewritten.isPresent() ? " runs in plain thread loops: " : asWritten;
        return Stream.concat(
                site.plan().obstacle().stream().map(reason -> kernel + way + reason),
                rewritten.stream()
                        .flatMap(each -> each.slowParts().stream())
                        .map(reason -> kernel + " runs partly scalar: " + reason));
    }

    private boolean isTemplateNamed(Item definition, String name) {
        return tokens.is(definition.range().from(), "template") && tokens.mentions(headOf(definition), inBytes(name));
    }

    private static String entryOf(DeviceCode.Variable global) {
        String name = "::" + inBytes(global.identifier());
        int number = global.number();
        return exported("const volatile void* const " + symbolOf(number) + " = __builtin_addressof(" + name + ");")
                + exported("constexpr auto joffload_record_" + number + " = ::joffload::describeGlobal<decltype(" + name
                        + ")>(" + number + ");");
    }

    private void addEntry(Site site, Map<Integer, String> additions) {
        int number = site.kernel().number();
        String pointer = site.kernel().pointer();
        String general = site.hasBarriers() ? "::joffload::runBlockOnFibres" : "::joffload::runBlockByThread";
        String fast = site.hasBarriers() ? general : "::joffload::runPlainBlock<" + pointer + ">";
        StringBuilder code = new StringBuilder();

        Optional<Rewritten> rewritten = site.plan().rewritten();
        if (rewritten.isPresent()) {
            addBlockFunction(site, rewritten.get(), code, additions);
            fast = "::joffload::runRewrittenBlock<joffload_loops_" + number + ">";
        }
        if (site.definitions().stream().anyMatch(each -> boundOf(each).isPresent())) {
            site.definitions().forEach(each -> additions.put(bodyOf(each).from() - 1, answerWithBound(each)));
            code.append(exported("const int " + symbolOf(number) + BOUND_SUFFIX + " = ::joffload::askLaunchBound<"
                    + pointer + ">();"));
        }
        code.append(exported("void " + symbolOf(number)
                + "(::joffload::Launch* joffload_launch, ::joffload::Worker* joffload_worker) {"
                + " ::joffload::runKernel(joffload_launch, joffload_worker, ::joffload::runThread<" + pointer + ">, "
                + fast + ", " + general + ", "
                + rewritten.filter(Rewritten::mergesBlocks).isPresent() + "); }"));
        code.append(exported("constexpr auto joffload_record_" + number + " = ::joffload::describeKernel(" + number
                + ", " + pointer + ");"));
        additions.put(site.pointer().to() - 1, code.toString());
    }

    /** It has the kernel's own template head and parameters, and stands right after it, where names mean the same. */
    private void addBlockFunction(Site site, Rewritten rewritten, StringBuilder entry, Map<Integer, String> additions) {
        Item definition = site.definitions().getFirst();
        int number = site.kernel().number();
        int last = definition.range().to() - 1;
        String marker = Assumptions.marker(KernelPlan.fileOf(number));
        String head =
                (site.kernel().instance().isPresent() ? tokens.code(Kernels.templateHeadOf(tokens, definition)) : "")
                        + " static inline void ";
        String block = head + "joffload_block_" + number + "(" + tokens.code(Kernels.parametersOf(definition))
                + ") { enum { joffload_number = " + number + " }; " + rewritten.statements() + " }";
        String checked = head + "joffload_checked_" + number + rewritten.checkedCopy();
        additions.merge(last, marker + checked + "\n" + block + tokens.lineMarker(last), String::concat);

        String arguments = inBytes(
                site.kernel().instance().map(DeviceCode.Instance::arguments).orElse(""));
        String constant = " static constexpr decltype(" + site.kernel().pointer() + ") ";
        entry.append(marker
                + constant + "joffload_checks_" + number + " = &joffload_checked_" + number + arguments + ";"
                + constant + "joffload_loops_" + number + " = &joffload_block_" + number + arguments + ";"
                + tokens.lineMarker(site.pointer().to() - 1));
    }

    private Optional<String> boundOf(Item definition) {
        int keyword = tokens.find(headOf(definition), "__launch_bounds__");
        return tokens.is(keyword, "__launch_bounds__")
                ? Optional.of(tokens.spelling(
                        tokens.splitParameters(tokens.inside(keyword + 1)).getFirst()))
                : Optional.empty();
    }

    private String answerWithBound(Item definition) {
        return " if (::joffload::launchBoundQuestion) { *::joffload::launchBoundQuestion = "
                + boundOf(definition).orElse("::joffload::kMaxBlockThreads") + "; return; }";
    }

    /** The source is held a byte to a character. */
    private static String inBytes(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    private static String exported(String declaration) {
        return " extern \"C\" __attribute__((used, visibility(\"default\"))) " + declaration;
    }
}
