/* A loaded script as it is stored. */
#ifndef STN_LANG_BASIC_TEXT_LOADED_H
#define STN_LANG_BASIC_TEXT_LOADED_H

#include "base/error.h"
#include "base/memory.h"
#include "base/source.h"

#include <stance/basic.h>

/* A variable that stands for another block's target. */
typedef struct stn_block_link {
    struct stn_block_link *next;
    stance_variable_id variable;
    size_t block;
} stn_block_link;

typedef struct {
    stance_chart *chart;
    stn_block_link *links; /* in the chart's arena */
} stn_script_block;

struct stance_script {
    stn_script_block *blocks;
    size_t block_count;
    stn_source source; /* the charts borrow its text */
    stn_include *includes;
    uint32_t include_count;
    stn_arena arena; /* for their paths */
    stance_allocator allocator;
    stn_faults faults;
};

#endif
