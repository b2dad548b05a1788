// The conditions by which the compiler checks what the rewriting assumes. Assumption.java writes their uses.
#pragma once

namespace joffload {

// The numbers make each check a type of its own, since a compiler reports a failed one only once.
template <int Kernel, int Number, bool Holds, class T>
struct Check {
    static_assert(Holds);
    using Type = T;
};

template <int Kernel, int Number, bool Holds, class T>
using Assumed = typename Check<Kernel, Number, Holds, T>::Type;

// Enums count only in a source that cannot have given one an operator.
template <class T, bool Enums>
constexpr bool kIsNumber = std::is_arithmetic_v<T> || (Enums && std::is_enum_v<T>);

template <class T, bool Enums>
constexpr bool kIsInteger =
    kIsNumber<T, Enums> && !std::is_floating_point_v<T> && !std::is_same_v<std::remove_cv_t<T>, bool>;

// An array or a function stands for its address, which never changes.
template <class T>
constexpr bool kIsAddress =
    std::is_array_v<std::remove_reference_t<T>> || std::is_function_v<std::remove_reference_t<T>>;

template <class T, bool Enums>
constexpr bool kIsPlain = kIsAddress<T> || (!std::is_volatile_v<T> && (kIsNumber<T, Enums> || std::is_pointer_v<T>));

// Takes the type of an expression, which is no reference for an enumerator or a template's parameter.
template <class T>
constexpr bool kIsConstant = !std::is_reference_v<T> || std::is_const_v<std::remove_reference_t<T>> || kIsAddress<T>;

template <class T, class Element = std::remove_cv_t<std::remove_all_extents_t<std::remove_reference_t<T>>>>
constexpr bool kHasNoMethods = std::is_scalar_v<Element> || kParts<Element> != 0;

}  // namespace joffload
