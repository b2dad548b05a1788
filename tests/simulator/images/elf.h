// A reader of ELF64 files that refuses whatever points outside the file.
#pragma once

#include <elf.h>

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "support/failure.h"

namespace sim {

template <class T>
T readAt(std::string_view bytes, size_t offset) {
    if (offset > bytes.size() || sizeof(T) > bytes.size() - offset) refuse(Status::invalidImage, "truncated image");
    T value;
    memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
}

bool isElf(std::string_view bytes);

// Borrows the bytes.
class Elf {
  public:
    struct Symbol : Elf64_Sym {
        std::string name;
    };

    explicit Elf(std::string_view bytes);

    // A section that is absent has no contents and size 0.
    std::string_view contents(const std::string& section) const { return contents(find(section)); }
    size_t size(const std::string& section) const { return find(section).sh_size; }

    std::vector<Symbol> symbols(const std::string& table) const;

    // Returns the bytes from a symbol to the end of its section.
    std::string_view contents(const Symbol& symbol) const;

    const Elf64_Ehdr header;

  private:
    Elf64_Shdr section(size_t index) const;
    Elf64_Shdr find(const std::string& name) const;
    std::string_view contents(const Elf64_Shdr& section) const;
    std::string_view nameAt(size_t table, size_t offset) const;

    std::string_view bytes;
};

}  // namespace sim
