#include "lang/scxml/session/events.h"

#include "base/error.h"
#include "base/text.h"
#include "lang/scxml/ecma/json.h"
#include "lang/scxml/ecma/object.h"

#define ADDRESS_PREFIX "#_scxml_"

/* A pending record is an array of these. Its key is a ticket's number, or a completion's name. */
enum { RECORD_KEY, RECORD_ID, RECORD_DATA, RECORD_DELAYED };

typedef enum { TICKET_NONE, TICKET_SENT, TICKET_ERROR, TICKET_CONDITION_ERROR } ticket_kind;

static const uint8_t ticket_mark[] = {0xff, 'S', 'X'};

typedef struct {
    uint8_t bytes[STN_TICKET_SIZE];
} ticket;

static ticket make_ticket(ticket_kind kind, uint32_t number) {
    return (ticket){{ticket_mark[0], ticket_mark[1], ticket_mark[2], (uint8_t)kind, (uint8_t)number,
                     (uint8_t)(number >> 8)}};
}

static ticket_kind read_ticket(const stance_event *event, uint32_t *number) {
    const uint8_t *bytes = event->payload;
    if (event->payload_size != STN_TICKET_SIZE ||
        memcmp(bytes, ticket_mark, sizeof ticket_mark) != 0)
        return TICKET_NONE;
    *number = bytes[4] | (uint32_t)bytes[5] << 8;
    return bytes[3] <= TICKET_CONDITION_ERROR ? (ticket_kind)bytes[3] : TICKET_NONE;
}

static uint32_t pending_count(const stn_run *run) {
    return stn_es_is_array(run->pending) ? run->pending.object->count : 0;
}

/* The count of records when there is none. */
static uint32_t find_record(const stn_run *run, stn_es_value key) {
    uint32_t at = 0;
    while (at < pending_count(run) &&
           !stn_es_same(stn_es_item(stn_es_item(run->pending, at), RECORD_KEY), key))
        at++;
    return at;
}

static stn_es_value take_record(stn_run *run, stn_es_value key) {
    uint32_t at = find_record(run, key);
    stn_es_value record = stn_es_item(run->pending, at);
    if (at < pending_count(run))
        stn_es_remove_at(run->pending.object, at);
    return record;
}

/* An event has the data as it was when sent. */
static stn_es_value copy_of(stn_es_heap *heap, stn_es_value value, int depth) {
    if (value.type != STN_ES_OBJECT)
        return value;
    if (depth > STN_ES_MAX_DEPTH - 4)
        return stn_es_give_up(heap, "an event's data holds itself, or is nested too deeply");
    stn_es_value copy = stn_es_make(heap, value.object->array);
    for (uint32_t i = 0; i < value.object->count && stn_es_spend(heap, 1); i++) {
        stn_es_value item = copy_of(heap, value.object->items[i].value, depth + 1);
        if (value.object->array)
            stn_es_append(heap, copy, item);
        else
            stn_es_define(heap, copy, value.object->items[i].key, item);
    }
    return copy;
}

static void add_record(stn_run *run, stn_es_value key, const stn_letter *letter) {
    stn_es_heap *heap = &run->heap;
    stn_es_value record = stn_es_make(heap, true);
    stn_es_append(heap, record, key);
    stn_es_append(heap, record, letter->id);
    stn_es_append(heap, record,
                  run->model->reads_event ? copy_of(heap, letter->data, 0) : STN_ES_NOTHING);
    stn_es_append(heap, record, stn_es_boolean(letter->seconds > 0 || letter->updates > 0));
    if (!stn_es_is_array(run->pending))
        run->pending = stn_es_make(heap, true);
    if (heap->outcome == STN_ES_FINE)
        stn_es_append(heap, run->pending, record);
}

/* Numbers are used again, so that a machine which goes round comes back to the same state. */
static uint32_t keep_letter(stn_run *run, const stn_letter *letter) {
    uint32_t number = 1;
    while (find_record(run, stn_es_number(number)) < pending_count(run))
        number++;
    add_record(run, stn_es_number(number), letter);
    return number;
}

/* The game, which may be watching, gets the first of them as the event's values. */
static void give_values(stn_es_value data, double *values) {
    for (uint32_t i = 0; i < STANCE_MAX_VALUES; i++) {
        stn_es_value value = i == 0 ? data : STN_ES_NOTHING;
        if (data.type == STN_ES_OBJECT && i < data.object->count)
            value = data.object->items[i].value;
        if (value.type == STN_ES_STRING)
            values[i] = stance_text_id(value.text);
        else if ((value.type == STN_ES_NUMBER || value.type == STN_ES_BOOLEAN) &&
                 isfinite(value.number))
            values[i] = value.number;
    }
}

static void check_sent(stn_run *run, stance_result result, uint32_t number) {
    if (result.ok)
        return;
    take_record(run, stn_es_number(number));
    if (result.status != STANCE_SHUTTING_DOWN && result.status != STANCE_EMPTY)
        stn_es_give_up(&run->heap, "%s", stance_last_error());
}

void stn_run_send(stn_run *run, const stn_letter *letter) {
    bool carries = letter->id.type != STN_ES_UNDEFINED || letter->data.type != STN_ES_UNDEFINED;
    uint32_t number =
        carries && stn_model_follows_events(run->model) ? keep_letter(run, letter) : 0;
    ticket stub = make_ticket(TICKET_SENT, number);
    stance_message message = {.payload = number ? stub.bytes : NULL,
                              .payload_size = number ? sizeof stub.bytes : 0,
                              .delay = letter->seconds,
                              .delay_updates = letter->updates};
    give_values(letter->data, message.values);
    if (run->heap.outcome == STN_ES_FINE)
        check_sent(run,
                   (letter->internal ? stance_machine_send
                                     : stance_machine_post)(run->machine, letter->name, &message),
                   number);
}

void stn_run_cancel(stn_run *run, const char *id) {
    for (uint32_t at = pending_count(run); at-- > 0;) {
        stn_es_value record = stn_es_item(run->pending, at), key = stn_es_item(record, RECORD_KEY);
        if (!stn_es_truth(stn_es_item(record, RECORD_DELAYED)) ||
            !stn_es_same(stn_es_item(record, RECORD_ID), stn_es_string(id)))
            continue;
        stn_es_remove_at(run->pending.object, at);
        if (key.type != STN_ES_NUMBER || !(key.number > 0 && key.number <= UINT16_MAX))
            continue;
        ticket stub = make_ticket(TICKET_SENT, (uint32_t)key.number);
        stance_machine_withdraw(run->machine, stub.bytes, sizeof stub.bytes);
    }
}

void stn_run_expect_completion(stn_run *run, const char *name, stn_es_value data) {
    if (run->model->reads_event)
        add_record(run, stn_es_string(name), &(stn_letter){.data = data});
}

void stn_run_raise_error(stn_run *run, const char *name, stn_es_value id, stance_place place) {
    stn_es_heap *heap = &run->heap;
    heap->outcome = STN_ES_FINE;
    uint32_t number = 0;
    if (run->model->reads_event && !heap->read_only) {
        stn_es_value why = stn_es_string(stn_es_copy(heap, heap->message, strlen(heap->message)));
        number = keep_letter(run, &(stn_letter){.id = id, .data = why});
    }
    ticket stub = make_ticket(heap->read_only ? TICKET_CONDITION_ERROR : TICKET_ERROR, number);
    bool followed = stn_model_follows_events(run->model);
    stance_result result = stance_machine_raise(run->machine, name, followed ? stub.bytes : NULL,
                                                followed ? sizeof stub.bytes : 0);
    if (result.ok && !run->model->handles_errors && !run->foreseen)
        stn_run_report(run, place, "; no transition handles the error event");
    run->foreseen = false;
    check_sent(run, result, number);
}

static stn_es_value session_id(stn_run *run) {
    /* A lone machine counts as the first target of a stage. */
    double target = stance_machine_stage(run->machine) ? stance_machine_target(run->machine) : 1;
    return stn_es_string(stn_es_to_text(&run->heap, stn_es_number(target)));
}

const char *stn_run_address(stn_run *run) {
    return stn_es_to_text(
        &run->heap,
        stn_es_binary(&run->heap, STN_ES_ADD, stn_es_string(ADDRESS_PREFIX), session_id(run)));
}

static stn_es_value frozen(stn_es_value object) {
    if (object.type == STN_ES_OBJECT)
        object.object->frozen = true;
    return object;
}

static stn_es_value processors(stn_run *run) {
    if (run->processors.type != STN_ES_OBJECT) {
        stn_es_value own = stn_es_make(&run->heap, false);
        stn_es_define(&run->heap, own, "location", stn_es_string(stn_run_address(run)));
        run->processors = frozen(stn_es_make(&run->heap, false));
        stn_es_define(&run->heap, run->processors, STN_SCXML_PROCESSOR, frozen(own));
        stn_es_define(&run->heap, run->processors, "scxml", own);
    }
    return run->processors;
}

stn_es_value stn_run_system_variable(stn_run *run, stn_system_variable which) {
    switch (which) {
    case STN_SYSTEM_EVENT:
        return run->event;
    case STN_SYSTEM_SESSION:
        return session_id(run);
    case STN_SYSTEM_NAME:
        return stn_es_string(run->model->name);
    default:
        return processors(run);
    }
}

void stn_run_forget_events(stn_run *run) {
    run->event = run->pending = STN_ES_NOTHING;
}

/* A payload that is JSON, or else an array of its values. */
static stn_es_value data_from_game(stn_run *run, const stance_event *event) {
    stn_es_value data = STN_ES_NOTHING;
    if (event->payload_size > 0 && stn_utf8_valid(event->payload, event->payload_size))
        data = stn_es_parse_json(&run->heap,
                                 stn_es_copy(&run->heap, event->payload, event->payload_size));
    bool has_values = false;
    for (int i = 0; i < STANCE_MAX_VALUES; i++)
        has_values |= event->values[i] != 0;
    if (data.type != STN_ES_UNDEFINED || !has_values)
        return data;
    data = stn_es_make(&run->heap, true);
    for (int i = 0; i < STANCE_MAX_VALUES; i++) {
        const char *text =
            event->values[i] != 0 ? stance_machine_text(run->machine, event->values[i]) : NULL;
        stn_es_append(&run->heap, data,
                      text ? stn_es_string(text) : stn_es_number(event->values[i]));
    }
    return data;
}

static stn_es_value make_event(stn_run *run, const char *name, const char *type,
                               const stn_letter *letter) {
    bool external = strcmp(type, "external") == 0;
    const stn_es_property fields[] = {
        {"name", stn_es_string(name)},
        {"type", stn_es_string(type)},
        {"sendid", letter->id},
        {"origin", stn_es_string(external ? stn_run_address(run) : NULL)},
        {"origintype", stn_es_string(external ? STN_SCXML_PROCESSOR : NULL)},
        {"invokeid", STN_ES_NOTHING},
        {"data", letter->data}};
    stn_es_value event = stn_es_make(&run->heap, false);
    for (size_t i = 0; i < STN_COUNT(fields); i++)
        stn_es_define(&run->heap, event, fields[i].key, fields[i].value);
    return frozen(event);
}

static void take_event(stn_run *run, const stance_event *event, stance_event_origin origin) {
    uint32_t number = 0;
    ticket_kind kind = read_ticket(event, &number);
    bool completes = origin == STANCE_EVENT_COMPLETION;
    stn_es_value record =
        take_record(run, completes ? stn_es_string(event->name) : stn_es_number(number));
    if (!run->model->reads_event)
        return;
    stn_letter letter = {.id = stn_es_item(record, RECORD_ID),
                         .data = stn_es_item(record, RECORD_DATA)};
    if (kind == TICKET_NONE && !completes)
        letter.data = data_from_game(run, event);
    const char *type = origin == STANCE_EVENT_EXTERNAL ? "external" : "internal";
    run->event = make_event(run, event->name, completes || kind >= TICKET_ERROR ? "platform" : type,
                            &letter);
}

bool stn_model_hear(stance_machine *machine, const stance_event *event, stance_event_origin origin,
                    void *model) {
    stn_run run;
    if (stn_run_open(&run, model, machine, false)) {
        take_event(&run, event, origin);
        if (run.heap.outcome != STN_ES_FINE)
            stn_run_report(&run, (stance_place){0}, "");
    }
    stn_run_close(&run);
    /* Trying a condition again for its own error would never end. */
    uint32_t number = 0;
    return run.model->reads_event && read_ticket(event, &number) != TICKET_CONDITION_ERROR;
}
