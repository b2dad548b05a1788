// The pattern in memory that a program has no right to read.
#pragma once

#include <cstring>

namespace sim {

constexpr unsigned char poisonByte = 0xA5;

inline void poison(void* start, size_t size) { memset(start, poisonByte, size); }

inline bool isPoison(const void* start, size_t size) {
    auto bytes = static_cast<const unsigned char*>(start);
    return size == 0 || (bytes[0] == poisonByte && memcmp(bytes, bytes + 1, size - 1) == 0);
}

}  // namespace sim
