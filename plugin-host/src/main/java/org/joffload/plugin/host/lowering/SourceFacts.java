package org.joffload.plugin.host.lowering;

import static java.util.stream.Collectors.toSet;

import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.joffload.cudafrontend.tokens.Outline.Item;
import org.joffload.cudafrontend.tokens.Tokens;
import org.joffload.plugin.host.text.HostText;

/**
 * What the rest of a source means for its kernels.
 *
 * @param barriers the ways to wait for the block or the warp
 * @param waits the ways to an atomic, a fence or a fresh read, with which a thread may wait for another
 * @param loops the ways to a loop
 * @param scalarCalls the ways to a function that has no vector form
 * @param slowCalls the ways to a loop, an array or output, which vectorise badly under a mask
 * @param placeInBlock the ways to tell where a block starts and ends
 * @param hasVolatile whether a thread may wait for another by reading memory
 * @param isForClang whether clang compiles it
 * @param references which calls may take a reference
 * @param names what the names outside the kernels stand for
 * @param overloads which operators are the user's
 */
record SourceFacts(
        Reach barriers,
        Reach waits,
        Reach loops,
        Reach scalarCalls,
        Reach slowCalls,
        Reach placeInBlock,
        boolean hasVolatile,
        boolean isForClang,
        References references,
        OuterNames names,
        Overloads overloads) {
    private static final Set<String> BARRIERS = Set.of(
            "__syncthreads",
            "__syncthreads_count",
            "__syncthreads_and",
            "__syncthreads_or",
            "__syncwarp",
            "__ballot_sync",
            "__any_sync",
            "__all_sync",
            "__shfl_sync",
            "__shfl_up_sync",
            "__shfl_down_sync",
            "__shfl_xor_sync",
            "__match_any_sync",
            "__match_all_sync",
            "__reduce_add_sync",
            "__reduce_min_sync",
            "__reduce_max_sync",
            "__reduce_and_sync",
            "__reduce_or_sync",
            "__reduce_xor_sync");

    private static final Pattern ATOMIC = Pattern.compile(
            "atomic(Add|Sub|And|Or|Xor|Exch|Min|Max|Inc|Dec|CAS)(_block|_system)?|__(atomic|sync)_\\w+");
    private static final Pattern POLLING = Pattern.compile("__threadfence(_block|_system)?|__nanosleep|__ldc[gv]");
    private static final Set<String> OF_THE_BLOCK = Set.of("threadIdx", "blockIdx", "__shared__", "__lane_id");
    private static final Set<String> SLOW = Set.of("for", "while", "[", "->", "printf");

    /** The steps are the tokens at which {@link Lockstep} has threads wait. */
    static SourceFacts of(Tokens tokens, List<Item> items, BitSet steps) {
        List<Item> users = items.stream()
                .filter(item -> !tokens.inSystemHeader(item.range().to() - 1))
                .toList();
        OuterNames names = new OuterNames(tokens, users);
        return new SourceFacts(
                new Reach(tokens, items, BARRIERS, steps),
                new Reach(tokens, items, wordsWhere(tokens, SourceFacts::canWait), new BitSet()),
                new Reach(tokens, users, Set.of("for", "while"), new BitSet()),
                new Reach(tokens, users, wordsWhere(tokens, ScalarCauses::hasNoVectorForm), new BitSet()),
                new Reach(tokens, users, SLOW, new BitSet()),
                new Reach(tokens, items, OF_THE_BLOCK, new BitSet()),
                users.stream().anyMatch(item -> tokens.mentions(item.range(), "volatile")),
                HostText.isForClang(tokens),
                new References(tokens, users, names),
                names,
                Overloads.of(tokens, users, names));
    }

    private static Set<String> wordsWhere(Tokens tokens, Predicate<String> isWanted) {
        return tokens.all()
                .indexes()
                .mapToObj(tokens::at)
                .distinct()
                .filter(isWanted)
                .collect(toSet());
    }

    /** Returns whether it names a built-in function that lets a loop see what other threads write. */
    static boolean canWait(String word) {
        return ATOMIC.matcher(word).matches() || POLLING.matcher(word).matches();
    }
}
