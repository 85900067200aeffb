/* Targets that take any bytes and must not crash, leak or break a promise. libFuzzer drives them
 * through run.sh, and the ordinary tests give them their seeds, cut and changed. */
#ifndef TEST_FUZZ_H
#define TEST_FUZZ_H

#include "support/command.h"

#include "base/bytes.h"
#include "base/compiler.h"

#include <stance/basic.h>

typedef void fuzz_seed_fn(const void *bytes, size_t size);

typedef struct {
    const char *name;
    bool (*run)(const uint8_t *bytes, size_t size); /* whether the input was accepted */
    void (*seeds)(fuzz_seed_fn *offer);
} fuzz_target;

extern const fuzz_target fuzz_basic, fuzz_scenario, fuzz_gltf, fuzz_scxml, fuzz_save,
    fuzz_recording, fuzz_trace, fuzz_calls;
/* Ends with NULL. */
extern const fuzz_target *const fuzz_targets[];

/* Runs a target and requires that it gives back all that it took from fuzz_allocator. */
bool fuzz_run(const fuzz_target *target, const uint8_t *bytes, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

stance_allocator fuzz_allocator(void);
void fuzz_ignore_fault(stance_status status, const char *message, void *data);
/* Appends to the writer. */
stance_sink fuzz_sink(stn_writer *writer);
stn_writer fuzz_writer(void);

/* A stage that prints nothing. */
stance_stage *fuzz_stage(void);
uint64_t fuzz_hash_after(stance_stage *stage, int ticks);
/* Asks for what a game draws, which must change nothing. */
void fuzz_look_at_targets(stance_stage *stage);
/* Requires that a snapshot and a save each lead to the same future as the stage itself has. */
void fuzz_check_stage(stance_stage *stage, int ticks);

/* Offers each file that matches a pattern below the project's folder. */
void fuzz_offer_files(const char *pattern, fuzz_seed_fn *offer);
/* Offers each block of the manual that is fenced as `language`. */
void fuzz_offer_blocks(const char *language, fuzz_seed_fn *offer);
/* Offers each script of the project that needs no other file. */
void fuzz_offer_lone_scripts(fuzz_seed_fn *offer);
/* Every model is a light copy of the built-in figure, and every function gives 0. */
stance_script *fuzz_load_script(const void *text, size_t size);

#endif
