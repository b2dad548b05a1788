package org.joffload.plugin.amdgpu;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.joffload.CompileException;
import org.joffload.cudafrontend.CudaSource;
import org.joffload.cudafrontend.Platform;
import org.joffload.cudafrontend.compile.NvidiaOptions;
import org.joffload.cudafrontend.compile.Rtc;
import org.joffload.plugin.common.compile.ToolSearch;
import org.joffload.spi.Compiler;
import org.joffload.spi.Image;
import org.joffload.spi.PluginSettings;
import org.joffload.spi.Source;

/**
 * Compiles CUDA C++ or HIP to a code object with hipRTC.
 *
 * @param rtc the installed versions, of which the first is used, as it is of HIP
 * @param target the GPU
 */
record HiprtcCompiler(Rtc rtc, TargetId target) implements Compiler<Source> {
    private static final List<String> NAMES = List.of("libhiprtc.so.7", "libhiprtc.so.6");

    static Rtc newRtc(PluginSettings settings) {
        return new Rtc(
                new ToolSearch.Tool("hipRTC", "OFFLOAD_HIPRTC", settings.hiprtc(), NAMES),
                Rocm.HABITS,
                settings.compileTimeout());
    }

    @Override
    public String identity() {
        return String.join("\n", CudaSource.identity(HiprtcCompiler.class), rtc.identity(), target.toString());
    }

    String listing(Source source) {
        return rtc.listing(source, plan(source));
    }

    private Rtc.Plan plan(Source source) {
        // C++17 is what the other back ends compile; hipRTC's own default is older. Of narrowing, nvcc only warns.
        List<String> options = new ArrayList<>(List.of("-std=c++17", "-Wno-narrowing"));
        // HIP's <= and >= on half hold for a NaN, so half.h has the operators.
        options.add("-D__HIP_NO_HALF_OPERATORS__");
        options.addAll(NvidiaOptions.forOtherCompilers(CudaSource.compilerOptions(source)));
        options.add("--offload-arch=" + target);
        if (target.processor().endsWith("-generic")) {
            options.add("-mcode-object-version=6");
        }
        return new Rtc.Plan(rtc.search().require().getFirst(), "Code", options, Platform.AMD, false);
    }

    @Override
    public boolean findsHeaders() {
        return true;
    }

    @Override
    public Image compile(Source source) {
        Rtc.Plan plan = plan(source);
        try {
            return rtc.compile(source, plan, plan, code -> read(source, code));
        } catch (CompileException e) {
            if (!e.log().isBlank() || !String.valueOf(e.getMessage()).endsWith("crashed")) {
                throw e;
            }
            throw new CompileException(
                    e.getMessage() + "; it does so if it does not know the processor, here " + target, "");
        }
    }

    private static Image read(Source source, MemorySegment code) {
        if (!CodeObject.starts(code)) {
            throw Rtc.notLoadable(source);
        }
        return CodeObject.read(code);
    }
}
