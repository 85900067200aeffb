#include "base/system.h"

#include "base/atomic.h"
#include "base/mutex.h"

#include <time.h>

enum { SPINNING_ROUNDS = 200, YIELDING_ROUNDS = 2000 };

static void relax_processor(void) {
#if defined(_WIN32)
    YieldProcessor();
#elif defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Yielding does not let a thread of lower priority run, so a long wait sleeps. */
void stn_back_off(unsigned round) {
    if (round < SPINNING_ROUNDS) {
        relax_processor();
        return;
    }
#if defined(_WIN32)
    if (round < YIELDING_ROUNDS)
        SwitchToThread();
    else
        Sleep(1);
#elif !defined(STANCE_NO_THREADS)
    if (round < YIELDING_ROUNDS)
        sched_yield();
    else
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
#endif
}

void stn_mutex_lock(stn_mutex *mutex) {
    unsigned round = 0;
    while (stn_atomic_exchange(&mutex->held, 1))
        while (stn_atomic_load(&mutex->held))
            stn_back_off(round++);
}

void stn_mutex_unlock(stn_mutex *mutex) {
    stn_atomic_exchange(&mutex->held, 0);
}
