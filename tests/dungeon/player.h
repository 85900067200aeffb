/* Stands in for a person at the keys: it sees what the screen shows, and decides ten times a
 * second. */
#ifndef TEST_DUNGEON_PLAYER_H
#define TEST_DUNGEON_PLAYER_H

#include "fight.h"

typedef enum {
    PLAYER_RECKLESS, /* runs at the nearest enemy and swings */
    PLAYER_CAREFUL   /* also rolls out of harm's way, lunges and picks up potions */
} player_style;

/* The keys for the coming tick, given those of the last. */
fight_keys player_decide(const test_fight *fight, player_style style, fight_keys held);

#endif
