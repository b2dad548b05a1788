// Has the compiler write down each kernel's signature and each global's type, as constants in the binary.
// Records.java reads them without loading it.
#pragma once

namespace joffload {

enum class KindCode : uint64_t { kScalar, kPointer, kStruct, kUnsupported };

// 0 for none; otherwise a letter for the sort of primitive, then its size.
template <class T, class = void>
struct ScalarCode {
    static constexpr uint64_t sort = std::is_same<T, bool>::value       ? 'b'
                                     : std::is_floating_point<T>::value ? 'f'
                                     : std::is_signed<T>::value         ? 'i'
                                                                        : 'u';
    static constexpr uint64_t size() {
        if constexpr (std::is_arithmetic<T>::value) return sizeof(T);
        return 0;
    }
    static constexpr uint64_t value = size() > 0 && size() <= 8 ? sort << 8 | size() : 0;
};
template <class T>
struct ScalarCode<T, std::enable_if_t<std::is_enum<T>::value>> : ScalarCode<std::underlying_type_t<T>> {};

// Looks through arrays and vectors.
template <class T, class = void>
struct ElementCode : ScalarCode<T> {};
template <class T>
struct ElementCode<T, std::void_t<typename T::JoffloadElement>> : ScalarCode<typename T::JoffloadElement> {};

template <class T>
using Plain = std::remove_cv_t<std::remove_all_extents_t<T>>;

// 1 for void and for types that are only declared.
template <class T, class = void>
struct Alignment : std::integral_constant<uint64_t, 1> {};
template <class T>
struct Alignment<T, std::enable_if_t<std::is_object<T>::value && (sizeof(T) > 0)>>
    : std::integral_constant<uint64_t, alignof(T)> {};

struct ParameterRecord {
    KindCode kind;
    uint64_t scalar, size, alignment, pointeeAlignment, readOnly;
};

template <class Declared>
constexpr ParameterRecord describeParameter() {
    using T = std::decay_t<Declared>;
    using Pointee = std::remove_pointer_t<T>;
    if constexpr (std::is_reference<Declared>::value || std::is_function<Pointee>::value) {
        return {KindCode::kUnsupported, 0, sizeof(T), alignof(T), 1, 0};
    } else if constexpr (std::is_pointer<T>::value) {
        return {KindCode::kPointer, ElementCode<Plain<Pointee>>::value, sizeof(T),
                alignof(T),         Alignment<Plain<Pointee>>::value,   std::is_const<Pointee>::value};
    } else {
        constexpr uint64_t scalar = ScalarCode<T>::value;
        return {scalar != 0 ? KindCode::kScalar : KindCode::kStruct, scalar, sizeof(T), alignof(T), 1, 0};
    }
}

struct RecordHeader {
    char magic[16] = "joffload-record";
    uint64_t number;
    constexpr RecordHeader(uint64_t number) : number(number) {}
};

template <size_t Count>
struct KernelRecord {
    RecordHeader header;
    uint64_t parameterCount;
    ParameterRecord parameters[Count + 1];
};

template <class... Parameters>
constexpr KernelRecord<sizeof...(Parameters)> describeKernel(uint64_t number, void (*)(Parameters...)) {
    return {number, sizeof...(Parameters), {describeParameter<Parameters>()..., {}}};
}

struct GlobalRecord {
    RecordHeader header;
    uint64_t size, scalar, readOnly;
};

template <class T>
constexpr GlobalRecord describeGlobal(uint64_t number) {
    return {number, sizeof(T), ElementCode<Plain<T>>::value, std::is_const<T>::value};
}

}  // namespace joffload
