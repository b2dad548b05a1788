package org.joffload.plugin.amdgpu;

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

/** Which images a processor takes, and its compilers. */
final class AmdgpuTarget implements CompileTarget {
    private final TargetId id;
    private final boolean readsVersion6;
    private final PluginSettings settings;
    private final Rtc hiprtc;

    AmdgpuTarget(TargetId id, boolean readsVersion6, PluginSettings settings) {
        this.readsVersion6 = readsVersion6;
        this.id = id;
        this.settings = settings;
        hiprtc = HiprtcCompiler.newRtc(settings);
    }

    @Override
    public Fit fit(ImageInfo image) {
        if (image.format().equals(ImageFormat.CUDA_SOURCE)) {
            return hiprtc.search().fit(new Fit.Accepted(Fit.Level.SOURCE, 0));
        }
        Optional<Fit> byTarget = TargetId.parse(image.target()).map(built -> built.fitOn(id));
        if (image.format().equals(CodeObject.FORMAT)) {
            boolean mayBeTooNew = !readsVersion6
                    && image.needs().getOrDefault(CodeObject.VERSION, "").equals("6");
            return byTarget.filter(fit -> !mayBeTooNew || fit instanceof Fit.Refused)
                    .orElse(new Fit.Accepted(Fit.Level.UNKNOWN, 0));
        }
        if (image.format().equals(AmdgcnCompiler.IR)) {
            return IrCompiler.findClang(settings)
                    .fit(byTarget.filter(Fit.Refused.class::isInstance)
                            .orElse(new Fit.Accepted(Fit.Level.INTERMEDIATE, 0)));
        }
        return new Fit.Refused("AMDGPU takes CUDA C++ or HIP source, code objects and LLVM IR for amdgcn");
    }

    @Override
    public Compiler<Source> compiler(ImageFormat language) {
        return new HiprtcCompiler(hiprtc, id);
    }

    @Override
    public Optional<String> listing(Source source) {
        return Optional.of(
                fit(ImageInfo.ofSource(source.language())) instanceof Fit.Refused(String reason)
                        ? CudaSource.listing(source, Platform.AMD, reason)
                        : new HiprtcCompiler(hiprtc, id).listing(source));
    }

    @Override
    public Optional<Compiler<Image>> lowering(ImageFormat format) {
        return format.equals(AmdgcnCompiler.IR) ? Optional.of(new AmdgcnCompiler(id, settings)) : Optional.empty();
    }

    @Override
    public Dialect dialect() {
        return Dialect.GPU.with(
                Dialect.Extension.VARIANTS, Dialect.Extension.FAULT_FLAG, Dialect.Extension.WARP_FUNCTIONS);
    }

    @Override
    public String triple() {
        return AmdgcnCompiler.TRIPLE;
    }

    @Override
    public void close() {
        hiprtc.close();
    }
}
