#include "machine/crowd/kernels.h"

const stn_column_kernels *stn_column_kernels_for(stance_simd simd) {
    switch (stn_simd_choose(simd)) {
#if defined(STN_X86)
    case STANCE_SIMD_SSE2:
        return &stn_columns_sse2;
    case STANCE_SIMD_AVX2:
        return &stn_columns_avx2;
#elif defined(STN_NEON)
    case STANCE_SIMD_NEON:
        return &stn_columns_neon;
#elif defined(STN_WASM)
    case STANCE_SIMD_WASM:
        return &stn_columns_wasm;
#endif
    default:
        return &stn_columns_portable;
    }
}
