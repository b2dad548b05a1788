package org.joffload.plugin.cuda;

import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joffload.CompileException;
import org.joffload.plugin.common.compile.CompilerProcess;
import org.joffload.plugin.common.compile.IrCompiler;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.PluginSettings;

/** Lowers LLVM IR to PTX, which the driver finishes. It needs nothing of NVIDIA's. */
final class NvptxCompiler extends IrCompiler {
    static final String TRIPLE = "nvptx64-nvidia-cuda";
    static final ImageFormat IR = new ImageFormat("nvptx64 LLVM IR");

    private static final Pattern PROCESSOR = Pattern.compile("\\bsm_\\d+[af]?\\b");
    private static final String LOWER_CONSTRUCTORS = "--nvptx-lower-global-ctor-dtor";

    private final Architecture device;

    NvptxCompiler(Architecture device, PluginSettings settings) {
        super(device.toString(), settings);
        this.device = device;
    }

    @Override
    protected CompilerProcess.Result lower(ImageInfo ir, Function<List<String>, CompilerProcess.Result> clang) {
        CompilerProcess.Result listing =
                clang.apply(List.of("--target=" + TRIPLE, "-nogpulib", "--print-supported-cpus"));
        Optional<Architecture> processor = processorFor(ir, listing.log());
        if (processor.isEmpty()) {
            return new CompilerProcess.Result(1, "it has no back end for " + device + "\n" + listing.log());
        }
        // Without clang's driver, the version of PTX is the oldest that the processor allows, not that of some toolkit.
        List<String> arguments = List.of(
                "-cc1",
                "-triple",
                TRIPLE,
                "-target-cpu",
                processor.get().toString(),
                "-O3",
                "-fno-dwarf-directory-asm",
                "-S",
                "-x",
                "ir",
                INPUT,
                "-o",
                OUTPUT);
        CompilerProcess.Result result =
                clang.apply(Stream.concat(arguments.stream(), Stream.of("-mllvm", LOWER_CONSTRUCTORS))
                        .toList());
        // Only some versions have the option. The later ones always do what it asks.
        return !result.succeeded() && result.log().contains(LOWER_CONSTRUCTORS) ? clang.apply(arguments) : result;
    }

    /** IR that uses one GPU's own instructions keeps its processor. Other IR gets the best that clang and the GPU share. */
    private Optional<Architecture> processorFor(ImageInfo ir, String known) {
        return Architecture.parse(ir.target())
                .filter(own -> own.reach() != Architecture.Reach.LATER)
                .or(() -> PROCESSOR
                        .matcher(known)
                        .results()
                        .flatMap(name -> Architecture.parse(name.group()).stream())
                        .filter(each -> each.equals(device)
                                || (each.reach() == Architecture.Reach.LATER && each.number() <= device.number()))
                        .max(Comparator.comparingInt(Architecture::score)));
    }

    @Override
    protected Image read(MemorySegment output) {
        Image ptx = Ptx.read(output).orElseThrow(() -> new CompileException("what clang wrote is not PTX", ""));
        String undefined = ptx.info().needs().get(Ptx.UNDEFINED);
        if (undefined != null && ptx.info().obstacle().isEmpty()) {
            throw new CompileException(
                    "the LLVM IR does not define " + undefined + "; link what it calls into it first", "");
        }
        return ptx;
    }
}
