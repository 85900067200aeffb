/* The variables that all of a stage's targets share. Each chart declares those that it uses, and
 * they meet by name. The stage keeps only those that have been set. */
#ifndef STN_STAGE_WORLD_SHARED_H
#define STN_STAGE_WORLD_SHARED_H

#include "base/bytes.h"
#include "chart/chart.h"

#include <stance/stage.h>

typedef struct {
    uint64_t key; /* a hash of its name */
    double value;
} stn_shared_value;

/* In rising order of key. Starts as all zero. */
typedef struct {
    stn_shared_value *items;
    uint32_t count, capacity;
} stn_shared_values;

double stn_shared_get(const stn_shared_values *shared, const stn_variable *variable);
/* `value` is one that the variable can hold. */
stance_result stn_stage_store_shared(stance_stage *stage, const stn_variable *variable,
                                     double value);

void stn_shared_write(const stn_shared_values *shared, stn_writer *writer);
/* Fills an empty list. Damage fails the reader. */
stance_result stn_shared_read(stn_shared_values *shared, stn_reader *reader,
                              const stance_allocator *allocator);

/* The declaration of that name in one of the stage's charts, or a refusal. */
stance_result stn_stage_find_shared(const stance_stage *stage, const char *name,
                                    const stn_variable **variable);
/* Refuses a chart that declares one otherwise than the stage's charts do. */
stance_result stn_stage_check_shared(const stance_stage *stage, const stance_chart *chart);

#endif
