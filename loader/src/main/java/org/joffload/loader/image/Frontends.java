package org.joffload.loader.image;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.joffload.ImageException;
import org.joffload.spi.Frontend;
import org.joffload.spi.Image;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.TranslatedKernel.BuiltVariant;

/** Finds the front end for an image, and joins what it knows about kernels with what a compiler made of them. */
final class Frontends {
    private Frontends() {}

    /** Returns nothing for a binary, and for a language that devices take. */
    static Optional<Frontend> of(ImageContent content) {
        return content.language()
                .filter(language ->
                        !language.equals(ImageFormat.CUDA_SOURCE) && !language.equals(ImageFormat.OPENCL_SOURCE))
                .map(language -> ServiceLoader.load(Frontend.class, Frontends.class.getClassLoader()).stream()
                        .map(ServiceLoader.Provider::get)
                        .filter(frontend -> frontend.language().equals(language))
                        .findFirst()
                        .orElseThrow(() -> new ImageException(content.name() + " is a " + language
                                + ", and no front end for that is installed; depend on org.joffload:joffload")));
    }

    /** Returns the binary with the front end's kernels in place of the compiler's, and with no globals. */
    static Image withKernels(Image compiled, List<KernelInfo> kernels) {
        Map<String, String> symbols = new HashMap<>();
        compiled.info().kernels().forEach(kernel -> symbols.put(kernel.name(), kernel.symbol()));
        List<KernelInfo> joined =
                kernels.stream().map(kernel -> withSymbols(kernel, symbols)).toList();
        return new Image(compiled.info().with(joined, List.of()), compiled.bytes());
    }

    private static KernelInfo withSymbols(KernelInfo kernel, Map<String, String> symbols) {
        return new KernelInfo(
                kernel.name(),
                symbols.getOrDefault(kernel.symbol(), kernel.symbol()),
                kernel.parameters(),
                kernel.requiredBlock(),
                kernel.translated()
                        .map(translated -> translated.withVariants(translated.variants().stream()
                                .map(built -> new BuiltVariant(built.variant(), withSymbols(built.kernel(), symbols)))
                                .toList())));
    }
}
