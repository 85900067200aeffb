/* The table of what a stage knows apart from its targets. Each row is one section of that state,
 * and says how it goes into a snapshot, a save and the hash, and how it is released. */
#ifndef STN_STAGE_SECTIONS_STAGE_SECTIONS_H
#define STN_STAGE_SECTIONS_STAGE_SECTIONS_H

#include "base/copier.h"
#include "stage/world/stage.h"

typedef struct {
    /* 0 for the sections of version 1, which every save has, in the table's order. A later section
     * has a tag of its own, higher than those before it, and is left out of saves and hashes while
     * it `is_default`. So a stage that does not use it keeps its hash. */
    uint32_t tag;
    bool (*is_default)(const stn_world *world);
    /* Names its storage, for snapshots and for releasing. */
    void (*copy)(stn_copier *copier, stn_world *world);
    /* Serves for the hash too. NULL for what is saved with the groups. */
    void (*write)(const stn_world *world, stn_writer *writer);
    /* Fills a world that began as all zero. Damage fails the reader. */
    stance_result (*read)(stn_world *world, stn_reader *reader, stance_stage *stage);
} stn_stage_section;

typedef struct {
    const stn_stage_section *rows;
    size_t count;
} stn_stage_section_table;

stn_stage_section_table stn_stage_sections(void);

void stn_world_copy(stn_copier *copier, stn_world *world);
void stn_world_release(stn_world *world, const stance_allocator *allocator);
void stn_world_write(stn_stage_section_table table, const stn_world *world, stn_writer *writer);
stance_result stn_world_read(stn_stage_section_table table, uint32_t version, stn_world *world,
                             stn_reader *reader, stance_stage *stage);

#endif
