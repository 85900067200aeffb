/* Sequentially consistent operations on a plain long. MSVC has no <stdatomic.h> by default. */
#ifndef STN_ATOMIC_H
#define STN_ATOMIC_H

#if defined(__GNUC__)
#define stn_atomic_load(place) __atomic_load_n(place, __ATOMIC_SEQ_CST)
#define stn_atomic_exchange(place, value) __atomic_exchange_n(place, value, __ATOMIC_SEQ_CST)
#define stn_atomic_add(place, value) __atomic_fetch_add(place, value, __ATOMIC_SEQ_CST)
#else
#include <intrin.h>
#define stn_atomic_load(place) _InterlockedOr(place, 0)
#define stn_atomic_exchange(place, value) _InterlockedExchange(place, value)
#define stn_atomic_add(place, value) _InterlockedExchangeAdd(place, value)
#endif

/* One round of waiting for another thread; `round` counts from 0. The first few only spin, and
 * the later ones give up the processor. */
void stn_back_off(unsigned round);

#endif
