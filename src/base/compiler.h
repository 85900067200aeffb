/* Hints that only some compilers take. */
#ifndef STN_COMPILER_H
#define STN_COMPILER_H

#if defined(__GNUC__)
#define STN_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define STN_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define STN_INLINE static inline __attribute__((always_inline))
#define STN_NOINLINE __attribute__((noinline))
#define STN_PREFETCH(address) __builtin_prefetch(address)
#define STN_THREAD_LOCAL _Thread_local
#define STN_UNROLL _Pragma("GCC unroll 8")
#define STN_KEEP_LOOP                                                                              \
    _Pragma("GCC unroll 1") /* a loop is vectorised, and its unrolled form is not */
#define STN_UNROLL_WHOLE _Pragma("GCC unroll 64")
#else
#define STN_LIKELY(condition) (condition)
#define STN_UNLIKELY(condition) (condition)
#define STN_INLINE static __forceinline
#define STN_NOINLINE __declspec(noinline)
#define STN_PREFETCH(address) ((void)(address))
#define STN_THREAD_LOCAL __declspec(thread)
#define STN_UNROLL
#define STN_KEEP_LOOP
#define STN_UNROLL_WHOLE
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define STN_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define STN_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define STN_PRINTF(text, first)
#endif

#define STN_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The position of the lowest set bit. `bits` is not zero. */
static inline unsigned stn_lowest_bit(unsigned long long bits) {
#if defined(__GNUC__)
    return (unsigned)__builtin_ctzll(bits);
#else
    unsigned position = 0;
    while (!(bits >> position & 1))
        position++;
    return position;
#endif
}

#endif
