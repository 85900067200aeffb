/* A lock for short sections, which needs no setting up or tearing down. Starts as all zero. */
#ifndef STN_MUTEX_H
#define STN_MUTEX_H

typedef struct {
    long held;
} stn_mutex;

void stn_mutex_lock(stn_mutex *mutex);
void stn_mutex_unlock(stn_mutex *mutex);

#endif
