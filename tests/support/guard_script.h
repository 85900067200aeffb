/* A guard with five states, two variables and two timers, in AntBASIC. */
#ifndef TEST_SUPPORT_GUARD_SCRIPT_H
#define TEST_SUPPORT_GUARD_SCRIPT_H

static const char guard_script[] = "STATE Guard\n"
                                   "  VAR dist = 20, hp = 80\n"
                                   "  WHEN hp < 20 GOTO Flee\n"
                                   "  Idle:\n"
                                   "    WHEN dist < 10 GOTO Chase\n"
                                   "    WHEN AFTER 2 GOTO Patrol\n"
                                   "  Patrol:\n"
                                   "    WHEN dist < 10 GOTO Chase\n"
                                   "    WHEN AFTER 5 GOTO Idle\n"
                                   "  Chase:\n"
                                   "    WHEN dist < 2 GOTO Attack\n"
                                   "    WHEN dist > 15 GOTO Patrol\n"
                                   "  Attack:\n"
                                   "    WHEN AFTER 0.5 GOTO Chase\n"
                                   "  Flee:\n"
                                   "    WHEN hp > 50 GOTO Idle\n"
                                   "ENDSTATE\n";

#endif
