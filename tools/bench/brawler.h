/* The character of the `game` and `rollback` scenes. It wanders with a gait, and punches whom it
 * bumps into. */
#ifndef BENCH_BRAWLER_H
#define BENCH_BRAWLER_H

#include "brawl_by_hand.h"

#include <stance/stage.h>

extern const char *const bench_brawler_states[BRAWL_STATES];

bool bench_build_brawler(stance_chart *chart, const stance_rig *rig);

#endif
