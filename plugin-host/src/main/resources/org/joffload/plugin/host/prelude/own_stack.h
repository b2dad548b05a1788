// Calls entry(launch, worker) on another stack, so that an application's thread can run a kernel that it waits for.
// Where a library lacks this function, its kernels run only on the runtime's threads.
#pragma once

#if defined(__x86_64__) && defined(__linux__)
asm(R"(
    .pushsection .text
    .globl joffload_call_on_stack
    .type joffload_call_on_stack, @function
joffload_call_on_stack:
    pushq %rbp
    movq %rsp, %rbp
    movq %rcx, %rsp
    call *%rdx
    leave
    ret
    .popsection
)");
#endif
