/* Assertions state what the library's own code keeps true. A caller's mistake is a fault instead.
 * They are off unless STN_ASSERTIONS is defined, so a game's debug build does not pay for them.
 * The static analyser reads them in every configuration. */
#ifndef STN_BASE_ASSERT_H
#define STN_BASE_ASSERT_H

#if defined(STN_ASSERTIONS) || defined(__clang_analyzer__)
#undef NDEBUG
#include <assert.h>
#define STN_ASSERT(condition) assert(condition)
#else
#define STN_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
