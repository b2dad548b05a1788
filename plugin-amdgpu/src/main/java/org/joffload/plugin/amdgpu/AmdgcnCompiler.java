package org.joffload.plugin.amdgpu;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;
import org.joffload.plugin.common.compile.CompilerProcess;
import org.joffload.plugin.common.compile.IrCompiler;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.PluginSettings;

/** Lowers LLVM IR to a linked code object. It needs clang and lld, and nothing of AMD's. */
final class AmdgcnCompiler extends IrCompiler {
    static final String TRIPLE = "amdgcn-amd-amdhsa";
    static final ImageFormat IR = new ImageFormat("amdgcn LLVM IR");

    private final TargetId device;

    AmdgcnCompiler(TargetId device, PluginSettings settings) {
        super(device.toString(), settings);
        this.device = device;
    }

    @Override
    protected CompilerProcess.Result lower(ImageInfo ir, Function<List<String>, CompilerProcess.Result> clang) {
        // Functions that name a generic processor keep it, and the file must agree with them.
        String processor = TargetId.parse(ir.target())
                .filter(own -> !own.processor().equals(device.processor()))
                .orElse(device)
                .toString();
        // Version 5 is what every ROCm 6 reads; only generic targets need 6.
        String version = "-mcode-object-version=" + (processor.contains("generic") ? 6 : 5);
        return clang.apply(List.of(
                version,
                "--target=" + TRIPLE,
                "-mcpu=" + processor,
                "-nogpulib",
                "-O3",
                "-Wl,--no-undefined",
                "-x",
                "ir",
                INPUT,
                "-o",
                OUTPUT));
    }

    @Override
    protected Image read(MemorySegment output) {
        return CodeObject.read(output);
    }
}
