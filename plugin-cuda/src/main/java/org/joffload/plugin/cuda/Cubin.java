package org.joffload.plugin.cuda;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.joffload.Extent;
import org.joffload.formats.Allowance;
import org.joffload.formats.Bytes;
import org.joffload.formats.Elf;
import org.joffload.plugin.common.OpenMpRuntime;
import org.joffload.plugin.common.gpu.BinarySymbols;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;

/** Reads NVIDIA's ELF files, of ABI 7 and 8. */
final class Cubin {
    static final ImageFormat FORMAT = new ImageFormat("cubin");

    private static final int MACHINE = 190;
    private static final int ENTRY_POINT = 0x10;
    private static final int ABI_7_EXACT = 0x800;
    private static final int ABI_8_EXACT = 0x8;
    private static final int HAS_DATA = 4;
    private static final int COMPATIBILITY_EXACT = 0x09;
    private static final int REQUIRED_BLOCK = 0x10;
    private static final int PARAMETER = 0x17;
    private static final int LARGE_PARAMETER = 0x45;

    /** A record of the {@code .nv.info} or {@code .nv.compat} sections. */
    private record Attribute(int id, Bytes data) {}

    private final Elf elf;
    private final Map<String, Elf.Section> sections = new HashMap<>();
    private final Allowance allowance;

    private Cubin(MemorySegment file) {
        elf = new Elf(FORMAT.name(), file);
        elf.checkExtents();
        elf.sections().forEach(section -> sections.putIfAbsent(section.name(), section));
        allowance = new Allowance(file.byteSize());
    }

    static boolean starts(MemorySegment file) {
        return Elf.machineOf(file).orElse(0) == MACHINE;
    }

    static Image read(MemorySegment file) {
        return new Image(new Cubin(file).describe(), file);
    }

    private ImageInfo describe() {
        List<Elf.Symbol> symbols = elf.symbols(Elf.SYMBOL_TABLE);
        List<KernelInfo> kernels = symbols.stream()
                .filter(symbol ->
                        symbol.type() == Elf.FUNCTION && symbol.isDefined() && (symbol.other() & ENTRY_POINT) != 0)
                .map(symbol -> kernel(symbol.name()))
                .toList();
        List<GlobalInfo> globals = symbols.stream()
                .filter(Cubin::isVariable)
                .flatMap(symbol -> BinarySymbols.global(symbol.name(), symbol.size()).stream())
                .toList();
        Optional<String> obstacle = OpenMpRuntime.neededBy(
                        symbols.stream().map(Elf.Symbol::name).toList())
                .or(() -> Optional.of("it is relocatable; link it with nvlink, or build it without -rdc")
                        .filter(_ -> elf.isRelocatable()));
        return ConstructedModule.separate(new ImageInfo(FORMAT, target(), Map.of(), obstacle, kernels, globals));
    }

    private static boolean isVariable(Elf.Symbol symbol) {
        String section = symbol.section().map(Elf.Section::name).orElse("");
        return symbol.type() == Elf.OBJECT && (section.startsWith(".nv.global") || section.startsWith(".nv.constant"));
    }

    private String target() {
        long flags = elf.flags();
        return switch (elf.abiVersion()) {
            case 7 -> targetName(flags & 0xFF, (flags & ABI_7_EXACT) != 0);
            case 8 -> targetName(flags >> 8 & 0xFF, (flags & ABI_8_EXACT) != 0);
            default -> "an unknown GPU (ELF ABI " + elf.abiVersion() + ")";
        };
    }

    /** CUDA 13 leaves the flag clear, and says so in a section instead. */
    private String targetName(long number, boolean isFlaggedExact) {
        boolean isExact = isFlaggedExact
                || attributes(".nv.compat").stream()
                        .anyMatch(attribute -> attribute.id() == COMPATIBILITY_EXACT
                                && attribute.data().u8(0, "a .nv.compat value") == 1);
        return "sm_" + number + (isExact ? "a" : "");
    }

    private KernelInfo kernel(String symbol) {
        if (!sections.containsKey(".nv.info." + symbol)) {
            throw elf.bytes().damaged("section .nv.info." + symbol, "is missing");
        }
        Map<Integer, ParameterInfo> parameters = new TreeMap<>();
        Optional<Extent> block = Optional.empty();
        for (Attribute attribute : attributes(".nv.info." + symbol)) {
            Bytes data = attribute.data();
            if (attribute.id() == PARAMETER || attribute.id() == LARGE_PARAMETER) {
                long word = data.u32(8, "a parameter's size");
                parameters.put(
                        data.u16(4, "a parameter's ordinal"),
                        BinarySymbols.opaque(attribute.id() == PARAMETER ? word >>> 18 : word & 0xFFFF));
            } else if (attribute.id() == REQUIRED_BLOCK) {
                block = Optional.of(new Extent(data.u32(0, "reqntid"), data.u32(4, "reqntid"), data.u32(8, "reqntid")));
            }
        }
        if (parameters.keySet().stream().anyMatch(ordinal -> ordinal >= parameters.size())) {
            throw elf.bytes().damaged("a parameter's ordinal in " + symbol, "leaves a gap");
        }
        return BinarySymbols.kernel(symbol, List.copyOf(parameters.values()), block);
    }

    private List<Attribute> attributes(String sectionName) {
        Elf.Section section = sections.get(sectionName);
        if (section == null) {
            return List.of();
        }
        Bytes records = elf.content(section);
        allowance.spend(records.size(), records, "section " + sectionName);
        String field = "a record of " + sectionName;
        List<Attribute> attributes = new ArrayList<>();
        for (long at = 0; at < records.size(); ) {
            boolean hasData = records.u8(at, field) == HAS_DATA;
            Bytes data = hasData
                    ? records.slice(at + 4, records.u16(at + 2, field), field)
                    : records.slice(at + 2, 2, field);
            attributes.add(new Attribute(records.u8(at + 1, field), data));
            at += 4 + (hasData ? data.size() : 0);
        }
        return attributes;
    }
}
