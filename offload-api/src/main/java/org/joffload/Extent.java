package org.joffload;

/**
 * A size along three axes.
 *
 * @param x the first axis, which varies fastest
 * @param y the second axis
 * @param z the third axis
 */
public record Extent(long x, long y, long z) {
    /**
     * Checks the sizes.
     *
     * @throws IllegalArgumentException if one is negative
     */
    public Extent {
        if (x < 0 || y < 0 || z < 0) {
            throw new IllegalArgumentException("a size cannot be negative: got " + x + " x " + y + " x " + z);
        }
    }

    /**
     * Returns the product of the sizes.
     *
     * @throws IllegalArgumentException if it overflows a {@code long}
     */
    public long volume() {
        try {
            return z == 0 ? 0 : Math.multiplyExact(Math.multiplyExact(x, y), z);
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException("the size " + this + " overflows a long", e);
        }
    }

    @Override
    public String toString() {
        return x + " x " + y + " x " + z;
    }
}
