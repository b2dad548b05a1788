package org.joffload.plugin.amdgpu;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.joffload.formats.Elf;
import org.joffload.plugin.common.OpenMpRuntime;
import org.joffload.plugin.common.gpu.BinarySymbols;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;

/** Reads AMDGPU code objects, from version 3 on. */
final class CodeObject {
    static final ImageFormat FORMAT = new ImageFormat("AMDGPU code object");

    static final String VERSION = "code object version";
    private static final int MACHINE = 224;
    private static final int HSA = 64;
    private static final int METADATA_NOTE = 32;
    private static final Feature XNACK = new Feature("xnack", 0x100, 8);
    private static final Feature SRAMECC = new Feature("sramecc", 0x200, 10);
    private static final int OFF = 2;
    private static final int ON = 3;

    /** Where {@code e_flags} has a feature's setting. */
    private record Feature(String name, long bitInVersion3, int shift) {}

    private CodeObject() {}

    static boolean starts(MemorySegment file) {
        return Elf.machineOf(file).orElse(0) == MACHINE;
    }

    static Image read(MemorySegment file) {
        Elf elf = new Elf(FORMAT.name(), file);
        elf.checkExtents();
        int version = elf.abiVersion() + 2;
        if (elf.osAbi() != HSA || version < 3) {
            String reason = elf.osAbi() == HSA ? "version 2 is too old for ROCm 6" : "it is not for amdhsa";
            return new Image(
                    ImageInfo.unusable(
                            FORMAT, Processors.withNumber(elf.flags() & 0xFF).orElse(""), reason),
                    file);
        }
        Metadata metadata = Metadata.read(elf.note("AMDGPU", METADATA_NOTE)
                .orElseThrow(() -> elf.bytes().damaged("the AMDGPU metadata note", "is missing")));
        List<Elf.Symbol> symbols = elf.symbols(elf.isRelocatable() ? Elf.SYMBOL_TABLE : Elf.DYNAMIC_SYMBOL_TABLE);
        List<GlobalInfo> globals = symbols.stream()
                .filter(symbol -> symbol.type() == Elf.OBJECT && symbol.isDefined())
                .flatMap(symbol -> BinarySymbols.global(symbol.name(), symbol.size()).stream())
                .toList();
        Optional<String> obstacle = OpenMpRuntime.neededBy(
                        symbols.stream().map(Elf.Symbol::name).toList())
                .or(() -> Optional.of("it is relocatable; link it with ld.lld -shared")
                        .filter(_ -> elf.isRelocatable()));
        return new Image(
                new ImageInfo(
                        FORMAT,
                        target(elf.flags(), version, metadata),
                        Map.of(VERSION, "" + version),
                        obstacle,
                        metadata.kernels(),
                        globals),
                file);
    }

    /** The metadata names the target from version 4 on, so a processor that is newer than our table has a name too. */
    private static String target(long flags, int version, Metadata metadata) {
        Optional<String> processor = Processors.withNumber(flags & 0xFF);
        if (processor.isEmpty()) {
            return TargetId.parse(metadata.target().replaceFirst("^.*?--", ""))
                    .map(TargetId::toString)
                    .orElse("an unknown processor (0x" + Long.toHexString(flags & 0xFF) + ")");
        }
        Map<String, Boolean> features = new HashMap<>();
        setting(flags, version, XNACK).ifPresent(on -> features.put(XNACK.name(), on));
        setting(flags, version, SRAMECC).ifPresent(on -> features.put(SRAMECC.name(), on));
        return new TargetId(processor.get(), features).toString();
    }

    private static Optional<Boolean> setting(long flags, int version, Feature feature) {
        if (version == 3) {
            // Its one bit is also clear where the processor lacks the feature.
            return (flags & feature.bitInVersion3()) != 0 ? Optional.of(true) : Optional.empty();
        }
        long bits = flags >> feature.shift() & 3;
        return bits == ON || bits == OFF ? Optional.of(bits == ON) : Optional.empty();
    }
}
