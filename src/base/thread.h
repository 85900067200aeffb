/* Threads, and a place for them to sleep, on each system. Include this before any other header. */
#ifndef STN_THREAD_H
#define STN_THREAD_H

#include "base/system.h"

#include <stdbool.h>

#if defined(_WIN32)

#include <process.h>
#include <stdint.h>

#define STN_THREAD_MAIN(name, argument) static unsigned __stdcall name(void *argument)

typedef HANDLE stn_thread;

typedef struct {
    SRWLOCK lock;
    CONDITION_VARIABLE wake;
} stn_monitor;

static inline long stn_processor_count(void) {
    SYSTEM_INFO info;
    GetSystemInfo(&info);
    return (long)info.dwNumberOfProcessors;
}

/* Unlike CreateThread, this sets up the C runtime, which the game's tasks may use. */
static inline bool stn_thread_start(stn_thread *thread, unsigned(__stdcall *run)(void *),
                                    void *argument) {
    *thread = (HANDLE)_beginthreadex(NULL, 0, run, argument, 0, NULL);
    return *thread != NULL;
}

static inline void stn_thread_join(stn_thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

#define stn_monitor_create(monitor)                                                                \
    (*(monitor) = (stn_monitor){SRWLOCK_INIT, CONDITION_VARIABLE_INIT})
#define stn_monitor_destroy(monitor) ((void)(monitor))
#define stn_monitor_enter(monitor) AcquireSRWLockExclusive(&(monitor)->lock)
#define stn_monitor_leave(monitor) ReleaseSRWLockExclusive(&(monitor)->lock)
#define stn_monitor_wait(monitor)                                                                  \
    SleepConditionVariableSRW(&(monitor)->wake, &(monitor)->lock, INFINITE, 0)
#define stn_monitor_wake_all(monitor) WakeAllConditionVariable(&(monitor)->wake)

#elif !defined(STANCE_NO_THREADS)

#define STN_THREAD_MAIN(name, argument) static void *name(void *(argument))

typedef pthread_t stn_thread;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t wake;
} stn_monitor;

static inline long stn_processor_count(void) {
    return sysconf(_SC_NPROCESSORS_ONLN);
}

static inline bool stn_thread_start(stn_thread *thread, void *(*run)(void *), void *argument) {
    return pthread_create(thread, NULL, run, argument) == 0;
}

static inline void stn_thread_join(stn_thread thread) {
    pthread_join(thread, NULL);
}

#define stn_monitor_create(monitor)                                                                \
    (pthread_mutex_init(&(monitor)->lock, NULL), pthread_cond_init(&(monitor)->wake, NULL))
#define stn_monitor_destroy(monitor)                                                               \
    (pthread_cond_destroy(&(monitor)->wake), pthread_mutex_destroy(&(monitor)->lock))
#define stn_monitor_enter(monitor) pthread_mutex_lock(&(monitor)->lock)
#define stn_monitor_leave(monitor) pthread_mutex_unlock(&(monitor)->lock)
#define stn_monitor_wait(monitor) pthread_cond_wait(&(monitor)->wake, &(monitor)->lock)
#define stn_monitor_wake_all(monitor) pthread_cond_broadcast(&(monitor)->wake)

#endif

#endif
