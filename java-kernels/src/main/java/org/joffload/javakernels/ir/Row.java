package org.joffload.javakernels.ir;

/**
 * The variables of a CPU's loop over a row of a block.
 *
 * @param count the row's number of items
 * @param firstGlobal the {@code globalX} of its first item
 * @param firstItem that item's number in the block
 * @param item the current item's
 */
public record Row(Variable count, Variable firstGlobal, Variable firstItem, Variable item) {}
