package org.joffload.plugin.host.lowering;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joffload.plugin.host.lowering.Outline.Item;
import org.joffload.plugin.host.lowering.Outline.Signature;

/**
 * Turns preprocessed CUDA C++ into C++ that exports an entry and a record for each kernel and global.
 *
 * <p>Only their names are taken from the tokens. Their types are the compiler's business; see {@code records.h}.
 */
public final class Lowering {
    private static final String END_OF_PRELUDE = "joffload_end_of_prelude;";

    private static final Pattern UNROLL = Pattern.compile("(?m)^ *#pragma unroll\\b.*");
    private static final String LOOPS_FILE = "joffload-thread-loops-";

    private record KernelSite(Export export, Signature signature, Range body) {}

    private record GlobalSite(Export export, int name, int lastToken) {}

    private final Tokens tokens;
    private final SourceFacts facts;
    private final List<KernelSite> kernels = new ArrayList<>();
    private final List<GlobalSite> globals = new ArrayList<>();

    public Lowering(String preprocessed) {
        // The preprocessor leaves macros in this hint unexpanded, and clang then rejects them.
        String source = UNROLL.matcher(preprocessed).replaceAll("");
        int prelude = source.indexOf(END_OF_PRELUDE);
        tokens = new Tokens(source, prelude < 0 ? 0 : prelude + END_OF_PRELUDE.length());
        List<Item> items = Outline.of(tokens);
        facts = SourceFacts.of(tokens, items);
        MemorySpaces.lower(tokens, items, facts.barriers().isNamedIn(tokens.all()));
        for (Item item : items) {
            item.function().ifPresentOrElse(signature -> findKernel(item, signature), () -> findGlobals(item));
        }
    }

    public List<Export> kernels() {
        return kernels.stream().map(KernelSite::export).toList();
    }

    public List<Export> globals() {
        return globals.stream().map(GlobalSite::export).toList();
    }

    /** Returns the source with kernels rewritten as thread loops where that can be done. */
    public String withThreadLoops() {
        return withEntries(_ -> true);
    }

    /** Like {@link #withThreadLoops}, but not for the kernels whose loops a compiler's log complains of. */
    public String withThreadLoopsThatCompile(String log) {
        return withEntries(kernel -> !log.contains(loopsFile(kernel)));
    }

    /** Returns the source with every kernel run as it was written. */
    public String withoutThreadLoops() {
        return withEntries(_ -> false);
    }

    /** Returns the user's code alone, so that its errors are not mixed with ones that follow from them. */
    public String withoutEntries() {
        return tokens.rewrite(Map.of());
    }

    private void findKernel(Item item, Signature signature) {
        Range head = new Range(item.range().from(), signature.parameters().from());
        if (signature.body().isEmpty()
                || signature.name().isEmpty()
                || !tokens.mentions(head, "__global__")
                || tokens.mentions(head, "template")) {
            return;
        }
        List<String> parameters = tokens.splitParameters(signature.parameters()).stream()
                .map(tokens::spelling)
                .toList();
        Export export = new Export(nextNumber(), item.namespace() + tokens.spelling(signature.name()), parameters);
        kernels.add(new KernelSite(export, signature, signature.body().get()));
    }

    private void findGlobals(Item item) {
        int semicolon = item.range().to() - 1;
        Optional<Declaration> declaration =
                Declaration.parse(tokens, new Range(item.range().from(), semicolon));
        if (declaration.isEmpty() || !isOnDevice(declaration.get().specifiers())) {
            return;
        }
        for (Declaration.Variable variable : declaration.get().variables()) {
            if (!tokens.mentions(declaration.get().specifiers(), "extern")
                    || !variable.initialiser().isEmpty()) {
                String name = item.namespace() + tokens.spelling(new Range(variable.name(), variable.name() + 1));
                globals.add(new GlobalSite(new Export(nextNumber(), name, List.of()), variable.name(), semicolon));
            }
        }
    }

    private boolean isOnDevice(Range specifiers) {
        // The braces of a struct hold its own __device__ methods.
        return Stream.of("__device__", "__constant__")
                        .anyMatch(space -> tokens.find(specifiers, space) < specifiers.to())
                && !tokens.mentions(specifiers, "__shared__");
    }

    private int nextNumber() {
        return kernels.size() + globals.size();
    }

    /** Each addition stands right after its declaration, where names mean what they mean there. */
    private String withEntries(Predicate<KernelSite> threadLoops) {
        Map<Integer, String> additions = new HashMap<>();
        kernels.forEach(kernel -> additions.put(kernel.body().to(), entryOf(kernel, threadLoops.test(kernel))));
        globals.forEach(global -> additions.merge(global.lastToken(), entryOf(global), String::concat));
        return tokens.rewrite(additions);
    }

    private String entryOf(GlobalSite global) {
        String name = tokens.at(global.name());
        int number = global.export().number();
        return exported("const volatile void* const " + global.export().symbol() + " = __builtin_addressof(" + name
                        + ");")
                + exported("constexpr auto joffload_record_" + number + " = ::joffload::describeGlobal<decltype(" + name
                        + ")>(" + number + ");");
    }

    private String entryOf(KernelSite kernel, boolean threadLoops) {
        int number = kernel.export().number();
        Signature signature = kernel.signature();
        String name = tokens.code(signature.name());
        String pointer = "joffload_kernel_" + number;
        String block = "joffload_block_" + number;
        // Defined outside its namespace, a kernel sees names that code added after it does not.
        boolean inOwnScope = !name.contains("::");
        Optional<String> rewritten = threadLoops && inOwnScope
                ? BlockFunction.write(tokens, facts, signature.parameters(), kernel.body())
                : Optional.empty();

        StringBuilder code = new StringBuilder();
        if (inOwnScope) {
            // Even without a body, the block function picks the kernel from among overloads of its name.
            code.append(" static inline void " + block + "(" + tokens.code(signature.parameters()) + ") "
                    + rewritten
                            .map(body -> "\n# 1 \"" + loopsFile(kernel) + "\"\n" + body
                                    + tokens.lineMarker(kernel.body().to()))
                            .orElse("{}"));
        }
        code.append(" static constexpr " + (inOwnScope ? "decltype(&" + block + ") " : "auto ") + pointer + " = &"
                + name + ";");

        boolean hasBarriers = facts.barriers().mayBeHiddenFrom(signature.parameters())
                || facts.barriers().isNamedIn(kernel.body());
        String general = hasBarriers ? "::joffload::runBlockOnFibres" : "::joffload::runBlockByThread";
        String asWritten = hasBarriers ? general : "::joffload::runPlainBlock<" + pointer + ">";
        String fast = rewritten.isPresent() ? "::joffload::runRewrittenBlock<" + block + ">" : asWritten;
        code.append(exported("void " + kernel.export().symbol()
                + "(::joffload::Launch* joffload_launch, ::joffload::Worker* joffload_worker) {"
                + " ::joffload::runKernel(joffload_launch, joffload_worker, ::joffload::runThread<" + pointer + ">, "
                + fast + ", " + general + "); }"));
        code.append(exported("constexpr auto joffload_record_" + number + " = ::joffload::describeKernel(" + number
                + ", " + pointer + ");"));
        return code.toString();
    }

    private static String loopsFile(KernelSite kernel) {
        return LOOPS_FILE + kernel.export().number() + ".cpp";
    }

    private static String exported(String declaration) {
        return " extern \"C\" __attribute__((used, visibility(\"default\"))) " + declaration;
    }
}
