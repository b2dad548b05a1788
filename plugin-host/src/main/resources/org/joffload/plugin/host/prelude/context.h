// Switches a CPU thread from one stack to another.
#pragma once

#if defined(__x86_64__) && defined(__ELF__) && !defined(JOFFLOAD_PORTABLE_FIBRES)

extern "C" __attribute__((visibility("hidden"))) void joffload_switch_stack(void** saved, void* next);
asm(R"(
    .pushsection .text
    .globl joffload_switch_stack
    .hidden joffload_switch_stack
joffload_switch_stack:
    pushq %rbp; pushq %rbx; pushq %r12; pushq %r13; pushq %r14; pushq %r15
    movq %rsp, (%rdi)
    movq %rsi, %rsp
    popq %r15; popq %r14; popq %r13; popq %r12; popq %rbx; popq %rbp
    ret
    .popsection
)");

namespace joffload {

struct Context {
    void* stackPointer;

    void prepare(char* stack, size_t bytes, void (*start)()) {
        // Six registers to pop and the address to return to, leaving the stack aligned as after a call.
        void** frame = reinterpret_cast<void**>(stack + bytes) - 8;
        frame[6] = reinterpret_cast<void*>(start);
        frame[7] = nullptr;
        stackPointer = frame;
    }

    void switchTo(Context& next) { joffload_switch_stack(&stackPointer, next.stackPointer); }
};

}  // namespace joffload

#else

#include <ucontext.h>

namespace joffload {

struct Context {
    ucontext_t state;

    void prepare(char* stack, size_t bytes, void (*start)()) {
        getcontext(&state);
        state.uc_stack.ss_sp = stack;
        state.uc_stack.ss_size = bytes;
        makecontext(&state, start, 0);
    }

    void switchTo(Context& next) { swapcontext(&state, &next.state); }
};

}  // namespace joffload

#endif
