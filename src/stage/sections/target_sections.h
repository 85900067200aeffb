/* The table of what a target has besides its machine. Each row is one section of that state, and
 * says how it goes into a snapshot, a save and the hash. A section that holds only its defaults is
 * left out of the last two, so they depend neither on which columns happen to exist nor on the
 * sections that a later version adds. */
#ifndef STN_STAGE_SECTIONS_TARGET_SECTIONS_H
#define STN_STAGE_SECTIONS_TARGET_SECTIONS_H

#include "base/copier.h"
#include "stage/world/stage.h"

/* Where the targets being read come from: a save, or a group whose chart is being reloaded. */
typedef struct {
    uint32_t version; /* of the format */
    const stn_world *world;
    const stn_reader *rigs; /* at each of a save's rig names */
    uint32_t rig_count;
    stn_group *before; /* in a reload, the group that was written */
} stn_row_source;

/* What the sections keep outside the group's columns, which a snapshot copies by itself. */
void stn_group_copy_sections(stn_copier *copier, stn_group *group);
/* Serves for the hash too. */
void stn_target_write_sections(stn_target_ref ref, stn_writer *writer);
/* Fills a blank row. Damage fails the reader. */
stance_result stn_target_read_sections(stn_target_ref ref, stn_reader *reader,
                                       const stn_row_source *source);

void stn_write_actions(stn_writer *writer, const stn_actions *actions);
void stn_read_actions(stn_reader *reader, stn_actions *actions);

#endif
