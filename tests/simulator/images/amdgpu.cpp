// AMDGPU code objects, version 4 and later.
#include "images/elf.h"
#include "images/image.h"
#include "support/text.h"

namespace sim {
namespace {

struct Processor {
    unsigned code;
    const char* name;
    const char* covers = "";  // The chips that run a generic target.
};

// clang-format off
constexpr Processor processors[] = {
    {0x2c, "900"}, {0x2d, "902"}, {0x2e, "904"}, {0x2f, "906"}, {0x30, "908"}, {0x31, "909"}, {0x3f, "90a"},
    {0x32, "90c"}, {0x40, "940"}, {0x4b, "941"}, {0x4c, "942"}, {0x4f, "950"},
    {0x33, "1010"}, {0x34, "1011"}, {0x35, "1012"}, {0x42, "1013"},
    {0x36, "1030"}, {0x37, "1031"}, {0x38, "1032"}, {0x39, "1033"}, {0x3e, "1034"}, {0x3d, "1035"}, {0x45, "1036"},
    {0x41, "1100"}, {0x46, "1101"}, {0x47, "1102"}, {0x44, "1103"},
    {0x43, "1150"}, {0x4a, "1151"}, {0x55, "1152"}, {0x58, "1153"},
    {0x48, "1200"}, {0x4e, "1201"}, {0x49, "1250"},
    {0x51, "9-generic", "900 902 904 906 909 90c"},
    {0x5f, "9-4-generic", "940 941 942 950"},
    {0x52, "10-1-generic", "1010 1011 1012 1013"},
    {0x53, "10-3-generic", "1030 1031 1032 1033 1034 1035 1036"},
    {0x54, "11-generic", "1100 1101 1102 1103 1150 1151 1152 1153"},
    {0x59, "12-generic", "1200 1201"},
};
// clang-format on

const Processor& processorOf(unsigned flags) {
    for (const Processor& processor : processors) {
        if (processor.code == (flags & 0xff)) return processor;
    }
    refuse(Status::noBinary, "unknown processor");
}

bool runsOn(const Processor& processor, const std::string& arch) {
    std::string chip = arch.substr(0, arch.find(':'));
    for (const std::string& name : split(*processor.covers ? processor.covers : processor.name, ' ')) {
        if (chip == "gfx" + name) return true;
    }
    return false;
}

// Returns ":xnack+", ":xnack-", or nothing for code that runs either way.
std::string feature(const char* name, unsigned setting) {
    return setting < 2 ? "" : format(":%s%c", name, setting == 3 ? '+' : '-');
}

// The metadata is MessagePack with sorted keys, so a kernel's limit is the last one before its ".symbol".
unsigned maxThreads(std::string_view metadata, const std::string& descriptor) {
    size_t size = descriptor.size();
    std::string length = size < 32    ? std::string{char(0xa0 + size)}
                         : size < 256 ? std::string{'\xd9', char(size)}
                                      : std::string{'\xda', char(size >> 8), char(size)};
    std::string_view key = ".max_flat_workgroup_size";
    size_t symbol = metadata.find(".symbol" + length + descriptor), at = metadata.rfind(key, symbol);
    if (symbol == metadata.npos || at == metadata.npos) refuse(Status::invalidImage, "a kernel has no metadata");
    auto byte = [&](int index) -> unsigned { return readAt<uint8_t>(metadata, at + key.size() + index); };
    return byte(0) == 0xcd ? byte(1) << 8 | byte(2) : byte(0) == 0xcc ? byte(1) : byte(0);
}

}  // namespace

Image loadAmdGpuImage(const std::string& bytes, const std::string& arch) {
    constexpr int hsaAbi = 64, version4 = 2;
    Elf elf(bytes);
    const Elf64_Ehdr& header = elf.header;
    if (header.e_machine != EM_AMDGPU || header.e_ident[EI_OSABI] != hsaAbi ||
        header.e_ident[EI_ABIVERSION] < version4 || header.e_type != ET_DYN) {
        refuse(Status::invalidImage, "not a linked code object of version 4 or later");
    }
    const Processor& processor = processorOf(header.e_flags);
    std::string sramecc = feature("sramecc", header.e_flags >> 10 & 3),
                xnack = feature("xnack", header.e_flags >> 8 & 3);
    Image image{std::string("gfx") + processor.name + sramecc + xnack, {}, {}};
    if (!runsOn(processor, arch) || !contains(arch, sramecc) || !contains(arch, xnack)) {
        refuse(Status::noBinary, "the code object is for " + image.description);
    }
    // The loader sees no static variables, as they are not in this table.
    for (const Elf::Symbol& symbol : elf.symbols(".dynsym")) {
        if (symbol.st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) != STB_WEAK) {
            refuse(Status::noBinary, "undefined symbol " + symbol.name);
        }
        if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT) continue;
        if (endsWith(symbol.name, ".kd")) {
            image.kernels[symbol.name.substr(0, symbol.name.size() - 3)] = {
                maxThreads(elf.contents(".note"), symbol.name), readAt<uint32_t>(elf.contents(symbol), 0)};
        } else {
            image.globalSizes[symbol.name] = symbol.st_size;
        }
    }
    return image;
}

}  // namespace sim
