#include "base/simd.h"

#if defined(STN_X86) && !defined(__GNUC__)
#include <intrin.h>
#endif

static stance_simd best_simd(void) {
#if defined(STN_X86) && defined(__GNUC__)
    return __builtin_cpu_supports("avx2") ? STANCE_SIMD_AVX2 : STANCE_SIMD_SSE2;
#elif defined(STN_X86)
    int features[4];
    /* Asked for a leaf past its highest, a processor answers with another leaf's bits. */
    __cpuid(features, 0);
    if (features[0] < 7)
        return STANCE_SIMD_SSE2;
    __cpuid(features, 1);
    bool system_saves_avx = (features[2] >> 27 & 1) && (_xgetbv(0) & 6) == 6;
    __cpuidex(features, 7, 0);
    return system_saves_avx && (features[1] >> 5 & 1) ? STANCE_SIMD_AVX2 : STANCE_SIMD_SSE2;
#elif defined(STN_NEON)
    return STANCE_SIMD_NEON;
#elif defined(STN_WASM)
    return STANCE_SIMD_WASM;
#else
    return STANCE_SIMD_SCALAR;
#endif
}

bool stance_simd_available(stance_simd simd) {
    stance_simd best = best_simd();
    return simd == STANCE_SIMD_BEST || simd == STANCE_SIMD_SCALAR || simd == best ||
           (simd == STANCE_SIMD_SSE2 && best == STANCE_SIMD_AVX2);
}

stance_simd stn_simd_choose(stance_simd wanted) {
    return wanted != STANCE_SIMD_BEST && stance_simd_available(wanted) ? wanted : best_simd();
}

const char *stance_simd_name(stance_simd simd) {
    static const char *const names[] = {"", "scalar", "sse2", "avx2", "neon", "wasm"};
    if (simd == STANCE_SIMD_BEST)
        simd = best_simd();
    return (unsigned)simd <= STANCE_SIMD_WASM ? names[simd] : "unknown";
}
