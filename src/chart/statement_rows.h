/* The table of statements: one row for each kind. It has no include guard, since each layer reads
 * its own column of it, by defining the two macros first.
 *
 * A row has the kind, the function that runs it, and then the fields of a stn_statement_form. That
 * function is a stn_statement_runner of machine/statements.h, or for STN_STAGE_STATEMENT a
 * stn_stage_runner of stage/tick/statements.h. A lone machine works out a stage statement's values
 * and does no more. */

STN_STATEMENT(STANCE_DO_EVALUATE, stn_do_evaluate, .verb = "", .fewest = 1, .most = 1,
              .value_word = "")
STN_STATEMENT(STANCE_DO_SET, stn_do_set, .verb = "", .subject = STN_NAMES_VARIABLE, .fewest = 1,
              .most = 1, .value_word = " = ")
STN_STATEMENT(STANCE_DO_IF, stn_do_if, .verb = "if", .fewest = 1, .most = 1,
              .traits = STN_STATEMENT_BRANCHES)
STN_STATEMENT(STANCE_DO_PRINT, stn_do_print, .verb = "print", .fewest = 1, .most = 1,
              .traits = STN_STATEMENT_PRINTS | STN_STATEMENT_IS_INERT)

STN_STATEMENT(STANCE_DO_CHANGE, stn_do_change, .most_arguments = STANCE_MAX_VALUES, .verb = "goto",
              .subject = STN_NAMES_STATE, .traits = STN_STATEMENT_REQUESTS)
STN_STATEMENT(STANCE_DO_PUSH, stn_do_push, .most_arguments = STANCE_MAX_VALUES, .verb = "push",
              .subject = STN_NAMES_STATE, .traits = STN_STATEMENT_REQUESTS)
STN_STATEMENT(STANCE_DO_POP, stn_do_pop, .verb = "pop", .traits = STN_STATEMENT_REQUESTS)
STN_STATEMENT(STANCE_DO_STOP, stn_do_stop, .verb = "stop",
              .traits = STN_STATEMENT_REQUESTS | STN_STATEMENT_ENDS_MACHINE)
STN_STATEMENT(STANCE_DO_QUEUE, stn_do_queue, .most_arguments = STANCE_MAX_VALUES, .verb = "queue",
              .subject = STN_NAMES_STATE, .traits = STN_STATEMENT_REQUESTS)

STN_STATEMENT(STANCE_DO_SEND, stn_do_send, .most_arguments = STANCE_MAX_VALUES, .verb = "send",
              .subject = STN_NAMES_EVENT, .most = 1, .value_word = " to ", .time_word = " after ")
STN_STATEMENT(STANCE_DO_POST, stn_do_post, .most_arguments = STANCE_MAX_VALUES, .verb = "post",
              .subject = STN_NAMES_EVENT, .time_word = " after ")
STN_STATEMENT(STANCE_DO_LOCK, stn_do_lock, .verb = "lock", .subject = STN_NAMES_LOCK)
STN_STATEMENT(STANCE_DO_UNLOCK, stn_do_unlock, .verb = "unlock", .subject = STN_NAMES_LOCK)

STN_STATEMENT(STANCE_DO_CHOOSE, stn_do_choose, .verb = "choose", .traits = STN_STATEMENT_CHOOSES)
STN_STATEMENT(STANCE_DO_COOLDOWN, stn_do_cooldown, .verb = "cooldown", .time_word = " ")
STN_STATEMENT(STANCE_DO_FREEZE, stn_do_freeze, .verb = "freeze", .time_word = " ",
              .traits = STN_STATEMENT_IS_INERT)
STN_STATEMENT(STANCE_DO_QUEUE_PHASE, stn_do_queue_phase, .verb = "queue phase",
              .subject = STN_NAMES_CHOICE, .choices = queue_phase_names,
              .traits = STN_STATEMENT_IS_INERT)

STN_STAGE_STATEMENT(STANCE_DO_CUE, stn_do_cue, .verb = "", .subject = STN_NAMES_CUE,
                    .traits = STN_STATEMENT_IS_INERT)
STN_STAGE_STATEMENT(STANCE_DO_PLACE, stn_do_place, .verb = "place", .hashed_as = "stance_place",
                    .fewest = 3, .most = 3)
STN_STAGE_STATEMENT(STANCE_DO_FACE, stn_do_face, .verb = "face", .hashed_as = "stance_face",
                    .fewest = 1, .most = 1)
STN_STAGE_STATEMENT(STANCE_DO_FACE_TOWARD, stn_do_face_toward, .verb = "face toward",
                    .hashed_as = "stance_face_toward", .fewest = 1, .most = 1)
STN_STAGE_STATEMENT(STANCE_DO_REMOVE, stn_do_remove, .verb = "remove", .hashed_as = "stance_remove",
                    .most = 1, .traits = STN_STATEMENT_ENDS_MACHINE)
STN_STAGE_STATEMENT(STANCE_DO_CANCEL_PLAY, stn_do_cancel_play, .verb = "cancel play",
                    .subject = STN_NAMES_TEXT)
STN_STAGE_STATEMENT(STANCE_DO_CANCEL_TWEEN, stn_do_cancel_tween, .verb = "cancel tween",
                    .subject = STN_NAMES_TEXT)
STN_STAGE_STATEMENT(STANCE_DO_CANCEL_MOTION, stn_do_cancel_motion, .verb = "cancel move")
STN_STAGE_STATEMENT(STANCE_DO_SLIDE, stn_do_slide, .verb = "slide", .fewest = 3, .most = 3)
STN_STAGE_STATEMENT(STANCE_DO_CANCEL_TURN, stn_do_cancel_turn, .verb = "cancel turn")
STN_STAGE_STATEMENT(STANCE_DO_CANCEL_KNOCKBACK, stn_do_cancel_knockback, .verb = "cancel knockback")
STN_STAGE_STATEMENT(STANCE_DO_BROADCAST, stn_do_broadcast, .verb = "broadcast",
                    .subject = STN_NAMES_EVENT, .most = 1, .most_arguments = STANCE_MAX_VALUES,
                    .value_word = " within ", .traits = STN_STATEMENT_IS_INERT)
STN_STAGE_STATEMENT(STANCE_DO_SPAWN, stn_do_spawn, .verb = "spawn", .subject = STN_NAMES_CHART,
                    .most = 4, .most_arguments = STN_MAX_ARGUMENTS, .value_word = " at ",
                    .traits = STN_STATEMENT_IS_INERT)
STN_STAGE_STATEMENT(STANCE_DO_FADE, stn_do_fade, .verb = "fade", .fewest = 1, .most = 1,
                    .traits = STN_STATEMENT_IS_INERT)
STN_STAGE_STATEMENT(STANCE_DO_INERTIAL_FADE, stn_do_inertial_fade, .verb = "inertial fade",
                    .fewest = 1, .most = 1, .traits = STN_STATEMENT_IS_INERT)
STN_STAGE_STATEMENT(STANCE_DO_SEEK, stn_do_seek, .verb = "seek", .subject = STN_NAMES_TEXT,
                    .fewest = 1, .most = 1, .value_word = " to ")
STN_STAGE_STATEMENT(STANCE_DO_CANCEL_IK, stn_do_cancel_ik, .verb = "cancel ik",
                    .subject = STN_NAMES_TEXT)
STN_STAGE_STATEMENT(STANCE_DO_RETAG, stn_do_retag, .verb = "retag", .subject = STN_NAMES_TEXT)

#undef STN_STATEMENT
#undef STN_STAGE_STATEMENT
