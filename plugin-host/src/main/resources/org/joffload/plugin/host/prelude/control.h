// CUDA's clocks, sleep, breakpoint and hints to the compiler.
#pragma once

// As on a GPU, only differences within one thread mean anything.
#if defined(__x86_64__)
JOFFLOAD_BUILTIN long long clock64() { return __builtin_ia32_rdtsc(); }
#define JOFFLOAD_HAS_CLOCK 1
#elif defined(__aarch64__)
JOFFLOAD_BUILTIN long long clock64() {
    long long ticks;
    asm volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}
#define JOFFLOAD_HAS_CLOCK 1
#endif
#ifdef JOFFLOAD_HAS_CLOCK
JOFFLOAD_BUILTIN long clock() { return clock64(); }
#endif

// CUDA promises no more than a sleep of between nothing and twice the time.
JOFFLOAD_BUILTIN void __nanosleep(unsigned) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

// With no debugger attached, a breakpoint ends the launch on a GPU too.
JOFFLOAD_BUILTIN void __brkpt() { joffload::fault("__brkpt()"); }

#ifndef __clang__
#define __builtin_assume(...) ((void)sizeof(bool(__VA_ARGS__)))
#endif
