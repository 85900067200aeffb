/* The calls of <stance/binding.h> on machines. */
#include "machine/call.h"
#include "machine/store/store.h"

#include <stance/binding.h>

static stance_result check_binding_machine(const stance_machine *machine, bool given,
                                           const char *what) {
    if (!machine)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the machine is null");
    if (!given)
        return stn_fault(&stn_machine_store(machine)->faults, STANCE_BAD_ARGUMENT, "%s", what);
    return stn_ok();
}

static stance_result check_binding_is_lone(const stance_machine *machine) {
    return check_binding_machine(machine, machine && !stn_machine_store(machine)->host,
                                 "this call is for a lone machine, and not for a target's");
}

void stance_machine_visit_payloads(const stance_machine *machine, stance_payload_visit_fn *visit,
                                   void *data) {
    if (check_binding_is_lone(machine).ok &&
        check_binding_machine(machine, visit != NULL, "the visitor is null").ok)
        stn_store_visit_payloads(stn_machine_store(machine), visit, data);
}

stance_result stance_machine_set_cleanup(stance_machine *machine, void (*destroy)(void *data),
                                         void *data) {
    STN_TRY(check_binding_is_lone(machine));
    stn_store *store = stn_machine_store(machine);
    if (destroy && store->on_destroy)
        return stn_refuse(STANCE_IN_USE, "the machine already has a cleanup");
    store->on_destroy = destroy;
    store->on_destroy_data = data;
    return stn_ok();
}

stance_result stance_machine_print(stance_machine *machine, const char *text) {
    STN_TRY(check_binding_machine(machine, text != NULL, "the text is null"));
    stn_machine_print(machine, text);
    return stn_ok();
}

stance_result stance_machine_report_fault(stance_machine *machine, stance_status status,
                                          const char *message) {
    STN_TRY(check_binding_machine(machine, message != NULL, "the message is null"));
    STN_TRY(check_binding_machine(machine, status > STANCE_SAME_STATE,
                                  "a fault cannot have a status that is ok"));
    stn_set_error("%s", message);
    return stn_machine_report(machine, status);
}
