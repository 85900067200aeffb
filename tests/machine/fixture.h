/* A machine whose callbacks write a log such as "A.exit B.enter", and can be told to make calls. */
#ifndef MACHINE_FIXTURE_H
#define MACHINE_FIXTURE_H

#include "support/support.h"

#include <stance/machine.h>

typedef struct fixture fixture;

typedef struct {
    fixture *owner;
    char name[32];
} fixture_state;

typedef struct {
    const char *moment, *calls;
    bool once;
} fixture_reaction;

struct fixture {
    stance_chart *chart;
    stance_machine *machine;
    test_memory memory;
    test_faults faults;
    fixture_state states[64];
    size_t state_count;
    fixture_reaction reactions[16];
    size_t reaction_count;
    /* Called in every callback with its moment, such as "A.enter". */
    void (*spy)(fixture *f, const char *moment);
    const char *handles; /* the state whose event callback says that it took the event */
    char log[16384];
};

/* A shape is like "A B(B1 B2) P[Left(L1 L2) Right(R1 R2)]", with brackets around regions. After a
 * name, '.' marks it final, '~' and '=' remember shallow and deep, and '?' and '!' make it a
 * shallow and a deep history. */
fixture *begin_chart(const char *shape, stance_chart_desc desc);
/* Makes the machine. With a state, it changes to that and clears the log. */
void make_machine(fixture *f, const char *state);
fixture *begin(const char *shape, const char *state);
/* Destroys both, and checks that nothing leaked and that every fault was expected. */
void end(fixture *f);

/* Calls are like "change B; force C; reenter A; stop; send hit". In a callback each answer is
 * logged, as "=deferred". */
stance_result call(fixture *f, const char *calls);
void on(fixture *f, const char *moment, const char *calls);
void once(fixture *f, const char *moment, const char *calls);
void note(fixture *f, const char *word);

void add_rule(fixture *f, stance_rule_desc rule);
void add_variable(fixture *f, const char *name, double value);
/* A rule action that logs "act" and is the moment "act". Its data is the fixture. */
void act(stance_machine *machine, void *data);
/* Its data points to a bool. */
bool guard_by_flag(const stance_machine *machine, const stance_transition *transition, void *data);
/* Logs every notice, as "[refused B exit_locked stun]". */
void observe(fixture *f);
void run_updates(fixture *f, int count, double seconds);

/* Each also clears what it checked. */
#define assert_log(f, expected)                                                                    \
    do {                                                                                           \
        assert_string_equal((f)->log, expected);                                                   \
        (f)->log[0] = '\0';                                                                        \
    } while (0)
#define assert_fault(f, expected)                                                                  \
    do {                                                                                           \
        assert_int_equal((f)->faults.count, 1);                                                    \
        assert_int_equal((f)->faults.status, expected);                                            \
        (f)->faults.count = 0;                                                                     \
    } while (0)
#define assert_in(f, state) assert_string_equal(stance_machine_current((f)->machine), state)

#endif
