/* The targets that the program puts on a stage, and the names that reach them. Each chart of the
 * source is a block, with one target named after it or several named BLOCK#1, BLOCK#2 and so on. */
#ifndef STANCE_CLI_POPULATION_H
#define STANCE_CLI_POPULATION_H

#include "base/names.h"
#include "source/source.h"

typedef struct {
    stance_chart *chart;
    cli_source
        *source; /* an older one if an edit has cut the block: a stage never forgets a chart */
} population_block;

/* Set `stage`; the rest starts as zero. */
typedef struct {
    stance_stage *stage;
    cli_source *source;
    uint32_t copies;
    population_block *blocks;
    uint32_t block_count, block_capacity;
    stn_names names;
    stn_arena arena; /* for those names */
    int longest_name;
} cli_population;

/* All of these return false with the last error set. */

/* Makes the source's charts known to the stage. The population owns the source, even on a refusal.
 */
bool population_take(cli_population *population, cli_source *source);
bool population_spawn(cli_population *population, uint32_t copies);
/* Before a save or a recording is loaded, which may have targets of any of the script's charts. */
bool population_expect_load(const cli_population *population);
/* How many times over the stage has its blocks' counts. */
uint32_t population_count_copies(const cli_population *population);
/* Learns the names again, after a save has been loaded. */
bool population_roll_call(cli_population *population);
/* Moves the targets to the charts of the same names in `source`, which it owns from now on.
 * New blocks are spawned, and the targets of those that are gone are removed. */
bool population_reload(cli_population *population, cli_source *source);
/* After the stage has been destroyed. */
void population_release(cli_population *population);

/* What a name reaches: one target, all those of a chart, or with neither every target. */
typedef struct {
    stance_target target;
    const stance_chart *chart;
} population_group;

/* `name` is "*", a block's, a target's, or "@" and a handle, whose target may be yet to come. */
bool population_find(const cli_population *population, const char *name, population_group *group);

/* Starts as all zero. Release `items` through cli_heap. */
typedef struct {
    stance_target *items;
    uint32_t count, capacity;
} target_list;

bool population_list(const cli_population *population, population_group group, target_list *list);

/* The one of `group` that `target` means by its name: copy 3 of one block means copy 3 of another.
 * 0 if it is gone. */
stance_target population_partner(const cli_population *population, population_group group,
                                 stance_target target);

#endif
