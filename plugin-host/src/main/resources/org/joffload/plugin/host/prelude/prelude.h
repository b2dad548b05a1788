// Included before every source that the host device compiles.
#pragma once

#include "long_roundings.h"
// It includes math.h, whose overloads it changes.
#include "float_maths.h"

#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

#include <type_traits>
#include <utility>

#include "language.h"
#include "vectors.h"
#include "maths.h"
#include "special_functions.h"
#include "intrinsics.h"
#include "atomics.h"
#include "launch.h"
#include "control.h"
#include "guards.h"
#include "thread_loops.h"
#include "hints.h"
#include "lane_groups.h"
#include "assumptions.h"
#include "context.h"
#include "fibres.h"
#include "warps.h"
#include "records.h"
#include "entry.h"

struct joffload_end_of_prelude;

// HostText reads these names in the preprocessed text.
#ifdef __clang__
struct joffload_compiler_is_clang;
#endif
#ifdef JOFFLOAD_HAS_LIBMVEC
struct joffload_has_libmvec;
#endif
