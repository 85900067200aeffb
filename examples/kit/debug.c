/* --lens, --record and --replay, for an example that names its stage or its machine. */
#include "inside.h"

#include <SDL.h>
#include <stance/lens.h>
#include <stdio.h>

static stance_lens *lens;
static FILE *recording;

static stance_stage *stage_for(const kit_example *example, const char *flag) {
    if (!example->stage)
        kit_fail("%s needs an example with one stage", flag);
    return *example->stage;
}

#ifdef KIT_HAS_LENS

void kit_open_lens(const kit_example *example) {
    stance_lens_desc desc = {.title = example->name};
    lens = kit_need(example->machine ? stance_lens_machines(example->machine, 1, &desc)
                                     : stance_lens_stage(stage_for(example, "--lens"), &desc));
}

bool kit_begin_tick(void) {
    return !lens || stance_debugger_begin_tick(stance_lens_debugger(lens));
}

#else

void kit_open_lens(const kit_example *example) {
    (void)example;
    kit_fail("--lens needs stance_lens, which this build lacks");
}

bool kit_begin_tick(void) {
    return true;
}

#endif

static bool write_recording(const void *bytes, size_t size, void *file) {
    return fwrite(bytes, 1, size, file) == size;
}

void kit_record(const kit_example *example, const char *path) {
    stance_stage *stage = stage_for(example, "--record");
    recording = fopen(path, "wb");
    if (!recording)
        kit_fail("cannot write %s", path);
    kit_ok(stance_stage_start_recording(stage, (stance_sink){write_recording, recording}, NULL));
}

void kit_replay(const kit_example *example, const char *path) {
    size_t size = 0;
    void *bytes = SDL_LoadFile(path, &size);
    if (!bytes)
        kit_fail("cannot read %s", path);
    stance_replay_outcome outcome;
    kit_ok(stance_stage_replay(stage_for(example, "--replay"), bytes, size, &outcome));
    printf("%s: %llu ticks replayed with no difference\n", example->name,
           (unsigned long long)outcome.ticks);
    SDL_free(bytes);
}

void kit_end_debugging(const kit_example *example) {
#ifdef KIT_HAS_LENS
    kit_ok(stance_lens_close(lens));
#endif
    lens = NULL;
    if (!recording)
        return;
    kit_ok(stance_stage_stop_recording(*example->stage));
    if (fclose(recording) != 0)
        kit_fail("the recording could not be written");
}
