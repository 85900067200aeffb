// The guard in Boost.MSM, with its functor front end and a tick event.
#include "population.h"

#include <boost/msm/back/state_machine.hpp>
#include <boost/msm/front/functor_row.hpp>
#include <boost/msm/front/state_machine_def.hpp>
#include <vector>

namespace {

using boost::msm::front::none;
using boost::msm::front::Row;

struct Tick {
    population *crowd;
};

template <int Number> struct State : boost::msm::front::state<> {
    template <class Machine> void on_entry(const Tick &tick, Machine &machine) {
        machine.ticks = 0;
        population_count_enter(tick.crowd);
    }
    template <class Event, class Machine> void on_entry(const Event &, Machine &) {
    }
};

using Idle = State<0>;
using Patrol = State<1>;
using Chase = State<2>;
using Attack = State<3>;
using Flee = State<4>;

struct Senses {
    float dist = 20, hp = 80;
    int ticks = 0;
};

template <bool (*Test)(const Senses &)> struct When {
    template <class Source, class Target>
    bool operator()(const Tick &, const Senses &senses, Source &, Target &) const {
        return Test(senses);
    }
};

template <int Metres> bool nearer(const Senses &senses) {
    return senses.dist < Metres;
}

template <int Ticks> bool after(const Senses &senses) {
    return senses.ticks >= Ticks;
}

bool far(const Senses &senses) {
    return senses.dist > 15;
}

bool hurt(const Senses &senses) {
    return senses.hp < 20;
}

bool healed(const Senses &senses) {
    return senses.hp > 50;
}

template <class From, class To, bool (*Test)(const Senses &)>
using Rule = Row<From, Tick, To, none, When<Test>>;

struct Definition : boost::msm::front::state_machine_def<Definition>, Senses {
    using no_exception_thrown = int;
    using no_message_queue = int;
    using initial_state = Idle;

    // MSM tries a state's rows from the bottom up.
    struct transition_table
        : boost::mpl::vector<Rule<Idle, Patrol, after<120>>, Rule<Idle, Chase, nearer<10>>,
                             Rule<Idle, Flee, hurt>, Rule<Patrol, Idle, after<300>>,
                             Rule<Patrol, Chase, nearer<10>>, Rule<Patrol, Flee, hurt>,
                             Rule<Chase, Patrol, far>, Rule<Chase, Attack, nearer<2>>,
                             Rule<Chase, Flee, hurt>, Rule<Attack, Chase, after<30>>,
                             Rule<Attack, Flee, hurt>, Rule<Flee, Idle, healed>> {};

    template <class Machine, class Event> void no_transition(const Event &, Machine &, int) {
    }
};

using Guard = boost::msm::back::state_machine<Definition>;
using Guards = std::vector<Guard>;

Guards &guards_of(const population *self) {
    return *static_cast<Guards *>(self->guards);
}

} // namespace

bool guard_msm(population *self) {
    self->guards = new Guards(self->count);
    for (Guard &guard : guards_of(self))
        guard.start(Tick{self});
    self->stride = sizeof(Guard) / sizeof(float);
    self->inputs[0] = &guards_of(self)[0].dist;
    self->inputs[1] = &guards_of(self)[0].hp;
    self->tick = [](population *crowd, const uint32_t *, size_t) {
        for (Guard &guard : guards_of(crowd)) {
            guard.process_event(Tick{crowd});
            guard.ticks++;
        }
    };
    // MSM numbers states in the order that the table names them as sources, as the chart does.
    self->state = [](const population *crowd, uint32_t index) {
        return static_cast<uint32_t>(guards_of(crowd)[index].current_state()[0] + 1);
    };
    self->release = [](population *crowd) { delete &guards_of(crowd); };
    return true;
}
