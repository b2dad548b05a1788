// The bytes behind an allocation: poisoned when fresh, and fenced by poison on both sides.
#pragma once

#include <cstddef>

namespace sim {

class Storage {
  public:
    explicit Storage(size_t size);
    Storage(const Storage&) = delete;
    ~Storage();

    char* data() const { return base + fence; }
    bool fencesIntact() const;
    void poisonAll();

  private:
    static constexpr size_t fence = 256;  // Also the alignment that the vendors promise.

    bool isMapped() const;

    size_t size, total;
    char* base;
};

}  // namespace sim
