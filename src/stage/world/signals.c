#include "stage/world/signals.h"

#include "base/text.h"
#include "stage/world/command_data.h"

void stn_target_post(stn_target_ref ref, const stn_call *post) {
    if (!stn_target_is_running(ref))
        return;
    stance_result result = stn_machine_perform(stn_target_machine(ref), post);
    if (result.status == STANCE_FULL || result.status == STANCE_OUT_OF_MEMORY)
        (void)stn_machine_report(stn_target_machine(ref), result.status);
}

/* NULL when the chart cannot hear it. A crowd raises the same few events again and again, so the
 * stage keeps the last answers. */
static const char *heard_event(stn_group *group, const char *prefix, const char *name) {
    size_t slot =
        (size_t)(unsigned char)prefix[0] * 5 + (size_t)(unsigned char)name[0] * 3 + group->index;
    stn_recent_signal *recent = &group->stage->recent_signals[slot % STN_RECENT_SIGNALS];
    if (recent->group != group || recent->revision != group->chart->revision ||
        strcmp(recent->prefix, prefix) != 0 || strcmp(recent->name, name) != 0) {
        bool fits = strlen(prefix) < sizeof recent->prefix && strlen(name) < sizeof recent->name;
        recent->group = fits ? group : NULL;
        recent->revision = group->chart->revision;
        stn_text_copy(recent->prefix, sizeof recent->prefix, prefix);
        stn_text_copy(recent->name, sizeof recent->name, name);
        recent->is_heard = stn_group_hears(group, prefix, name, recent->event);
    }
    return recent->is_heard ? recent->event : NULL;
}

void stn_target_signal(stn_target_ref ref, const char *prefix, const char *name, uint32_t visit,
                       stance_target other) {
    stance_stage *stage = ref.group->stage;
    const char *event = heard_event(ref.group, prefix, name);
    if (!event)
        return;
    stn_command signal = {.kind = STN_COMMAND_SIGNAL,
                          .target = stn_target_handle(ref),
                          .other = other,
                          .number = visit,
                          .name = event};
    size_t start = stn_command_begin(&stage->world.signals, &signal);
    stn_command_write_plain(&stage->world.signals, &signal, 0);
    if (!stn_command_end(&stage->world.signals, start))
        (void)stn_machine_report(stn_target_machine(ref), STANCE_OUT_OF_MEMORY);
}
