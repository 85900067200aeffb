#include "play/population.h"

#include "base/error.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SCOPE_BLOCKS, SCOPE_TARGETS };

static const char *block_name(const population_block *block) {
    return stance_chart_name(block->chart);
}

bool population_list(const cli_population *population, population_group group, target_list *list) {
    size_t count = group.target ? stance_target_exists(population->stage, group.target)
                                : stance_stage_targets(population->stage, group.chart, NULL, 0);
    list->count = 0;
    if (!stn_reserve(&cli_heap, &list->items, &list->capacity, count + 1, sizeof *list->items))
        return false;
    list->count = (uint32_t)count;
    if (group.target)
        list->items[0] = group.target;
    else
        stance_stage_targets(population->stage, group.chart, list->items, count);
    return true;
}

static bool learn_name(cli_population *population, uint32_t scope, const char *name,
                       uint32_t value) {
    size_t size = name ? strlen(name) : 0;
    if (size == 0 || stn_names_find(&population->names, scope, name, size))
        return true;
    int characters = 0;
    for (size_t i = 0; i < size; i++)
        characters += (name[i] & 0xc0) != 0x80;
    if (characters > population->longest_name)
        population->longest_name = characters;
    const char *copy = stn_arena_copy(&population->arena, &cli_heap, name, size);
    return copy && stn_names_add(&population->names, &cli_heap, scope, copy, value);
}

static void forget_names(cli_population *population) {
    stn_names_release(&population->names, &cli_heap);
    stn_arena_release(&population->arena, &cli_heap);
    population->names = (stn_names){0};
    population->arena = (stn_arena){0};
}

bool population_roll_call(cli_population *population) {
    forget_names(population);
    target_list all = {0};
    bool ok = population_list(population, (population_group){0}, &all);
    for (uint32_t i = 0; ok && i < population->block_count; i++)
        ok = learn_name(population, SCOPE_BLOCKS, block_name(&population->blocks[i]), i + 1);
    for (uint32_t i = 0; ok && i < all.count; i++)
        ok =
            learn_name(population, SCOPE_TARGETS,
                       stance_target_name(population->stage, all.items[i]), (uint32_t)all.items[i]);
    stn_release(&cli_heap, all.items);
    return ok;
}

static bool refuse_name(const cli_population *population, const char *name) {
    enum { MOST_LISTED = 8 };
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (uint32_t i = 0; i < population->block_count; i++)
        stn_speller_offer(&speller, block_name(&population->blocks[i]));
    stn_set_error("no target named \"%s\"", name);
    const char *mark = strrchr(name, '#');
    uint32_t block =
        mark ? stn_names_find_folded(&population->names, SCOPE_BLOCKS, name, (size_t)(mark - name))
             : 0;
    if (block) {
        const population_block *meant = &population->blocks[block - 1];
        size_t copies = stance_stage_targets(population->stage, meant->chart, NULL, 0);
        stn_append_error("; %s has %zu %s", block_name(meant), copies,
                         copies == 1 ? "copy, and --count makes more" : "copies");
    } else if (speller.best) {
        stn_speller_suggest(&speller);
    } else {
        for (uint32_t i = 0; i < population->block_count && i < MOST_LISTED; i++)
            stn_append_error("%s \"%s\"", i ? "," : "; try", block_name(&population->blocks[i]));
        stn_append_error("%s * for all", population->block_count ? " or" : "; try");
    }
    return false;
}

bool population_find(const cli_population *population, const char *name, population_group *group) {
    *group = (population_group){0};
    if (strcmp(name, "*") == 0)
        return true;
    size_t size = strlen(name);
    if (name[0] == '@' && size > 1 && size < 12 && strspn(name + 1, "0123456789") == size - 1) {
        long long handle = strtoll(name + 1, NULL, 10);
        group->target = handle <= INT32_MAX ? (stance_target)handle : 0;
        return group->target || refuse_name(population, name);
    }
    uint32_t target = stn_names_find(&population->names, SCOPE_TARGETS, name, size);
    uint32_t block = target ? stn_names_find(&population->names, SCOPE_BLOCKS, name, size)
                            : stn_names_find_folded(&population->names, SCOPE_BLOCKS, name, size);
    if (block)
        group->chart = population->blocks[block - 1].chart;
    else
        group->target =
            (stance_target)stn_names_find_folded(&population->names, SCOPE_TARGETS, name, size);
    return block || group->target || refuse_name(population, name);
}

stance_target population_partner(const cli_population *population, population_group group,
                                 stance_target target) {
    if (!group.chart)
        return group.target;
    uint32_t rows = stance_stage_row_count(population->stage, group.chart);
    uint32_t row = (uint32_t)stance_target_row(population->stage, target);
    return rows ? stance_stage_target_at(population->stage, group.chart, row % rows) : 0;
}

static bool add_block(cli_population *population, stance_chart *chart) {
    if (!stn_reserve(&cli_heap, &population->blocks, &population->block_capacity,
                     population->block_count + 1, sizeof *population->blocks) ||
        !stance_stage_add_chart(population->stage, chart).ok)
        return false;
    population->blocks[population->block_count++] = (population_block){chart, population->source};
    return true;
}

/* Scenarios, saves and reloads all know a block by its name. */
static bool check_names(const cli_source *source) {
    for (uint32_t i = 0; i < source->chart_count && i < STANCE_MAX_CHARTS; i++) {
        const char *name = stance_chart_name(source->charts[i]);
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(name, stance_chart_name(source->charts[earlier])) == 0) {
                stn_set_error("two charts are named \"%s\"; give each a name of its own", name);
                return false;
            }
        }
    }
    return true;
}

bool population_take(cli_population *population, cli_source *source) {
    population->source = source;
    if (!check_names(source))
        return false;
    for (uint32_t i = 0; i < source->chart_count; i++)
        if (!add_block(population, source->charts[i]))
            return false;
    return true;
}

bool population_expect_load(const cli_population *population) {
    const cli_source *source = population->source;
    return !source->language->add_own_charts ||
           source->language->add_own_charts(source, population->stage);
}

static bool spawn_copies(cli_population *population, stance_chart *chart) {
    return stance_stage_populate(population->stage, chart, population->copies).ok;
}

static bool link_copies(const cli_population *population) {
    const cli_source *source = population->source;
    return !source->language->link || source->language->link(source, population->stage);
}

uint32_t population_count_copies(const cli_population *population) {
    for (uint32_t i = 0; i < population->block_count; i++) {
        const stance_chart *chart = population->blocks[i].chart;
        stance_target_defaults defaults = stance_chart_target_defaults(chart);
        uint32_t count = defaults.count || defaults.counted ? defaults.count : 1;
        uint32_t rows = stance_stage_row_count(population->stage, chart);
        if (count > 0 && rows >= count)
            return rows / count;
    }
    return 1;
}

bool population_spawn(cli_population *population, uint32_t copies) {
    population->copies = copies;
    for (uint32_t i = 0; i < population->block_count; i++)
        if (!spawn_copies(population, population->blocks[i].chart))
            return false;
    return link_copies(population) && population_roll_call(population);
}

static void destroy_if_unused(const cli_population *population, cli_source *source) {
    for (uint32_t i = 0; i < population->block_count; i++)
        if (population->blocks[i].source == source)
            return;
    if (source != population->source)
        cli_source_destroy(source);
}

static bool remove_copies(const cli_population *population, const stance_chart *chart) {
    target_list list = {0};
    bool ok = population_list(population, (population_group){.chart = chart}, &list);
    for (uint32_t i = 0; i < list.count; i++)
        (void)stance_stage_remove(population->stage, list.items[i]);
    stn_release(&cli_heap, list.items);
    return ok;
}

static population_block *find_block(const cli_population *population,
                                    const stance_chart *namesake) {
    const char *name = stance_chart_name(namesake);
    uint32_t number = stn_names_find(&population->names, SCOPE_BLOCKS, name, strlen(name));
    return number ? &population->blocks[number - 1] : NULL;
}

static bool replace_charts(const cli_population *population, const cli_source *source) {
    stance_chart **old = stn_allocate(&cli_heap, source->chart_count, 2 * sizeof(stance_chart *));
    if (!old)
        return false;
    stance_chart **new = old + source->chart_count;
    size_t count = 0;
    for (uint32_t i = 0; i < source->chart_count; i++) {
        const population_block *block = find_block(population, source->charts[i]);
        old[count] = block ? block->chart : NULL;
        new[count] = source->charts[i];
        count += block != NULL;
    }
    bool ok = count == 0 || stance_stage_reload_all(population->stage, old, new, count).ok;
    stn_release(&cli_heap, old);
    return ok;
}

bool population_reload(cli_population *population, cli_source *source) {
    if (!check_names(source) || !replace_charts(population, source)) {
        cli_source_destroy(source);
        return false;
    }
    cli_source *before = population->source;
    population->source = source;
    destroy_if_unused(population, before);
    bool ok = true;
    for (uint32_t i = 0; i < source->chart_count; i++) {
        stance_chart *chart = source->charts[i];
        population_block *block = find_block(population, chart);
        if (!block) {
            ok = ok && add_block(population, chart) && spawn_copies(population, chart);
            continue;
        }
        cli_source *old = block->source;
        *block = (population_block){chart, source};
        if (old != before)
            ok = ok && spawn_copies(population, chart);
        destroy_if_unused(population, old);
    }
    for (uint32_t i = 0; ok && i < population->block_count; i++)
        if (population->blocks[i].source != source)
            ok = remove_copies(population, population->blocks[i].chart);
    return population_roll_call(population) && ok && link_copies(population);
}

void population_release(cli_population *population) {
    while (population->block_count > 0)
        destroy_if_unused(population, population->blocks[--population->block_count].source);
    cli_source_destroy(population->source);
    stn_release(&cli_heap, population->blocks);
    forget_names(population);
}
