#include "debug/journal.h"

#include "base/number.h"
#include "debug/machines.h"
#include "debug/words.h"
#include "stage/world/stage.h"

/* Past this, only the steps that came as commands are kept. */
enum { JOURNAL_MOST_GAME_BYTES = 1 << 20 };

static bool open_journal_step(stance_debugger *debugger) {
    stn_journal *journal = &debugger->journal;
    if ((!debugger->commanding && journal->lines.size > JOURNAL_MOST_GAME_BYTES) ||
        !stn_reserve(&debugger->allocator, &journal->steps, &journal->capacity,
                     (size_t)journal->count + 1, sizeof *journal->steps)) {
        journal->has_gap = true;
        return false;
    }
    uint64_t tick = stance_debugger_ticks(debugger);
    journal->steps[journal->count++] = (stn_journal_step){tick, journal->lines.size};
    stn_debug_write_number(&journal->lines, "", (double)tick);
    return true;
}

/* Its chart's name alone would reach all the targets of that chart. */
static const char *name_that_reaches_one(const stance_stage *stage, stance_target target) {
    stn_target_ref ref = stn_stage_lookup(stage, target);
    if (!ref.group)
        return "";
    const char *name = stance_target_name(stage, target), *kind = ref.group->chart->name;
    if (*name && strcmp(name, kind) != 0)
        return name;
    return ref.group->store->count == 1 ? kind : "";
}

static void write_journal_target(const stance_debugger *debugger, int32_t handle, stn_writer *out) {
    const char *name = "*";
    if (!debugger->stage)
        name = stn_debugger_find_machine(debugger, handle)->name;
    else if (handle != STANCE_EVERY_TARGET)
        name = name_that_reaches_one(debugger->stage, handle);
    if (*name)
        stn_debug_write_word(out, name);
    else
        stn_debug_write_number(out, " @", handle);
}

void stn_journal_add(stance_debugger *debugger, int32_t handle, const char *const *words) {
    stn_writer *lines = &debugger->journal.lines;
    if (!open_journal_step(debugger))
        return;
    write_journal_target(debugger, handle, lines);
    for (; *words; words++)
        stn_debug_write_word(lines, *words);
    stn_debug_write(lines, "\n");
}

void stance_debugger_note_step(stance_debugger *debugger, const char *target, const char *step) {
    if (!debugger || !target || !step || !open_journal_step(debugger))
        return;
    stn_debug_write_word(&debugger->journal.lines, target);
    stn_debug_write(&debugger->journal.lines, " ");
    stn_debug_write(&debugger->journal.lines, step);
    stn_debug_write(&debugger->journal.lines, "\n");
}

static void write_journal_setting(stn_writer *out, const char *name, const char *value) {
    stn_debug_write(out, name);
    stn_debug_write_word(out, value);
    stn_debug_write(out, "\n");
}

void stance_debugger_note_setting(stance_debugger *debugger, const char *name, const char *value) {
    if (debugger && name && value)
        write_journal_setting(&debugger->journal.settings, name, value);
}

void stn_journal_cut(stn_journal *journal, uint64_t tick) {
    while (journal->count > 0 && journal->steps[journal->count - 1].tick >= tick)
        journal->lines.size = journal->steps[--journal->count].start;
}

void stn_journal_write(const stance_debugger *debugger, stn_writer *out) {
    const stn_journal *journal = &debugger->journal;
    const stance_stage *stage = debugger->stage;
    stn_debug_write_number(out, "# Saved from the Lens before tick ",
                           (double)stance_debugger_ticks(debugger));
    stn_debug_write(out, ".\n");
    stn_write_bytes(out, journal->settings.bytes, journal->settings.size);
    if (stage && stage->world.seed != 0) {
        char seed[24];
        (void)snprintf(seed, sizeof seed, "%llu", (unsigned long long)stage->world.seed);
        write_journal_setting(out, "seed", seed);
    }
    if (stage && stage->world.rate != 60)
        write_journal_setting(out, "rate", stn_number_text(stage->world.rate).text);
    if (journal->has_gap)
        stn_debug_write(out,
                        "# The game gave too many steps of its own, and later ones are missing.\n");
    stn_write_bytes(out, journal->lines.bytes, journal->lines.size);
    out->failed |= journal->settings.failed || journal->lines.failed;
}
