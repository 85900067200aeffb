/* What every layer of Stance shares: results, errors, memory, tasks and plain maths types. */
#ifndef STANCE_BASE_H
#define STANCE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define STANCE_VERSION "0.1.0"

#if defined(_WIN32) && defined(STANCE_BUILDING_SHARED)
#define STANCE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define STANCE_API __attribute__((visibility("default")))
#else
#define STANCE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The STANCE_VERSION of the library that is running, which a program may have loaded since. */
STANCE_API const char *stance_version(void);

/* A refusal is an ordinary answer. A fault is the caller's mistake, and also goes to the fault
 * handler. Both leave everything valid. */
typedef enum {
    /* These three have `ok` set. */
    STANCE_OK,
    STANCE_DEFERRED,   /* accepted; applied when the running callback returns */
    STANCE_SAME_STATE, /* accepted; there was nothing to do */

    /* Refusals. */
    STANCE_UNKNOWN_STATE,
    STANCE_BAD_NAME,
    STANCE_DUPLICATE_NAME,
    STANCE_CONFLICT, /* this callback has already asked for something else */
    STANCE_EXIT_LOCKED,
    STANCE_EXIT_GUARD,
    STANCE_ENTER_GUARD,
    STANCE_SHUTTING_DOWN,

    /* Faults. */
    STANCE_BAD_ARGUMENT,
    STANCE_REENTRANT,
    STANCE_CHAIN_TOO_LONG,
    STANCE_EVENT_OVERFLOW, /* an animator's events would not all fit */
    STANCE_NOT_FINITE,     /* an expression's result was replaced by zero */
    STANCE_SCRIPT_ERROR,   /* a script's callback failed */

    /* More refusals. */
    STANCE_AMBIGUOUS_NAME,
    STANCE_UNKNOWN_NAME, /* of a variable, guard, joint or the like */
    STANCE_UNKNOWN_CLIP,
    STANCE_ACTION_BUSY, /* the playing action outranks the new one */
    STANCE_STALE_TARGET,
    STANCE_BAD_EXPRESSION,
    STANCE_UNHANDLED, /* no rule or callback took the event */
    STANCE_EMPTY,     /* nothing is queued, pushed or remembered */
    STANCE_FULL,      /* a stack, event buffer or mailbox has no room */
    STANCE_IN_USE,    /* cannot be changed now that it has users */
    STANCE_TOO_LARGE, /* past a stated limit, or more than the caller's buffer holds */
    STANCE_OUT_OF_MEMORY,
    STANCE_IO_ERROR,
    STANCE_BAD_FILE,    /* damaged, or not of the format */
    STANCE_UNSUPPORTED, /* well formed, but newer than this library or outside what it does */
    STANCE_MISMATCH,    /* made for other charts or another rig */

    /* Another fault. */
    STANCE_BROKEN_INVARIANT
} stance_status;

/* `detail` is never NULL. For a blocked change it names the lock or guard, and is good until the
 * next call that changes that machine. stance_last_error has the whole sentence. */
typedef struct {
    bool ok;
    stance_status status;
    const char *detail;
} stance_result;

/* A sentence for this thread's last refusal or fault. "" when clear, never NULL. */
STANCE_API const char *stance_last_error(void);

/* The status in lower case without its prefix, such as "exit_locked". */
STANCE_API const char *stance_status_name(stance_status status);

/* The default handler prints one line to stderr. */
typedef void stance_fault_fn(stance_status status, const char *message, void *data);

/* A ready handler that prints the message and stops the program. */
STANCE_API void stance_fault_abort(stance_status status, const char *message, void *data);

/* Hears of a flaw that a call succeeds in spite of. `message` lasts until it returns. */
typedef void stance_warning_fn(const char *message, void *data);

/* All zero means malloc and free. `allocate` returns memory aligned for any type, or NULL.
 * `release` is never given NULL. */
typedef struct {
    void *(*allocate)(size_t size, void *data);
    void (*release)(void *block, void *data);
    void *data;
} stance_allocator;

/* Where saves, recordings, traces and exports go. `write` returns false when it could not. */
typedef struct {
    bool (*write)(const void *bytes, size_t size, void *data);
    void *data;
} stance_sink;

/* A place in a script or SCXML file. Both count from 1, columns in characters; 0 is unknown. */
typedef struct {
    int line, column;
} stance_place;

typedef void stance_task_fn(size_t index, void *context);

/* How Stance hands work to a job system. `run` calls `task` once for each index below `count`, in
 * any order and on any threads, and returns when all are done. All zero runs them in place. */
typedef struct {
    void (*run)(stance_task_fn *task, size_t count, void *context, void *data);
    void *data;
} stance_task_hook;

/* A small pool for games that have no job system. One thread hands it work at a time. */
typedef struct stance_thread_pool stance_thread_pool;

typedef struct {
    int threads; /* counting the caller's own; 0 means one for each processor */
    stance_allocator allocator;
} stance_thread_pool_desc;

STANCE_API stance_thread_pool *stance_thread_pool_create(const stance_thread_pool_desc *desc);
STANCE_API void stance_thread_pool_destroy(stance_thread_pool *pool);
STANCE_API stance_task_hook stance_thread_pool_hook(stance_thread_pool *pool);

/* The forms of the vector kernels. All give the same bits; the default is the fastest. */
typedef enum {
    STANCE_SIMD_BEST,
    STANCE_SIMD_SCALAR,
    STANCE_SIMD_SSE2,
    STANCE_SIMD_AVX2,
    STANCE_SIMD_NEON,
    STANCE_SIMD_WASM /* SIMD128, when built with -msimd128 */
} stance_simd;

STANCE_API bool stance_simd_available(stance_simd simd);
/* "scalar", "sse2", "avx2", "neon" or "wasm". For STANCE_SIMD_BEST, the one this processor gets. */
STANCE_API const char *stance_simd_name(stance_simd simd);

/* Space is glTF's: right-handed, Y up, +Z forward, metres, radians, seconds. */
typedef struct {
    float x, y, z;
} stance_vec3;

typedef struct {
    float x, y, z, w;
} stance_quat;

#ifdef __cplusplus
}
#endif

#endif
