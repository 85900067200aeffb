// A small game in C++11: a door that opens for a key.
#ifdef GAME_USES_DROP_IN
#include "stance.h"
#else
#include <stance/machine.h>
#endif

#include <iostream>
#include <memory>

int main() {
    std::unique_ptr<stance_chart, decltype(&stance_chart_destroy)> chart(
        stance_chart_create(nullptr), stance_chart_destroy);
    for (const char *name : {"Shut", "Open"}) {
        stance_state_desc state{};
        state.name = name;
        stance_chart_add_state(chart.get(), &state);
    }
    auto has_key = [](const stance_machine *, const stance_transition *, void *key) {
        return *static_cast<bool *>(key);
    };
    bool key = false;
    stance_chart_add_enter_guard(chart.get(), "Open", "key", has_key, &key);

    std::unique_ptr<stance_machine, decltype(&stance_machine_destroy)> door(
        stance_machine_create(chart.get(), nullptr), stance_machine_destroy);
    stance_machine_change(door.get(), "Shut", nullptr);
    std::cout << "the door wants a " << stance_machine_change(door.get(), "Open", nullptr).detail;
    key = true;
    stance_machine_change(door.get(), "Open", nullptr);
    std::cout << " and is " << stance_machine_current(door.get()) << '\n';
}
