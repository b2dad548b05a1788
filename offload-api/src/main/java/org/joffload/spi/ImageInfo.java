package org.joffload.spi;

import java.util.List;

/**
 * The record of a binary. It is read once; ranking, launches, messages and teardown never go back to the bytes.
 *
 * @param format the binary's format
 * @param target what it was built for, in its back end's words
 * @param kernels its entry points
 * @param globals its variables
 */
public record ImageInfo(ImageFormat format, String target, List<KernelInfo> kernels, List<GlobalInfo> globals) {
    /** Copies the lists. */
    public ImageInfo {
        kernels = List.copyOf(kernels);
        globals = List.copyOf(globals);
    }
}
