package org.joffload.plugin.cuda;

import java.util.Optional;
import org.joffload.cudafrontend.CudaSource;
import org.joffload.cudafrontend.Platform;
import org.joffload.cudafrontend.compile.Rtc;
import org.joffload.plugin.common.compile.IrCompiler;
import org.joffload.spi.CompileTarget;
import org.joffload.spi.Compiler;
import org.joffload.spi.Dialect;
import org.joffload.spi.Fit;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.PluginSettings;
import org.joffload.spi.Source;

/** Which images an architecture takes, and its compilers. The rules are arithmetic, so they hold for future GPUs. */
final class CudaTarget implements CompileTarget {
    private final Architecture architecture;
    private final Optional<CudaVersion> driver;
    private final boolean wantsPtx;
    private final PluginSettings settings;
    private final Rtc nvrtc;

    private CudaTarget(
            Architecture architecture, Optional<CudaVersion> driver, boolean wantsPtx, PluginSettings settings) {
        this.architecture = architecture;
        this.driver = driver;
        this.wantsPtx = wantsPtx;
        this.settings = settings;
        nvrtc = NvrtcCompiler.newRtc(settings);
    }

    static CudaTarget ofDevice(Architecture architecture, CudaVersion driver, PluginSettings settings) {
        return new CudaTarget(architecture, Optional.of(driver), false, settings);
    }

    static CudaTarget aheadOfTime(Architecture architecture, boolean wantsPtx, PluginSettings settings) {
        return new CudaTarget(architecture, Optional.empty(), wantsPtx, settings);
    }

    @Override
    public Fit fit(ImageInfo image) {
        ImageFormat format = image.format();
        if (format.equals(ImageFormat.CUDA_SOURCE)) {
            return nvrtc.search().fit(new Fit.Accepted(Fit.Level.SOURCE, 0));
        }
        if (format.equals(Cubin.FORMAT)) {
            return wantsPtx ? new Fit.Refused("a cubin cannot become PTX") : fitCubin(image);
        }
        if (format.equals(Ptx.FORMAT)) {
            return fitPtx(image);
        }
        if (format.equals(NvptxCompiler.IR)) {
            // IR needs one step more than PTX.
            Fit fit = image.target().isEmpty()
                    ? new Fit.Accepted(Fit.Level.INTERMEDIATE, 0)
                    : byArchitecture(image, false);
            return IrCompiler.findClang(settings)
                    .fit(fit instanceof Fit.Accepted(Fit.Level level, int _) ? new Fit.Accepted(level, 0) : fit);
        }
        return new Fit.Refused("CUDA takes CUDA C++ source, cubins, PTX and LLVM IR for nvptx64");
    }

    private Fit fitCubin(ImageInfo cubin) {
        Fit fit = byArchitecture(cubin, true);
        Optional<CudaVersion> builder = CudaVersion.parse(cubin.needs().getOrDefault(NvrtcCompiler.BUILT_BY, ""));
        boolean isTooNew = driver.isPresent()
                && builder.isPresent()
                && builder.get().major() > driver.get().major();
        return isTooNew ? leftToTheDriver(fit) : fit;
    }

    private Fit fitPtx(ImageInfo ptx) {
        String version = ptx.needs().getOrDefault(Ptx.VERSION, "");
        Optional<CudaVersion> needed = CudaVersion.forPtx(version);
        if (driver.isPresent() && needed.isPresent() && needed.get().isAfter(driver.get())) {
            return new Fit.Refused("PTX " + version + " needs a driver for CUDA " + needed.get()
                    + " or later, and this one is for " + driver.get());
        }
        Fit fit = byArchitecture(ptx, false);
        // The driver defines some functions itself, and may know more of them than we do.
        return ptx.needs().containsKey(Ptx.UNDEFINED) ? leftToTheDriver(fit) : fit;
    }

    private static Fit leftToTheDriver(Fit fit) {
        return fit instanceof Fit.Accepted(Fit.Level _, int score) ? new Fit.Accepted(Fit.Level.UNKNOWN, score) : fit;
    }

    private Fit byArchitecture(ImageInfo image, boolean isCubin) {
        Optional<Architecture> built = Architecture.parse(image.target());
        if (built.isEmpty()) {
            return new Fit.Accepted(Fit.Level.UNKNOWN, 0);
        }
        Fit.Level asCubin = built.get().number() == architecture.number() ? Fit.Level.EXACT : Fit.Level.COMPATIBLE;
        return built.get()
                .whyNotOn(architecture, isCubin)
                .<Fit>map(Fit.Refused::new)
                .orElse(new Fit.Accepted(
                        isCubin ? asCubin : Fit.Level.INTERMEDIATE, built.get().score()));
    }

    @Override
    public Compiler<Source> compiler(ImageFormat language) {
        return new NvrtcCompiler(nvrtc, architecture, driver, wantsPtx);
    }

    @Override
    public Optional<String> listing(Source source) {
        return Optional.of(
                fit(ImageInfo.ofSource(source.language())) instanceof Fit.Refused(String reason)
                        ? CudaSource.listing(source, Platform.NVIDIA, reason)
                        : new NvrtcCompiler(nvrtc, architecture, driver, wantsPtx).listing(source));
    }

    @Override
    public Optional<Compiler<Image>> lowering(ImageFormat format) {
        return format.equals(NvptxCompiler.IR)
                ? Optional.of(new NvptxCompiler(architecture, settings))
                : Optional.empty();
    }

    @Override
    public Dialect dialect() {
        return Dialect.GPU.with(
                Dialect.Extension.VARIANTS, Dialect.Extension.FAULT_FLAG, Dialect.Extension.WARP_FUNCTIONS);
    }

    @Override
    public String triple() {
        return NvptxCompiler.TRIPLE;
    }

    @Override
    public void close() {
        nvrtc.close();
    }
}
