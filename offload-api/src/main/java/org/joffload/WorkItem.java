package org.joffload;

import java.lang.foreign.MemorySegment;

/**
 * The first parameter of a {@linkplain KernelImage#java Java kernel}: where this item lies in the grid, and how it
 * works with the other items of its block.
 *
 * <p>The runtime replaces these calls when it translates a kernel. A test may implement the interface, to call a kernel
 * as the plain method that it is.
 *
 * <p>An atomic method works on any array, and returns the element's earlier value.
 */
public interface WorkItem {
    /** Returns this item's place in the grid: {@code blockX() * blockSizeX() + localX()}. */
    int globalX();

    /** Like {@link #globalX}. */
    int globalY();

    /** Like {@link #globalX}. */
    int globalZ();

    /** Returns this item's place in its block. */
    int localX();

    /** Like {@link #localX}. */
    int localY();

    /** Like {@link #localX}. */
    int localZ();

    /** Returns the block's place in the grid. */
    int blockX();

    /** Like {@link #blockX}. */
    int blockY();

    /** Like {@link #blockX}. */
    int blockZ();

    /** Returns the size of a block: what {@link Grid#block(int)} was given, or else what the runtime picked. */
    int blockSizeX();

    /** Like {@link #blockSizeX}. */
    int blockSizeY();

    /** Like {@link #blockSizeX}. */
    int blockSizeZ();

    /** Returns the number of items that run: those asked for, rounded up to whole blocks if the grid names a block. */
    int globalSizeX();

    /** Like {@link #globalSizeX}. */
    int globalSizeY();

    /** Like {@link #globalSizeX}. */
    int globalSizeZ();

    /**
     * Waits for the other items of the block, and makes their writes visible. All of them must come to the same barrier,
     * or the launch ends with a {@link KernelFaultException}.
     */
    void barrier();

    /**
     * Returns an array that the items of a block share. It holds zeros when the block starts. Each call in the code
     * stands for one array, so a call in a loop returns the same array each time.
     *
     * @param length a constant, or what follows from arguments, arrays' lengths and the block's size
     */
    float[] sharedFloats(int length);

    /** Like {@link #sharedFloats}. */
    double[] sharedDoubles(int length);

    /** Like {@link #sharedFloats}. */
    int[] sharedInts(int length);

    /** Like {@link #sharedFloats}. */
    long[] sharedLongs(int length);

    /** Like {@link #sharedFloats}. */
    short[] sharedShorts(int length);

    /** Like {@link #sharedFloats}. */
    char[] sharedChars(int length);

    /** Like {@link #sharedFloats}. */
    byte[] sharedBytes(int length);

    /** Like {@link #sharedFloats}. */
    boolean[] sharedBooleans(int length);

    /** Adds to an element atomically. */
    int atomicAdd(int[] array, int index, int value);

    /** Adds to an element atomically. */
    long atomicAdd(long[] array, int index, long value);

    /** Adds to an element atomically. The items add in any order, so the rounding of a sum can vary. */
    float atomicAdd(float[] array, int index, float value);

    /** Adds to an element atomically. The items add in any order, so the rounding of a sum can vary. */
    double atomicAdd(double[] array, int index, double value);

    /** Applies {@link Math#min} to an element atomically. */
    int atomicMin(int[] array, int index, int value);

    /** Applies {@link Math#min} to an element atomically. */
    long atomicMin(long[] array, int index, long value);

    /** Applies {@link Math#min} to an element atomically. */
    float atomicMin(float[] array, int index, float value);

    /** Applies {@link Math#min} to an element atomically. */
    double atomicMin(double[] array, int index, double value);

    /** Applies {@link Math#max} to an element atomically. */
    int atomicMax(int[] array, int index, int value);

    /** Applies {@link Math#max} to an element atomically. */
    long atomicMax(long[] array, int index, long value);

    /** Applies {@link Math#max} to an element atomically. */
    float atomicMax(float[] array, int index, float value);

    /** Applies {@link Math#max} to an element atomically. */
    double atomicMax(double[] array, int index, double value);

    /** Applies {@code &} to an element atomically. */
    int atomicAnd(int[] array, int index, int value);

    /** Applies {@code &} to an element atomically. */
    long atomicAnd(long[] array, int index, long value);

    /** Applies {@code |} to an element atomically. */
    int atomicOr(int[] array, int index, int value);

    /** Applies {@code |} to an element atomically. */
    long atomicOr(long[] array, int index, long value);

    /** Applies {@code ^} to an element atomically. */
    int atomicXor(int[] array, int index, int value);

    /** Applies {@code ^} to an element atomically. */
    long atomicXor(long[] array, int index, long value);

    /** Replaces an element atomically. */
    int atomicExchange(int[] array, int index, int value);

    /** Replaces an element atomically. */
    long atomicExchange(long[] array, int index, long value);

    /** Replaces an element atomically, if it is the expected one. */
    int atomicCompareAndExchange(int[] array, int index, int expected, int value);

    /** Replaces an element atomically, if it is the expected one. */
    long atomicCompareAndExchange(long[] array, int index, long expected, long value);

    /**
     * Returns a buffer of floats as an array. Its element type is checked when the kernel is launched. Only a translated kernel
     * can do this, so here it throws, and a test's own item must say what it stands for.
     */
    default float[] floats(DeviceBuffer buffer) {
        throw onlyInKernel();
    }

    /** Like {@link #floats}. */
    default double[] doubles(DeviceBuffer buffer) {
        throw onlyInKernel();
    }

    /** Like {@link #floats}. */
    default int[] ints(DeviceBuffer buffer) {
        throw onlyInKernel();
    }

    /** Like {@link #floats}. */
    default long[] longs(DeviceBuffer buffer) {
        throw onlyInKernel();
    }

    /** Like {@link #floats}. */
    default short[] shorts(DeviceBuffer buffer) {
        throw onlyInKernel();
    }

    /** Like {@link #floats}. */
    default char[] chars(DeviceBuffer buffer) {
        throw onlyInKernel();
    }

    /** Like {@link #floats}. */
    default byte[] bytes(DeviceBuffer buffer) {
        throw onlyInKernel();
    }

    /** Like {@link #floats}, for a buffer of any elements and any size. */
    default MemorySegment segment(DeviceBuffer buffer) {
        throw onlyInKernel();
    }

    /**
     * Returns this item's place in its warp. A warp is 32 neighbouring items of a block, counted along {@code x} first, on every
     * device. A block's last warp may have fewer.
     */
    default int lane() {
        return ((localZ() * blockSizeY() + localY()) * blockSizeX() + localX()) % 32;
    }

    /**
     * Returns a bit for each lane of the warp whose vote is true. Like the other collectives of a warp, it must be called by all
     * items of that warp, and needs a grid with {@link Grid#block(int) a block}.
     */
    default int ballot(boolean vote) {
        throw onlyInKernel();
    }

    /**
     * Returns the sum over all items of the block, which must all make this call. Floats are added in one fixed order, on every
     * device.
     */
    default int blockSum(int value) {
        throw onlyInKernel();
    }

    /** Like {@link #blockSum(int)}. */
    default long blockSum(long value) {
        throw onlyInKernel();
    }

    /** Like {@link #blockSum(int)}. */
    default float blockSum(float value) {
        throw onlyInKernel();
    }

    /** Like {@link #blockSum(int)}. */
    default double blockSum(double value) {
        throw onlyInKernel();
    }

    /** Returns {@link Math#min} over all items of the block, which must all make this call. */
    default int blockMin(int value) {
        throw onlyInKernel();
    }

    /** Like {@link #blockMin(int)}. */
    default long blockMin(long value) {
        throw onlyInKernel();
    }

    /** Like {@link #blockMin(int)}. */
    default float blockMin(float value) {
        throw onlyInKernel();
    }

    /** Like {@link #blockMin(int)}. */
    default double blockMin(double value) {
        throw onlyInKernel();
    }

    /** Returns {@link Math#max} over all items of the block, which must all make this call. */
    default int blockMax(int value) {
        throw onlyInKernel();
    }

    /** Like {@link #blockMax(int)}. */
    default long blockMax(long value) {
        throw onlyInKernel();
    }

    /** Like {@link #blockMax(int)}. */
    default float blockMax(float value) {
        throw onlyInKernel();
    }

    /** Like {@link #blockMax(int)}. */
    default double blockMax(double value) {
        throw onlyInKernel();
    }

    /**
     * Returns the sum over the items before this one in the block, which must all make this call. Floats are added in one fixed
     * order, on every device.
     */
    default int blockPrefixSum(int value) {
        throw onlyInKernel();
    }

    /** Like {@link #blockPrefixSum(int)}. */
    default long blockPrefixSum(long value) {
        throw onlyInKernel();
    }

    /** Like {@link #blockPrefixSum(int)}. */
    default float blockPrefixSum(float value) {
        throw onlyInKernel();
    }

    /** Like {@link #blockPrefixSum(int)}. */
    default double blockPrefixSum(double value) {
        throw onlyInKernel();
    }

    /** Returns the sum over the items of this {@linkplain #lane warp}. Floats are added in one fixed order, on every device. */
    default int warpSum(int value) {
        throw onlyInKernel();
    }

    /** Like {@link #warpSum(int)}. */
    default long warpSum(long value) {
        throw onlyInKernel();
    }

    /** Like {@link #warpSum(int)}. */
    default float warpSum(float value) {
        throw onlyInKernel();
    }

    /** Like {@link #warpSum(int)}. */
    default double warpSum(double value) {
        throw onlyInKernel();
    }

    /** Returns {@link Math#min} over the items of this {@linkplain #lane warp}. */
    default int warpMin(int value) {
        throw onlyInKernel();
    }

    /** Like {@link #warpMin(int)}. */
    default long warpMin(long value) {
        throw onlyInKernel();
    }

    /** Like {@link #warpMin(int)}. */
    default float warpMin(float value) {
        throw onlyInKernel();
    }

    /** Like {@link #warpMin(int)}. */
    default double warpMin(double value) {
        throw onlyInKernel();
    }

    /** Returns {@link Math#max} over the items of this {@linkplain #lane warp}. */
    default int warpMax(int value) {
        throw onlyInKernel();
    }

    /** Like {@link #warpMax(int)}. */
    default long warpMax(long value) {
        throw onlyInKernel();
    }

    /** Like {@link #warpMax(int)}. */
    default float warpMax(float value) {
        throw onlyInKernel();
    }

    /** Like {@link #warpMax(int)}. */
    default double warpMax(double value) {
        throw onlyInKernel();
    }

    /** Returns the value of another {@link #lane} of this warp, or this item's own if there is no such lane. */
    default int shuffle(int value, int lane) {
        throw onlyInKernel();
    }

    /** Like {@link #shuffle(int, int)}. */
    default long shuffle(long value, int lane) {
        throw onlyInKernel();
    }

    /** Like {@link #shuffle(int, int)}. */
    default float shuffle(float value, int lane) {
        throw onlyInKernel();
    }

    /** Like {@link #shuffle(int, int)}. */
    default double shuffle(double value, int lane) {
        throw onlyInKernel();
    }

    /** Returns the value of the lane {@code lane() + delta}, or this item's own if there is no such lane. */
    default int shuffleDown(int value, int delta) {
        return shuffle(value, lane() + delta);
    }

    /** Like {@link #shuffleDown(int, int)}. */
    default long shuffleDown(long value, int delta) {
        return shuffle(value, lane() + delta);
    }

    /** Like {@link #shuffleDown(int, int)}. */
    default float shuffleDown(float value, int delta) {
        return shuffle(value, lane() + delta);
    }

    /** Like {@link #shuffleDown(int, int)}. */
    default double shuffleDown(double value, int delta) {
        return shuffle(value, lane() + delta);
    }

    /** Returns the value of the lane {@code lane() ^ mask}, or this item's own if there is no such lane. */
    default int shuffleXor(int value, int mask) {
        return shuffle(value, lane() ^ mask);
    }

    /** Like {@link #shuffleXor(int, int)}. */
    default long shuffleXor(long value, int mask) {
        return shuffle(value, lane() ^ mask);
    }

    /** Like {@link #shuffleXor(int, int)}. */
    default float shuffleXor(float value, int mask) {
        return shuffle(value, lane() ^ mask);
    }

    /** Like {@link #shuffleXor(int, int)}. */
    default double shuffleXor(double value, int mask) {
        return shuffle(value, lane() ^ mask);
    }

    private static UnsupportedOperationException onlyInKernel() {
        return new UnsupportedOperationException(
                "only a kernel on a device has this; a WorkItem of your own must implement it");
    }
}
