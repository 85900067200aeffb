/* The section for an animator's inertial fades and goals. */
#ifndef STN_STAGE_SECTIONS_EXTRAS_SECTION_H
#define STN_STAGE_SECTIONS_EXTRAS_SECTION_H

#include "stage/sections/target_sections.h"

bool stn_extras_section_is_default(stn_target_ref ref);
void stn_write_extras_section(stn_target_ref ref, stn_writer *writer);
stance_result stn_read_extras_section(stn_target_ref ref, stn_reader *reader,
                                      const stn_row_source *source);

#endif
