/* What a scripting language or an importer needs, beyond the calls that a game makes. The Lua and
 * SCXML libraries are built on these and the other public headers. */
#ifndef STANCE_BINDING_H
#define STANCE_BINDING_H

#include <stance/basic.h>
#include <stance/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Building a chart ---- */

/* Zeroed memory that is freed with the chart, after its cleanups. NULL when out of memory. */
STANCE_API void *stance_chart_allocate(stance_chart *chart, size_t count, size_t size);

/* As stance_chart_find_state, but it looks first in `scope`, then beside it, and then outward. */
STANCE_API stance_state_id stance_chart_find_state_near(const stance_chart *chart,
                                                        stance_state_id scope, const char *state);

/* Works out an expression of numbers, constants and pure words. One that cannot be read is
 * STANCE_BAD_EXPRESSION, and one that has no fixed, finite value is STANCE_UNSUPPORTED. */
STANCE_API stance_result stance_chart_evaluate_constant(stance_chart *chart, const char *expression,
                                                        double *value);

/* Has the next `rnd` in a condition of `state`, or with 0 of the chart, draw from `stream`, and
 * those after it from the streams that follow. With the number in a stance_term_info, a copy of a
 * chart draws what the original does, whatever the order in which its rules are added. */
STANCE_API stance_result stance_chart_set_next_stream(stance_chart *chart, stance_state_id state,
                                                      uint32_t stream);

/* Lets expressions read the values of an event by these names, as the cues of a rule must before
 * that rule is added. The list ends with NULL. It holds until the next rule or the next such call.
 */
STANCE_API stance_result stance_chart_name_values(stance_chart *chart, const char *const *names);

/* Replaces the description's handler, as for a loader that takes the faults of building for errors
 * in its file. STANCE_IN_USE once a machine or a stage has the chart. */
STANCE_API stance_result stance_chart_set_fault_handler(stance_chart *chart,
                                                        stance_fault_fn *on_fault, void *data);

/* Tells charts of one name apart in saves and recordings, which otherwise go by the order in which
 * the stage was given them. A language counts from 1 as its script defines them. */
STANCE_API stance_result stance_chart_set_serial(stance_chart *chart, uint32_t serial);

/* ---- Rigs made from files, each set of which is read and baked once ---- */

typedef struct stance_rig_cache stance_rig_cache;

/* What it points to is borrowed. */
typedef struct {
    stance_model_fn *load_model;
    void *model_data;
    stance_clip_sources clips; /* added to every model, last */
    stance_warning_fn *on_warning;
    void *warning_data;
    stance_allocator allocator;
} stance_rig_cache_desc;

/* What a refusal was about. With neither, it was the model. */
typedef struct {
    const stance_clip_file *file;
    const stance_bone_mapping *bone;
} stance_rig_culprit;

STANCE_API stance_rig_cache *stance_rig_cache_create(const stance_rig_cache_desc *desc);
/* Its rigs live on. */
STANCE_API void stance_rig_cache_destroy(stance_rig_cache *cache);

/* A rig of the caller's own, to add markers and clips to, or NULL. The last two may be NULL. */
STANCE_API stance_rig *stance_rig_cache_open(stance_rig_cache *cache, const char *model,
                                             const stance_clip_sources *sources,
                                             stance_rig_culprit *culprit);
/* Swaps a finished rig for an equal one that was finished earlier, if there is one. Destroy the
 * result instead. Names from the first stay good until the cache is destroyed. */
STANCE_API stance_rig *stance_rig_cache_share(stance_rig_cache *cache, stance_rig *rig);

/* The stem of the file that stance_rig_set_file named, or "". It finds the meshes to draw. */
STANCE_API const char *stance_rig_stem(const stance_rig *rig);

/* ---- Payloads that stand for a script's own values ---- */

typedef bool stance_payload_test_fn(const void *payload, size_t size);
typedef void stance_payload_visit_fn(const void *payload, size_t size, void *data);

/* While a payload for which `is_local` holds waits for one of the chart's machines, a snapshot or a
 * save is STANCE_UNSUPPORTED. It may be set at any time. */
STANCE_API stance_result stance_chart_set_local_payloads(stance_chart *chart,
                                                         stance_payload_test_fn *is_local);

/* Each gives every payload that is still kept, so that the values of the others can be let go. The
 * machine is a lone one. */
STANCE_API void stance_machine_visit_payloads(const stance_machine *machine,
                                              stance_payload_visit_fn *visit, void *data);
STANCE_API void stance_stage_visit_payloads(const stance_stage *stage,
                                            stance_payload_visit_fn *visit, void *data);

/* ---- A language with a data model of its own, as SCXML has ---- */

/* A function that stands for a piece of the language's own code. Diagrams and the Lens show
 * `source` in place of a call to it. It may set variables and send events, but never changes state.
 */
STANCE_API stance_result stance_chart_add_code(stance_chart *chart, const char *name,
                                               const char *source, stance_function_fn *function,
                                               void *data);

typedef enum {
    STANCE_EVENT_EXTERNAL,  /* posted, or sent from outside */
    STANCE_EVENT_INTERNAL,  /* sent from the machine's own statement or callback */
    STANCE_EVENT_COMPLETION /* a `done.state` */
} stance_event_origin;

/* Answers whether to try the immediate rules again afterwards, even if no rule takes the event. */
typedef bool stance_event_hook_fn(stance_machine *machine, const stance_event *event,
                                  stance_event_origin origin, void *data);

/* The hook hears each event once, before any rule does. Posted events then go before all the early
 * rules. STANCE_IN_USE once a machine or a stage has the chart. */
STANCE_API stance_result stance_chart_set_event_hook(stance_chart *chart,
                                                     stance_event_hook_fn *hook, void *data);

enum { STANCE_MAX_MEMORY = 16384 };

/* Bytes that a machine keeps for its language, which snapshots, saves and the hash cover. Reading
 * fills up to `capacity` and gives the whole size. Only the machine's own statements and hook may
 * write. */
STANCE_API size_t stance_machine_read_memory(const stance_machine *machine, void *buffer,
                                             size_t capacity);
STANCE_API stance_result stance_machine_write_memory(stance_machine *machine, const void *bytes,
                                                     size_t size);

/* As stance_machine_send from a callback, but a condition that is code may call it too. When that
 * is only being asked, as by a debugger, nothing is sent and the answer is STANCE_EMPTY. */
STANCE_API stance_result stance_machine_raise(stance_machine *machine, const char *event,
                                              const void *payload, size_t size);
/* Drops the posted events that have exactly this payload. For the machine's own statements. */
STANCE_API stance_result stance_machine_withdraw(stance_machine *machine, const void *payload,
                                                 size_t size);

/* ---- Handles ---- */

/* Calls `destroy(data)` once a lone machine has been destroyed and has let go of its chart. It has
 * one such call at most: a second is STANCE_IN_USE, and NULL takes it away. */
STANCE_API stance_result stance_machine_set_cleanup(stance_machine *machine,
                                                    void (*destroy)(void *data), void *data);
/* Undoes stance_stage_add_cleanup. Removing what is not there does nothing. */
STANCE_API stance_result stance_stage_remove_cleanup(stance_stage *stage,
                                                     void (*destroy)(void *data), void *data);

/* Whether it was spawned from a callback, and will exist when the tick or the outer call ends. */
STANCE_API bool stance_target_is_pending(const stance_stage *stage, stance_target target);

/* ---- Speaking for a script ---- */

/* What a print statement does with its text. */
STANCE_API stance_result stance_machine_print(stance_machine *machine, const char *text);
/* Gives a fault to the handler and to the machine's observers, and answers with `status`. During a
 * callback, the outer call answers with it too. `message` may be the last error. */
STANCE_API stance_result stance_machine_report_fault(stance_machine *machine, stance_status status,
                                                     const char *message);

#ifdef __cplusplus
}
#endif

#endif
