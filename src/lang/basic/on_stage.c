/* A whole script's targets: telling them of each other, and moving them to an edited script. */
#include "lang/basic/text/loaded.h"

#include "stage/tick/groups.h"
#include "stage/world/stage.h"

stance_result stance_script_link(const stance_script *script, stance_stage *stage,
                                 const stance_target *targets) {
    if (!script || !stage || !targets)
        return stn_fault(script ? &script->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_script_link needs a script, a stage and targets");
    for (size_t i = 0; i < script->block_count; i++) {
        const stance_machine *machine =
            targets[i] ? stance_target_machine(stage, targets[i]) : NULL;
        if (machine && stance_machine_chart(machine) != script->blocks[i].chart)
            return stn_refuse(STANCE_MISMATCH,
                              "target %zu of the list does not run the block \"%s\"", i,
                              script->blocks[i].chart->name);
    }
    for (size_t i = 0; i < script->block_count; i++) {
        const stn_script_block *block = &script->blocks[i];
        for (const stn_block_link *link = block->links; link && targets[i]; link = link->next) {
            const char *variable = stance_chart_variable_name(block->chart, link->variable);
            stance_result result =
                stance_target_set(stage, targets[i], variable, targets[link->block]);
            if (!result.ok && result.status != STANCE_STALE_TARGET)
                return result;
        }
    }
    return stn_ok();
}

static stance_result link_block(const stance_script *script, const stn_script_block *block,
                                const stn_block_link *link, stance_stage *stage) {
    const stance_chart *other = script->blocks[link->block].chart;
    const char *variable = stance_chart_variable_name(block->chart, link->variable);
    uint32_t rows = stance_stage_row_count(stage, block->chart);
    uint32_t other_rows = stance_stage_row_count(stage, other);
    for (uint32_t row = 0; row < rows; row++) {
        stance_target target = stance_stage_target_at(stage, block->chart, row);
        stance_target meant =
            other_rows ? stance_stage_target_at(stage, other, row % other_rows) : 0;
        if (target)
            STN_TRY(stance_target_set(stage, target, variable, meant));
    }
    return stn_ok();
}

stance_result stance_script_link_all(const stance_script *script, stance_stage *stage) {
    if (!script || !stage)
        return stn_fault(script ? &script->faults : NULL, STANCE_BAD_ARGUMENT,
                         "the script or the stage is null");
    for (size_t i = 0; i < script->block_count; i++)
        for (const stn_block_link *link = script->blocks[i].links; link; link = link->next)
            STN_TRY(link_block(script, &script->blocks[i], link, stage));
    return stn_ok();
}

stance_result stance_script_spawn(const stance_script *script, stance_stage *stage) {
    for (size_t i = 0; script && stage && i < script->block_count; i++)
        STN_TRY(stance_stage_populate(stage, script->blocks[i].chart, 1));
    return stance_script_link_all(script, stage);
}

/* A mention that is new in this edit is linked, where only one target can be meant. */
static void link_new_mentions(const stance_script *script, const stn_script_block *block,
                              const stance_chart *old, stance_stage *stage) {
    for (const stn_block_link *link = block->links; link; link = link->next) {
        const char *name = stance_chart_variable_name(block->chart, link->variable);
        stance_target meant = 0;
        if (stance_chart_find_variable(old, name) ||
            stance_stage_targets(stage, script->blocks[link->block].chart, &meant, 1) != 1)
            continue;
        int32_t *column = stance_stage_integers(stage, block->chart, name);
        for (uint32_t row = 0; column && row < stance_stage_row_count(stage, block->chart); row++)
            column[row] = meant;
    }
}

/* Fills both lists, and returns their length in `*count`. */
static stance_result pair_script_blocks(const stance_script *script,
                                        const stance_script *replacement, const stance_stage *stage,
                                        stance_chart **charts, stance_chart **successors,
                                        size_t *count) {
    for (size_t i = 0; i < script->block_count; i++) {
        stance_chart *chart = script->blocks[i].chart;
        if (!stn_stage_find_group(stage, chart))
            continue;
        charts[*count] = chart;
        successors[*count] = stance_script_find_chart(replacement, stance_chart_name(chart));
        if (!successors[(*count)++])
            return stn_refuse(STANCE_MISMATCH,
                              "the stage still uses a block, but the new script has %s",
                              stn_error_text);
    }
    return stn_ok();
}

stance_result stance_script_reload(const stance_script *script, const stance_script *replacement,
                                   stance_stage *stage) {
    if (!script || !replacement || !stage)
        return stn_fault(script ? &script->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_script_reload needs two scripts and a stage");
    stance_chart **charts =
        stn_allocate(&script->allocator, script->block_count * 2, sizeof(stance_chart *));
    if (!charts)
        return stn_out_of_memory();
    stance_chart **successors = charts + script->block_count;
    size_t count = 0;
    stance_result result =
        pair_script_blocks(script, replacement, stage, charts, successors, &count);
    if (result.ok)
        result = stance_stage_reload_all(stage, charts, successors, count);
    for (size_t pair = 0; result.ok && pair < count; pair++)
        for (size_t i = 0; i < replacement->block_count; i++)
            if (replacement->blocks[i].chart == successors[pair])
                link_new_mentions(replacement, &replacement->blocks[i], charts[pair], stage);
    if (result.ok)
        stn_clear_error();
    stn_release(&script->allocator, (void *)charts);
    return result;
}
