package org.joffload.plugin.host.lowering;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.joffload.plugin.host.lowering.Kernels.bodyOf;
import static org.joffload.plugin.host.lowering.Kernels.headOf;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.joffload.cudafrontend.DeviceCode;
import org.joffload.cudafrontend.tokens.Outline.Item;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;
import org.joffload.plugin.host.lowering.Rewriter.Effort;
import org.joffload.plugin.host.lowering.Rewriter.Rewritten;

/**
 * Turns preprocessed device code into C++ that exports an entry and a record for each kernel and global.
 *
 * <p>Their types are the compiler's business; see {@code records.h}.
 */
public final class Lowering {
    /** Added to a kernel's symbol, this names the int that holds its {@code __launch_bounds__}, if it has any. */
    public static final String BOUND_SUFFIX = "_bound";

    private static final String END_OF_PRELUDE = "joffload_end_of_prelude;";
    // GCC does not know this hint, and in a loop over threads it would only keep clang from vectorising.
    private static final Pattern UNROLL = Pattern.compile("(?m)^ *#pragma (no)?unroll\\b.*");
    private static final String LOOPS_FILE = "joffload-thread-loops-";

    /**
     * A kernel among the tokens.
     *
     * @param kernel what it is
     * @param pointer the declaration of the constant that points to it
     * @param definitions its definition, or for an instance each template and specialisation that the compiler may pick
     */
    private record Site(DeviceCode.Kernel kernel, Range pointer, List<Item> definitions) {}

    private final Map<Site, Effort> efforts = new HashMap<>();
    private final Tokens tokens;
    private final SourceFacts facts;
    private final Rewriter rewriter;
    private final List<Site> sites;
    private final List<DeviceCode.Variable> variables;

    public Lowering(String preprocessed, DeviceCode code) {
        String source = UNROLL.matcher(preprocessed).replaceAll("");
        int prelude = source.indexOf(END_OF_PRELUDE);
        int start = prelude < 0 ? 0 : prelude + END_OF_PRELUDE.length();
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
                + variables.stream().map(Lowering::entryOf).collect(joining());
    }

    /**
     * Rewrites less in the kernels that a compiler's log complains of, or in all if it names none.
     *
     * @return whether {@link #withThreadLoops} now gives other code
     */
    public boolean retreat(String log) {
        List<Site> named =
                sites.stream().filter(site -> log.contains(loopsFile(site))).toList();
        String before = withThreadLoops();
        while (withThreadLoops().equals(before)) {
            List<Site> left = named.stream().anyMatch(this::isRewritten) ? named : sites;
            if (left.stream().noneMatch(this::isRewritten)) {
                return false;
            }
            left.forEach(site -> efforts.put(site, effortFor(site).less()));
        }
        return true;
    }

    private boolean isRewritten(Site site) {
        return effortFor(site) != Effort.NONE;
    }

    private Effort effortFor(Site site) {
        return efforts.getOrDefault(site, Effort.FULL);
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
                found.add(new Site(kernel, item.range(), own));
            }
        }
        return found;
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
        boolean hasBarriers = facts.barriers().isNamedIn(site.pointer())
                || site.definitions().stream().anyMatch(each -> facts.barriers().mayBeHiddenFrom(each.range()));
        String general = hasBarriers ? "::joffload::runBlockOnFibres" : "::joffload::runBlockByThread";
        String fast = hasBarriers ? general : "::joffload::runPlainBlock<" + pointer + ">";
        StringBuilder code = new StringBuilder();

        // Defined outside its namespace, a kernel sees names that code added after it does not.
        boolean canRewrite = site.definitions().size() == 1
                && !tokens.mentions(
                        site.definitions().getFirst().function().orElseThrow().name(), "::")
                && !facts.barriers().isNamedIn(site.pointer());
        Optional<Rewritten> rewritten =
                canRewrite ? rewriter.rewrite(site.definitions().getFirst(), effortFor(site)) : Optional.empty();
        if (rewritten.isPresent()) {
            addBlockFunction(site, rewritten.get().body(), code, additions);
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
    private void addBlockFunction(Site site, String body, StringBuilder entry, Map<Integer, String> additions) {
        Item definition = site.definitions().getFirst();
        Range parameters = Kernels.parametersOf(definition);
        int first = definition.range().from();
        int last = definition.range().to() - 1;
        Range head =
                new Range(first, site.kernel().instance().isPresent() ? tokens.afterAngles(first + 1, last) : first);
        String name = "joffload_block_" + site.kernel().number();
        String marker = "\n# 1 \"" + loopsFile(site) + "\"\n";
        additions.merge(
                last,
                marker + tokens.code(head) + " static inline void " + name + "(" + tokens.code(parameters) + ") " + body
                        + tokens.lineMarker(last),
                String::concat);
        String arguments = inBytes(
                site.kernel().instance().map(DeviceCode.Instance::arguments).orElse(""));
        entry.append(marker + "static constexpr decltype(" + site.kernel().pointer() + ") joffload_loops_"
                + site.kernel().number() + " = &" + name + arguments + ";"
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

    private static String loopsFile(Site site) {
        return LOOPS_FILE + site.kernel().number() + ".cpp";
    }

    private static String exported(String declaration) {
        return " extern \"C\" __attribute__((used, visibility(\"default\"))) " + declaration;
    }
}
