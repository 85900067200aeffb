/* Statements, and the cues that they start. */
#include "chart/statements.h"
#include "inspect/expressions.h"
#include "inspect/list.h"
#include "stage/cues/cue.h"

/* Puts the statement's one number under the name that it has for this kind. */
static void identify_subject(const stance_chart *chart, const stn_statement *statement,
                             stance_statement_info *info) {
    stn_statement_subject subject = stn_statement_form_of(statement->kind)->subject;
    if (subject == STN_NAMES_VARIABLE)
        info->variable = statement->id;
    else if (subject == STN_NAMES_STATE)
        info->state = statement->id;
    else if (statement->kind == STANCE_DO_LOCK && statement->id)
        info->until = chart->releases[statement->id - 1];
}

bool stance_statement_list_next(stance_statement_list *list, stance_statement_info *statement) {
    if (!stn_list_step_given(list, statement) || !list->first)
        return false;
    const stn_statement *found = list->first;
    const stance_chart *chart = list->chart;
    list->first = found->next;
    *statement = (stance_statement_info){.kind = found->kind,
                                         .name = found->name,
                                         .value = stn_inspect_expression(chart, found->value),
                                         .then = {found->then, chart},
                                         .otherwise = {found->otherwise, chart},
                                         .force = found->force,
                                         .reenter = found->reenter,
                                         .seconds = found->duration.seconds,
                                         .updates = found->duration.updates,
                                         .cue = found->cue,
                                         .place = found->place,
                                         .origin = {found, chart},
                                         .verb = stn_statement_form_of(found->kind)->verb};
    statement->arguments = stn_inspect_expression(chart, found->arguments);
    statement->time = stn_inspect_expression(chart, found->time);
    statement->time_in_updates = found->time_in_updates;
    statement->tag = found->tag;
    statement->variables = found->variables;
    identify_subject(chart, found, statement);
    return true;
}

stance_cue_info stance_chart_cue(const stance_chart *chart, const stance_cue *cue) {
    if (!stn_chart_given(chart) || !cue)
        return (stance_cue_info){0};
    const stn_cue *found = stn_cue_of(cue);
    return (stance_cue_info){.kind = stn_cue_kind_name(found->plan.kind),
                             .label = cue->label,
                             .chained = found->plan.flags & STN_PLAN_CHAINED,
                             .detached = found->plan.flags & STN_PLAN_DETACHED,
                             .finite = stn_plan_is_finite(&found->plan),
                             .place = found->place,
                             .subject = found->name};
}

stance_expression_info stance_chart_cue_expression(const stance_chart *chart, const stance_cue *cue,
                                                   uint32_t index) {
    const stn_cue *found = stn_chart_given(chart) && cue ? stn_cue_of(cue) : NULL;
    uint32_t in_path = found && found->path_expressions ? 3 * found->path_count : 0;
    for (uint32_t i = 0; found && i < STN_PLAN_NUMBERS + in_path; i++) {
        const stn_expression *expression = i < STN_PLAN_NUMBERS
                                               ? found->expressions[i]
                                               : found->path_expressions[i - STN_PLAN_NUMBERS];
        if (expression && index-- == 0)
            return stn_inspect_expression(chart, expression);
    }
    return (stance_expression_info){0};
}
