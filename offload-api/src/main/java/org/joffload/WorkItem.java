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

    private static UnsupportedOperationException onlyInKernel() {
        return new UnsupportedOperationException("only a kernel that runs on a device can look into a buffer");
    }
}
