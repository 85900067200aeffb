/* Which vector kernels are compiled, and which one runs. AVX2 code is marked function by function,
 * so that no file needs flags of its own. */
#ifndef STN_SIMD_H
#define STN_SIMD_H

#include <stance/base.h>

#if defined(__x86_64__) || defined(_M_X64)
#define STN_X86 1
#if defined(__GNUC__)
#define STN_AVX2 __attribute__((target("avx2")))
#else
#define STN_AVX2
#endif
#elif defined(__aarch64__) || defined(_M_ARM64)
#define STN_NEON 1
#elif defined(__wasm_simd128__)
#define STN_WASM 1
#endif

/* The form to run: `wanted` if this processor has it, and otherwise the best it has. */
stance_simd stn_simd_choose(stance_simd wanted);

#endif
