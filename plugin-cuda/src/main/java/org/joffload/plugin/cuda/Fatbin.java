package org.joffload.plugin.cuda;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.joffload.formats.Allowance;
import org.joffload.formats.Bytes;
import org.joffload.formats.Compression;
import org.joffload.formats.Elf;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;

/** Reads NVIDIA's container, alone or in a host file. NVIDIA does not publish it, so the fields' names are ours. */
final class Fatbin {
    private static final String FORMAT = "fatbin";
    private static final String MAGIC = "\120\355\125\272";
    // The second has relocatable code. Once that has been linked, the first has all of it too.
    private static final List<String> HOST_SECTIONS = List.of(".nv_fatbin", "__nv_relfatbin");
    private static final int HEADER_BYTES = 16;
    private static final int ENTRY_BYTES = 64;
    private static final int PTX = 1;
    private static final int CUBIN = 2;
    private static final int LTO_IR = 8;
    private static final long LZ4 = 0x2000;
    private static final long ZSTD = 0x8000;
    private static final long FAMILY = 0x200000;

    private final Allowance allowance;
    private final List<Image> images = new ArrayList<>();
    private int units;

    private Fatbin(MemorySegment file) {
        allowance = new Allowance(file.byteSize());
    }

    /** Returns nothing for bytes that hold no fatbin. */
    static List<Image> imagesIn(MemorySegment file) {
        Fatbin reader = new Fatbin(file);
        Bytes bytes = new Bytes(FORMAT, file);
        if (bytes.hasAt(0, MAGIC)) {
            reader.readAll(bytes, false);
            if (reader.images.isEmpty()) {
                throw bytes.damaged("the size of the entries", "is 0");
            }
        } else if (Elf.isHostFile(file)) {
            Elf host = new Elf("ELF file", file);
            for (String name : HOST_SECTIONS) {
                if (reader.images.stream()
                        .allMatch(image -> image.info().kernels().isEmpty())) {
                    host.sections().stream()
                            .filter(section -> section.name().equals(name))
                            .forEach(section -> reader.readAll(
                                    new Bytes(FORMAT, host.content(section).segment()), true));
                }
            }
        }
        return reader.images;
    }

    /** In a host file, each fatbin comes from a source of its own. */
    private void readAll(Bytes bytes, boolean isInHostFile) {
        allowance.spend(bytes.size(), bytes, "the size");
        for (long at = 0; at < bytes.size(); ) {
            if (!bytes.hasAt(at, MAGIC)) {
                throw bytes.damaged("the magic at offset " + at, "is missing");
            }
            int version = bytes.u16(at + 4, "the version");
            if (version != 1) {
                throw bytes.unknownVersion(version, "version 1");
            }
            long start = at + atLeast(HEADER_BYTES, bytes.u16(at + 6, "the header size"), bytes, "the header size");
            Bytes entries = bytes.slice(start, bytes.u64(at + 8, "the size of the entries"), "the size of the entries");
            int first = images.size();
            for (long entry = 0; entry < entries.size(); ) {
                entry += readEntry(entries.from(entry, "an entry"));
            }
            if (isInHostFile) {
                makeUnit(images.subList(first, images.size()));
            }
            at = bytes.skipZeros(start + entries.size());
        }
    }

    private void makeUnit(List<Image> ofOneFatbin) {
        // Linking adds images with nothing in them.
        ofOneFatbin.removeIf(image -> image.info().kernels().isEmpty()
                && image.info().globals().isEmpty()
                && image.info().obstacle().isEmpty());
        ofOneFatbin.replaceAll(image -> image.inUnit(units));
        units += ofOneFatbin.isEmpty() ? 0 : 1;
    }

    /** Returns the entry's size. */
    private long readEntry(Bytes entry) {
        allowance.countImage(entry);
        long headerSize = atLeast(ENTRY_BYTES, entry.u32(4, "an entry's header size"), entry, "an entry's header size");
        Bytes payload = entry.slice(headerSize, entry.u64(8, "an entry's payload size"), "an entry's payload size");
        long flags = entry.bits64(40, "an entry's flags");
        String target = "sm_" + entry.u32(28, "an entry's SM");
        int kind = entry.u16(0, "an entry's kind");
        images.add(
                switch (kind) {
                    case PTX ->
                        Ptx.read(plain(entry, payload, flags))
                                .orElseThrow(() -> entry.damaged("the payload for " + target, "is not PTX"));
                    case CUBIN -> cubin(entry, plain(entry, payload, flags), flags);
                    case LTO_IR -> unusable("LTO IR", target, "it has yet to be linked; build without -dlto");
                    default -> unusable("fatbin entry of kind " + kind, target, "that kind is not known");
                });
        return headerSize + payload.size();
    }

    private MemorySegment plain(Bytes entry, Bytes payload, long flags) {
        if ((flags & (LZ4 | ZSTD)) == 0) {
            return payload.segment();
        }
        Bytes compressed = payload.slice(0, entry.u32(16, "an entry's compressed size"), "an entry's compressed size");
        Compression method = (flags & ZSTD) != 0 ? Compression.ZSTD : Compression.LZ4;
        return MemorySegment.ofArray(method.expand(compressed, entry.u64(56, "the plain size"), allowance));
    }

    private static Image cubin(Bytes entry, MemorySegment bytes, long flags) {
        if (!Cubin.starts(bytes)) {
            throw entry.damaged("an entry's payload", "is not a cubin");
        }
        Image cubin = Cubin.read(bytes);
        // Only the container tells a cubin for a family from a plain one.
        boolean isForFamily = (flags & FAMILY) != 0 && cubin.info().target().matches("sm_\\d+");
        return isForFamily ? new Image(cubin.info().withTarget(cubin.info().target() + "f"), bytes) : cubin;
    }

    private static Image unusable(String format, String target, String reason) {
        return new Image(
                ImageInfo.unusable(new ImageFormat(format), target, reason), MemorySegment.ofArray(new byte[0]));
    }

    private static long atLeast(int least, long size, Bytes bytes, String field) {
        if (size < least) {
            throw bytes.damaged(field, "is " + size + ", which is less than " + least);
        }
        return size;
    }
}
