// Small helpers for strings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sim {

inline bool startsWith(std::string_view text, std::string_view start) { return text.substr(0, start.size()) == start; }

inline bool endsWith(std::string_view text, std::string_view end) {
    return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// Leaves out empty parts.
std::vector<std::string> split(const std::string& text, char separator);

std::string replaceAll(std::string text, const std::string& from, const std::string& to);

// Returns 16 hex digits that serve as a file name for this content.
std::string hashOf(std::string_view bytes);

std::string environment(const char* name, const std::string& fallback = "");

}  // namespace sim
