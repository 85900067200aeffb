/* Saves, recordings, and the steps that replace a stage's targets all at once. */
#ifndef STN_PERSIST_PERSIST_H
#define STN_PERSIST_PERSIST_H

#include "stage/tick/command.h"

enum { STN_MAGIC_SIZE = 8, STN_SAVE_VERSION = 1, STN_RECORDING_VERSION = 1 };

/* The first byte is not text, and the last shows a change of line endings. */
#define STN_SAVE_MAGIC "\x89STNSAV\n"
#define STN_RECORDING_MAGIC "\x89STNREC\n"

/* ---- save.c ---- */

stance_result stn_stage_write_save(const stance_stage *stage, const stance_attachment *attachment,
                                   stn_writer *writer);
void stn_group_write(stn_group *group, stn_writer *writer);
uint64_t stn_target_hash(stn_target_ref ref);
/* Of what belongs to no one target. */
uint64_t stn_stage_hash_world(const stance_stage *stage);

/* ---- row_bytes.c and act_bytes.c ---- */

typedef struct {
    const stn_world *world;
    const stn_reader *rigs; /* at each of a save's rig names */
    uint32_t rig_count;
    stn_group *before; /* in a reload, the group that was written */
} stn_row_source;

void stn_write_actions(stn_writer *writer, const stn_actions *actions);
void stn_read_actions(stn_reader *reader, stn_actions *actions);
void stn_target_write_parts(stn_target_ref ref, stn_writer *writer);
stance_result stn_target_read_parts(stn_target_ref ref, stn_reader *reader,
                                    const stn_row_source *source);

void stn_target_write_instances(stn_target_ref ref, stn_writer *writer);
/* A cue instance whose state, clip or variable is gone is read as ended. False when out of memory.
 */
bool stn_target_read_instances(stn_target_ref ref, stn_reader *reader);

/* ---- load.c ---- */

/* Checks the magic and the version. `what` is "save" or "recording". */
stance_result stn_read_preamble(stn_reader *reader, const char *magic, uint32_t version,
                                const char *what);
/* Checks a save's size and checksum, and gives its body. */
stance_result stn_open_save(const void *bytes, size_t size, stance_attachment *attachment,
                            stn_reader *body);
stance_result stn_group_read(stn_group *group, stn_reader *reader, const stn_row_source *source,
                             stn_lost_fn *on_lost, void *data);

/* ---- takeover.c ---- */

void stn_world_release(stn_world *world, const stance_allocator *allocator);
/* Gives the group an empty staged group of `chart`. */
stance_result stn_group_open_staged(stn_group *group, stance_chart *chart);
/* The last step that can fail: it readies the staged groups, and notes who is in each group that
 * is `changing`. */
stance_result stn_commit_prepare(stance_stage *stage);
void stn_commit_abandon(stance_stage *stage);
/* Puts the staged groups in place. */
void stn_commit_apply(stance_stage *stage);
/* Tells observers who came and went, and that the stage has been restored. */
void stn_commit_announce(stance_stage *stage);

/* ---- record.c and replay.c ---- */

/* A recording is its preamble and then chunks: a size, a kind, the bytes, and their checksum. */
typedef enum {
    STN_CHUNK_SAVE,
    STN_CHUNK_COMMANDS,
    STN_CHUNK_MAIL,
    STN_CHUNK_TICK,
    STN_CHUNK_END
} stn_chunk_kind;

typedef struct {
    uint32_t *hashes;
    uint32_t capacity;
} stn_ledger_page;

/* Each target's hash as of the last tick, so that a tick's chunk lists only those that changed. */
typedef struct {
    stn_ledger_page *pages; /* by a group's place in the order */
    uint32_t capacity;
} stn_ledger;

/* NULL when out of memory. */
uint32_t *stn_ledger_open(stn_ledger *ledger, const stance_stage *stage, uint32_t rank);
void stn_ledger_release(stn_ledger *ledger, const stance_allocator *allocator);

/* Each of these needs a recorder. The first two go around an outside order, and the first also
 * takes mail. */
void stn_record_command(stance_stage *stage, const stn_command *command);
void stn_record_command_done(stance_stage *stage, const stn_command *command, stance_status status);
void stn_record_tick_start(stance_stage *stage);
void stn_record_tick_end(stance_stage *stage);
/* After a restore or a load. */
void stn_record_jump(stance_stage *stage);
/* Notes that the game has pointers into a group, and may write through them. */
void stn_group_lend(stn_group *group);

/* Runs a tick. With `mail`, those commands take the place of the mailboxes. */
stance_result stn_stage_run_tick(stance_stage *stage, stn_reader *mail);

#endif
