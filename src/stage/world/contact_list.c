#include "stage/world/contact_list.h"

uint32_t stn_contacts_place(const stn_contacts *contacts, stn_contact pair) {
    uint32_t low = 0, high = contacts->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (stn_contact_key(contacts->items[middle]) < stn_contact_key(pair))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const stn_contact *stn_contacts_find(const stn_contacts *contacts, stn_contact pair) {
    uint32_t place = stn_contacts_place(contacts, pair);
    if (place == contacts->count ||
        stn_contact_key(contacts->items[place]) != stn_contact_key(pair))
        return NULL;
    return &contacts->items[place];
}
