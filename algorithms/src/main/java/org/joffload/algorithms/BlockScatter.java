package org.joffload.algorithms;

import java.util.function.IntUnaryOperator;
import org.joffload.WorkItem;
import org.jspecify.annotations.Nullable;

/**
 * One item's part in moving a block's span to its places, on a GPU. The block takes the span in batches. It sorts each in shared
 * memory first, so that neighbouring items write neighbouring elements.
 *
 * <p>That sort moves only indexes, by half of a digit at a time. With 16 halves, each item can have counters of its own, which keeps
 * the sort stable without atomics.
 */
final class BlockScatter<K extends Number, V extends Number> {
    private static final int HALF_BITS = 4;
    private static final int HALVES = 1 << HALF_BITS;

    private final WorkItem item;
    private final RadixPass<K> pass;
    private final @Nullable Move<V> values;
    private final int perItem;
    private final int batch;
    private final Cells<K> batchKeys;
    private final @Nullable Cells<V> batchValues;
    private final byte[] digits;
    private final short[] halfSorted;
    private final short[] sorted;
    private final short[] counters;
    // For each digit, the place of its next element, and what turns a rank in the sorted batch into a place.
    private final int[] next;
    private final int[] offsets;

    BlockScatter(WorkItem item, RadixPass<K> pass, @Nullable Move<V> values) {
        this.item = item;
        this.pass = pass;
        this.values = values;
        // It all has to fit in the 32 KiB that OpenCL promises.
        perItem = values == null && pass.keys().type().bytes() == Integer.BYTES ? Tiles.RUN : Tiles.RUN / 2;
        batch = perItem * Tiles.ITEMS;
        batchKeys = pass.keys().type().shared(item, batch);
        batchValues = values == null ? null : values.type().shared(item, batch);
        digits = item.sharedBytes(Tiles.padded(batch));
        halfSorted = item.sharedShorts(Tiles.padded(batch));
        sorted = item.sharedShorts(Tiles.padded(batch));
        counters = item.sharedShorts(Tiles.padded(HALVES * Tiles.ITEMS));
        next = item.sharedInts(RadixPass.DIGITS);
        offsets = item.sharedInts(RadixPass.DIGITS);
    }

    void run() {
        for (int digit = item.localX(); digit < RadixPass.DIGITS; digit += Tiles.ITEMS) {
            next[digit] = pass.firstPlace(item, digit);
        }
        int length = pass.lengthOfSpan(item);
        for (int done = 0; done < length; done += batch) {
            int count = Math.min(batch, length - done);
            load(item.blockX() * pass.span() + done, count);
            sortByHalf(0, rank -> rank, halfSorted);
            sortByHalf(HALF_BITS, rank -> indexIn(halfSorted, rank), sorted);
            findOffsets(count);
            store(count);
        }
    }

    /** What fills up a short batch has the last digit, and so stays behind the elements. */
    private void load(int start, int count) {
        for (int row = 0; row < perItem; row++) {
            int index = row * Tiles.ITEMS + item.localX();
            int digit = RadixPass.DIGITS - 1;
            if (index < count) {
                K key = pass.keys().from().cells(item).get(start + index);
                batchKeys.set(index, key);
                digit = pass.digitOf(key);
                if (values != null && batchValues != null) {
                    batchValues.set(index, values.from().cells(item).get(start + index));
                }
            }
            digits[Tiles.padded(index)] = (byte) digit;
        }
        item.barrier();
    }

    private void sortByHalf(int shift, IntUnaryOperator indexAt, short[] target) {
        int first = item.localX() * perItem;
        for (int half = 0; half < HALVES; half++) {
            counters[counterOf(half)] = 0;
        }
        for (int step = 0; step < perItem; step++) {
            counters[counterOf(digitAt(indexAt.applyAsInt(first + step)) >> shift)]++;
        }
        item.barrier();
        turnCountsIntoRanks();
        for (int step = 0; step < perItem; step++) {
            int index = indexAt.applyAsInt(first + step);
            int rank = counters[counterOf(digitAt(index) >> shift)]++;
            target[Tiles.padded(rank & (batch - 1))] = (short) index;
        }
        item.barrier();
    }

    private void turnCountsIntoRanks() {
        int first = Tiles.padded(item.localX() * HALVES);
        int sum = 0;
        for (int step = 0; step < HALVES; step++) {
            sum += counters[first + step];
        }
        int rank = item.blockPrefixSum(sum);
        for (int step = 0; step < HALVES; step++) {
            int count = counters[first + step];
            counters[first + step] = (short) rank;
            rank += count;
        }
        item.barrier();
    }

    private void findOffsets(int count) {
        for (int rank = item.localX(); rank < count; rank += Tiles.ITEMS) {
            int digit = digitAt(indexIn(sorted, rank));
            if (rank == 0 || digit != digitAt(indexIn(sorted, rank - 1))) {
                offsets[digit] = next[digit] - rank;
            }
        }
        item.barrier();
    }

    private void store(int count) {
        for (int rank = item.localX(); rank < count; rank += Tiles.ITEMS) {
            int index = indexIn(sorted, rank);
            int digit = digitAt(index);
            int place = offsets[digit] + rank;
            pass.keys().to().cells(item).set(place, batchKeys.get(index));
            if (values != null && batchValues != null) {
                values.to().cells(item).set(place, batchValues.get(index));
            }
            if (rank == count - 1 || digit != digitAt(indexIn(sorted, rank + 1))) {
                next[digit] = place + 1;
            }
        }
        item.barrier();
    }

    private int counterOf(int half) {
        return Tiles.padded((half & (HALVES - 1)) * Tiles.ITEMS + item.localX());
    }

    /** The masks change nothing, and let the compiler drop its index checks. */
    private int indexIn(short[] order, int rank) {
        return order[Tiles.padded(rank & (batch - 1))] & (batch - 1);
    }

    private int digitAt(int index) {
        return digits[Tiles.padded(index)] & 0xff;
    }
}
