#include "support/text.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "support/failure.h"

namespace sim {

std::string format(const char* pattern, ...) {
    va_list values;
    va_start(values, pattern);
    char* text = nullptr;
    if (vasprintf(&text, pattern, values) < 0) abort();
    va_end(values);
    std::string result = text;
    free(text);
    return result;
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    for (size_t start = 0, end; start < text.size(); start = end + 1) {
        end = std::min(text.find(separator, start), text.size());
        if (end > start) parts.push_back(text.substr(start, end - start));
    }
    return parts;
}

std::string replaceAll(std::string text, const std::string& from, const std::string& to) {
    for (size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size()) text.replace(at, from.size(), to);
    return text;
}

std::string hashOf(std::string_view bytes) { return format("%016zx", std::hash<std::string_view>{}(bytes)); }

std::string environment(const char* name, const std::string& fallback) {
    const char* value = getenv(name);
    return value ? value : fallback;
}

}  // namespace sim
