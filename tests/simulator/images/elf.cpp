#include "images/elf.h"

#include "images/image.h"
#include "support/system.h"
#include "support/text.h"

namespace sim {
namespace {

std::string firstBytes(const void* start, size_t size) {
    constexpr size_t largestImage = 256 << 20;
    auto bytes = size <= largestImage ? readForeign(start, size) : std::nullopt;
    if (!bytes) refuse(Status::invalidImage, "the image points outside itself");
    return *bytes;
}

}  // namespace

bool isElf(std::string_view bytes) { return startsWith(bytes, ELFMAG); }

std::string imageBytes(const void* start) {
    auto text = static_cast<const char*>(start);
    if (strncmp(text, ELFMAG, SELFMAG) != 0) return text;
    auto header = readAt<Elf64_Ehdr>(firstBytes(start, sizeof(Elf64_Ehdr)), 0);
    size_t end = std::max(header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr),
                          header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr));
    std::string tables = firstBytes(start, end);
    for (size_t i = 0; i < header.e_shnum; i++) {
        auto section = readAt<Elf64_Shdr>(tables, header.e_shoff + i * sizeof(Elf64_Shdr));
        if (section.sh_type != SHT_NOBITS) end = std::max(end, section.sh_offset + section.sh_size);
    }
    return firstBytes(start, end);
}

Elf::Elf(std::string_view bytes) : header(readAt<Elf64_Ehdr>(bytes, 0)), bytes(bytes) {
    if (!isElf(bytes) || header.e_ident[EI_CLASS] != ELFCLASS64) refuse(Status::invalidImage, "not an ELF64 file");
    if (section(header.e_shstrndx).sh_type != SHT_STRTAB) refuse(Status::invalidImage, "no section names");
}

Elf64_Shdr Elf::section(size_t index) const {
    if (index >= header.e_shnum) refuse(Status::invalidImage, "no such section");
    return readAt<Elf64_Shdr>(bytes, header.e_shoff + index * sizeof(Elf64_Shdr));
}

Elf64_Shdr Elf::find(const std::string& name) const {
    for (size_t i = 0; i < header.e_shnum; i++) {
        if (nameAt(header.e_shstrndx, section(i).sh_name) == name) return section(i);
    }
    return {};
}

std::string_view Elf::contents(const Elf64_Shdr& section) const {
    if (section.sh_type == SHT_NOBITS) return {};
    if (section.sh_offset > bytes.size()) refuse(Status::invalidImage, "a section lies outside the image");
    return bytes.substr(section.sh_offset, section.sh_size);
}

std::string_view Elf::contents(const Symbol& symbol) const {
    Elf64_Shdr home = section(symbol.st_shndx);
    std::string_view all = contents(home);
    return all.substr(std::min(symbol.st_value - home.sh_addr, all.size()));
}

std::string_view Elf::nameAt(size_t table, size_t offset) const {
    std::string_view names = contents(section(table));
    if (offset >= names.size()) refuse(Status::invalidImage, "a name lies outside its table");
    return names.substr(offset, names.find('\0', offset) - offset);
}

std::vector<Elf::Symbol> Elf::symbols(const std::string& table) const {
    Elf64_Shdr found = find(table);
    std::vector<Symbol> all;
    for (size_t at = sizeof(Elf64_Sym); at < found.sh_size; at += sizeof(Elf64_Sym)) {
        auto symbol = readAt<Elf64_Sym>(contents(found), at);
        all.push_back({symbol, std::string(nameAt(found.sh_link, symbol.st_name))});
    }
    return all;
}

}  // namespace sim
