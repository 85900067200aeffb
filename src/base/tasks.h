/* Shares work out through the game's task hook, or else does it in turn. */
#ifndef STN_TASKS_H
#define STN_TASKS_H

#include <stance/base.h>

static inline void stn_run_tasks(const stance_task_hook *hook, stance_task_fn *task, size_t count,
                                 void *context) {
    if (hook && hook->run && count > 1) {
        hook->run(task, count, context, hook->data);
        return;
    }
    for (size_t index = 0; index < count; index++)
        task(index, context);
}

#endif
