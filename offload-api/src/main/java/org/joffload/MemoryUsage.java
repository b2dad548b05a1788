package org.joffload;

/**
 * The device memory that a runtime holds, in bytes.
 *
 * @param inUse the size of buffers and mappings that are open, or that queued work still needs
 * @param pooled freed memory that is kept for reuse
 * @param peak the most that was ever in use
 */
public record MemoryUsage(long inUse, long pooled, long peak) {}
