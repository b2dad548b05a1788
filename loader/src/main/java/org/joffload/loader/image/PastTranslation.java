package org.joffload.loader.image;

import java.util.List;
import org.joffload.spi.KernelInfo;

/**
 * What the cache keeps of a translation, or of a variant. It spares a new process the front end.
 *
 * @param binaryKey the key of what the translation's source was compiled to
 * @param hasSpecialiser whether translating again would give a way to write variants
 * @param inputs the front end's account of what it read
 */
record PastTranslation(List<KernelInfo> kernels, String binaryKey, boolean hasSpecialiser, String inputs) {}
