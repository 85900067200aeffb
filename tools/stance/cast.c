#include "cast.h"

#include "base/error.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { SCOPE_BLOCKS, SCOPE_TARGETS };

static const char *block_name(const cast_block *block) {
    return stance_chart_name(block->chart);
}

bool cast_list(const cli_cast *cast, cast_group group, target_list *list) {
    size_t count = group.target ? stance_target_exists(cast->stage, group.target)
                                : stance_stage_targets(cast->stage, group.chart, NULL, 0);
    list->count = 0;
    if (!stn_reserve(&cli_heap, &list->items, &list->capacity, count + 1, sizeof *list->items))
        return false;
    list->count = (uint32_t)count;
    if (group.target)
        list->items[0] = group.target;
    else
        stance_stage_targets(cast->stage, group.chart, list->items, count);
    return true;
}

static bool learn_name(cli_cast *cast, uint32_t scope, const char *name, uint32_t value) {
    size_t size = name ? strlen(name) : 0;
    if (size == 0 || stn_names_find(&cast->names, scope, name, size))
        return true;
    int characters = 0;
    for (size_t i = 0; i < size; i++)
        characters += (name[i] & 0xc0) != 0x80;
    if (characters > cast->longest_name)
        cast->longest_name = characters;
    const char *copy = stn_arena_copy(&cast->arena, &cli_heap, name, size);
    return copy && stn_names_add(&cast->names, &cli_heap, scope, copy, value);
}

static void forget_names(cli_cast *cast) {
    stn_names_release(&cast->names, &cli_heap);
    stn_arena_release(&cast->arena, &cli_heap);
    cast->names = (stn_names){0};
    cast->arena = (stn_arena){0};
}

bool cast_roll_call(cli_cast *cast) {
    forget_names(cast);
    target_list all = {0};
    bool ok = cast_list(cast, (cast_group){0}, &all);
    for (uint32_t i = 0; ok && i < cast->block_count; i++)
        ok = learn_name(cast, SCOPE_BLOCKS, block_name(&cast->blocks[i]), i + 1);
    for (uint32_t i = 0; ok && i < all.count; i++)
        ok = learn_name(cast, SCOPE_TARGETS, stance_target_name(cast->stage, all.items[i]),
                        (uint32_t)all.items[i]);
    stn_release(&cli_heap, all.items);
    return ok;
}

static bool refuse_name(const cli_cast *cast, const char *name) {
    enum { MOST_LISTED = 8 };
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (uint32_t i = 0; i < cast->block_count; i++)
        stn_speller_offer(&speller, block_name(&cast->blocks[i]));
    stn_set_error("no target named \"%s\"", name);
    const char *mark = strrchr(name, '#');
    uint32_t block =
        mark ? stn_names_find_folded(&cast->names, SCOPE_BLOCKS, name, (size_t)(mark - name)) : 0;
    if (block) {
        const cast_block *meant = &cast->blocks[block - 1];
        size_t copies = stance_stage_targets(cast->stage, meant->chart, NULL, 0);
        stn_append_error("; %s has %zu %s", block_name(meant), copies,
                         copies == 1 ? "copy, and --count makes more" : "copies");
    } else if (speller.best) {
        stn_speller_suggest(&speller);
    } else {
        for (uint32_t i = 0; i < cast->block_count && i < MOST_LISTED; i++)
            stn_append_error("%s \"%s\"", i ? "," : "; try", block_name(&cast->blocks[i]));
        stn_append_error("%s * for all", cast->block_count ? " or" : "; try");
    }
    return false;
}

bool cast_find(const cli_cast *cast, const char *name, cast_group *group) {
    *group = (cast_group){0};
    if (strcmp(name, "*") == 0)
        return true;
    size_t size = strlen(name);
    uint32_t target = stn_names_find(&cast->names, SCOPE_TARGETS, name, size);
    uint32_t block = target ? stn_names_find(&cast->names, SCOPE_BLOCKS, name, size)
                            : stn_names_find_folded(&cast->names, SCOPE_BLOCKS, name, size);
    if (block)
        group->chart = cast->blocks[block - 1].chart;
    else
        group->target =
            (stance_target)stn_names_find_folded(&cast->names, SCOPE_TARGETS, name, size);
    return block || group->target || refuse_name(cast, name);
}

stance_target cast_partner(const cli_cast *cast, cast_group group, stance_target target) {
    if (!group.chart)
        return group.target;
    uint32_t rows = stance_stage_row_count(cast->stage, group.chart);
    uint32_t row = (uint32_t)stance_target_row(cast->stage, target);
    return rows ? stance_stage_target_at(cast->stage, group.chart, row % rows) : 0;
}

static bool add_block(cli_cast *cast, stance_chart *chart) {
    if (!stn_reserve(&cli_heap, &cast->blocks, &cast->block_capacity, cast->block_count + 1,
                     sizeof *cast->blocks) ||
        !stance_stage_add_chart(cast->stage, chart).ok)
        return false;
    cast->blocks[cast->block_count++] = (cast_block){chart, cast->source};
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

bool cast_take(cli_cast *cast, cli_source *source) {
    cast->source = source;
    if (!check_names(source))
        return false;
    for (uint32_t i = 0; i < source->chart_count; i++)
        if (!add_block(cast, source->charts[i]))
            return false;
    return true;
}

static bool spawn_copies(cli_cast *cast, stance_chart *chart) {
    const char *block = stance_chart_name(chart);
    /* A name that is cut here is still too long, so the stage refuses it. */
    char name[2 * STANCE_MAX_NAME];
    if (!stance_stage_reserve(cast->stage, chart, cast->copies, 0).ok)
        return false;
    for (uint32_t i = 0; i < cast->copies; i++) {
        (void)snprintf(name, sizeof name, "%s#%" PRIu32, block, i + 1);
        stance_spawn spawn = {.name = cast->copies > 1 ? name : block};
        if (!stance_stage_spawn(cast->stage, chart, &spawn))
            return false;
    }
    return true;
}

static bool link_copies(const cli_cast *cast) {
    const cli_source *source = cast->source;
    if (!source->language->link)
        return true;
    stance_target *targets = stn_allocate(&cli_heap, source->chart_count, sizeof *targets);
    bool ok = targets != NULL;
    for (uint32_t copy = 0; ok && copy < cast->copies; copy++) {
        for (uint32_t i = 0; i < source->chart_count; i++)
            targets[i] = stance_stage_target_at(cast->stage, source->charts[i], copy);
        ok = source->language->link(source, cast->stage, targets);
    }
    stn_release(&cli_heap, targets);
    return ok;
}

bool cast_spawn(cli_cast *cast, uint32_t copies) {
    cast->copies = copies;
    for (uint32_t i = 0; i < cast->block_count; i++)
        if (!spawn_copies(cast, cast->blocks[i].chart))
            return false;
    return link_copies(cast) && cast_roll_call(cast);
}

static void destroy_if_unused(const cli_cast *cast, cli_source *source) {
    for (uint32_t i = 0; i < cast->block_count; i++)
        if (cast->blocks[i].source == source)
            return;
    if (source != cast->source)
        cli_source_destroy(source);
}

static bool remove_copies(const cli_cast *cast, const stance_chart *chart) {
    target_list list = {0};
    bool ok = cast_list(cast, (cast_group){.chart = chart}, &list);
    for (uint32_t i = 0; i < list.count; i++)
        (void)stance_stage_remove(cast->stage, list.items[i]);
    stn_release(&cli_heap, list.items);
    return ok;
}

static cast_block *find_block(const cli_cast *cast, const stance_chart *namesake) {
    const char *name = stance_chart_name(namesake);
    uint32_t number = stn_names_find(&cast->names, SCOPE_BLOCKS, name, strlen(name));
    return number ? &cast->blocks[number - 1] : NULL;
}

static bool replace_charts(const cli_cast *cast, const cli_source *source) {
    stance_chart **old = stn_allocate(&cli_heap, source->chart_count, 2 * sizeof(stance_chart *));
    if (!old)
        return false;
    stance_chart **new = old + source->chart_count;
    size_t count = 0;
    for (uint32_t i = 0; i < source->chart_count; i++) {
        const cast_block *block = find_block(cast, source->charts[i]);
        old[count] = block ? block->chart : NULL;
        new[count] = source->charts[i];
        count += block != NULL;
    }
    bool ok = count == 0 || stance_stage_reload_all(cast->stage, old, new, count).ok;
    stn_release(&cli_heap, old);
    return ok;
}

bool cast_reload(cli_cast *cast, cli_source *source) {
    if (!check_names(source) || !replace_charts(cast, source)) {
        cli_source_destroy(source);
        return false;
    }
    cli_source *before = cast->source;
    cast->source = source;
    destroy_if_unused(cast, before);
    bool ok = true;
    for (uint32_t i = 0; i < source->chart_count; i++) {
        stance_chart *chart = source->charts[i];
        cast_block *block = find_block(cast, chart);
        if (!block) {
            ok = ok && add_block(cast, chart) && spawn_copies(cast, chart);
            continue;
        }
        cli_source *old = block->source;
        *block = (cast_block){chart, source};
        if (old != before)
            ok = ok && spawn_copies(cast, chart);
        destroy_if_unused(cast, old);
    }
    for (uint32_t i = 0; ok && i < cast->block_count; i++)
        if (cast->blocks[i].source != source)
            ok = remove_copies(cast, cast->blocks[i].chart);
    return cast_roll_call(cast) && ok && link_copies(cast);
}

void cast_release(cli_cast *cast) {
    while (cast->block_count > 0)
        destroy_if_unused(cast, cast->blocks[--cast->block_count].source);
    cli_source_destroy(cast->source);
    stn_release(&cli_heap, cast->blocks);
    forget_names(cast);
}
