/* A game of two lone machines with a live Lens: `lens_lone SCRIPT [PATIENCE]`. It prints each state
 * that is entered and each rewind, and runs until its input ends. */
#include <poll.h>
#include <stance/basic.h>
#include <stance/lens.h>
#include <stdio.h>
#include <stdlib.h>

enum { MACHINES = 2, FRAME_MILLISECONDS = 16 };

static stance_lens *lens;

static unsigned long long ticks(void) {
    return stance_debugger_ticks(stance_lens_debugger(lens));
}

static void print_entry(const stance_machine *machine, const stance_notice *notice, void *name) {
    if (notice->kind == STANCE_NOTICE_ENTER)
        (void)printf("%llu %s %s\n", ticks(), (const char *)name,
                     stance_chart_state_path(stance_machine_chart(machine), notice->state));
}

static void print_rewind(uint64_t tick, void *data) {
    (void)data;
    (void)printf("%llu rewind\n", (unsigned long long)tick);
}

int main(int count, char **arguments) {
    static char *const names[MACHINES] = {"1", "2"};
    (void)setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    stance_script *script = count > 1 ? stance_script_load_file(arguments[1], NULL) : NULL;
    stance_machine *machines[MACHINES] = {0};
    for (int i = 0; script && i < MACHINES; i++) {
        machines[i] = stance_machine_create(stance_script_chart(script, 0), NULL);
        stance_machine_add_observer(machines[i], print_entry, names[i]);
        stance_machine_start(machines[i]);
    }
    stance_lens_desc desc = {.patience = count > 2 ? strtod(arguments[2], NULL) : 0,
                             .options.on_rewind = print_rewind};
    lens = script ? stance_lens_machines(machines, MACHINES, &desc) : NULL;
    if (!lens) {
        (void)fprintf(stderr, "%s\n", stance_last_error());
        return 1;
    }
    while (poll(&(struct pollfd){.events = POLLIN}, 1, FRAME_MILLISECONDS) == 0)
        for (int i = 0; i < MACHINES; i++)
            stance_machine_update(machines[i], 1.0 / 60);
    (void)printf("%llu end\n", ticks());
    stance_lens_close(lens);
    for (int i = 0; i < MACHINES; i++)
        stance_machine_destroy(machines[i]);
    stance_script_destroy(script);
    return 0;
}
