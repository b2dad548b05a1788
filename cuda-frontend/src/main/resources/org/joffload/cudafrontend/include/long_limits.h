// The macros for long and for int64_t. This has no guard, since it comes again after libcu++ has made them long long.
#undef LONG_MAX
#undef LONG_MIN
#undef ULONG_MAX
#undef INT64_MAX
#undef INT64_MIN
#undef UINT64_MAX
#undef INTMAX_MAX
#undef INTMAX_MIN
#undef UINTMAX_MAX
#undef INTPTR_MAX
#undef INTPTR_MIN
#undef UINTPTR_MAX
#undef PTRDIFF_MAX
#undef PTRDIFF_MIN
#undef SIZE_MAX
#undef INT64_C
#undef UINT64_C
#undef INTMAX_C
#undef UINTMAX_C

#define LONG_MAX 9223372036854775807L
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 18446744073709551615UL
#define INT64_MAX LONG_MAX
#define INT64_MIN LONG_MIN
#define UINT64_MAX ULONG_MAX
#define INTMAX_MAX LONG_MAX
#define INTMAX_MIN LONG_MIN
#define UINTMAX_MAX ULONG_MAX
#define INTPTR_MAX LONG_MAX
#define INTPTR_MIN LONG_MIN
#define UINTPTR_MAX ULONG_MAX
#define PTRDIFF_MAX LONG_MAX
#define PTRDIFF_MIN LONG_MIN
#define SIZE_MAX ULONG_MAX
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL
#define INTMAX_C(value) value##L
#define UINTMAX_C(value) value##UL
