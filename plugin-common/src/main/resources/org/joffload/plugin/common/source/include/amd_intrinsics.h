// What CUDA has built in and hipRTC lacks.
#ifndef JOFFLOAD_AMD_INTRINSICS_H
#define JOFFLOAD_AMD_INTRINSICS_H

#define __trap() __builtin_trap()
#define __grid_constant__

#endif
