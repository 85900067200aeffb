/* The persistent form of a store. Saves depend on this layout, on the numbers of the entry kinds
 * and on the bits of the row and entry flags.
 *
 *   paths of the states; names and types of the variables; the count of rows; the free rows, in the
 *   order that they will be used again; then each row in use:
 *     flags, id, the active states with their clocks, the variables, the entries
 *
 * A state is its number in that table. A rule is its key, and how many rules with that key come
 * before it among those of its source. */
#ifndef STN_MACHINE_PERSIST_FORMAT_H
#define STN_MACHINE_PERSIST_FORMAT_H

#include "machine/frame.h"

#define STN_SAVED_ROW_FLAGS (2U * STN_ROW_HOST_LAST - STN_ROW_PAUSED)

/* The rules that are tried for `source`: its parent's any-state rules, then its own. */
static inline const stn_link *stn_rules_for(const stn_state *source, bool own) {
    return own ? source->rules.first : source->parent->any_rules.first;
}

#endif
