package org.joffload.tests.support;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import org.joffload.KernelImage;
import org.joffload.loader.Providers;
import org.joffload.loader.image.AheadOfTime;
import org.joffload.loader.image.Candidate;
import org.joffload.loader.support.Settings;
import org.joffload.spi.CompileTarget;
import org.joffload.spi.Image;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.PluginProvider;

/** Reads, ranks and compiles images with no device, as the command line does. */
public final class Offline {
    private static final List<PluginProvider> PROVIDERS = Providers.find();

    private Offline() {}

    public static List<Image> images(KernelImage image) {
        return new AheadOfTime(PROVIDERS, new Settings(Map.of()))
                .inspect(image).stream()
                        .map(found -> ((Candidate.Binary) found).image())
                        .toList();
    }

    public static List<ImageInfo> inspect(KernelImage image) {
        return images(image).stream().map(Image::info).toList();
    }

    /** Returns a line such as {@code cubin sm_90} for each image. */
    public static List<String> summary(KernelImage image) {
        return inspect(image).stream()
                .map(info -> (info.format() + " " + info.target()).strip())
                .toList();
    }

    public static byte[] compile(Map<String, String> settings, KernelImage image, String... targets) {
        return new AheadOfTime(PROVIDERS, new Settings(settings)).compile(image, List.of(targets));
    }

    public static CompileTarget target(String name) {
        Settings settings = new Settings(Map.of("OFFLOAD_NVRTC", "none", "OFFLOAD_HIPRTC", "none"));
        return PROVIDERS.stream()
                .flatMap(provider -> provider.target(name, settings).stream())
                .findFirst()
                .orElseThrow();
    }

    /** Returns the sizes of each kernel's parameters, by its symbol. */
    public static Map<String, List<Integer>> sizes(ImageInfo image) {
        return image.kernels().stream()
                .collect(toMap(
                        KernelInfo::symbol,
                        kernel -> kernel.parameters().stream()
                                .map(ParameterInfo::size)
                                .toList()));
    }
}
