local state = require("state")

local fighter = {
  name = "Fighter",
  vars = { hp = 30 },
  states = {
    "Ready",
    { name = "Reel", values = "damage", enter = "hp -= damage", lock = { time = state.ticks(3) } },
  },
  transitions = {
    { when = state.event("hit"), values = { "amount", "times" }, condition = "amount > 0",
      to = "Reel", arguments = "amount * times", reenter = true, buffer_while = "hp > 10" },
  },
}

test("values reach a rule and a state, and wait in a save", function()
  local stage = state.stage()
  local chart = state.define(fighter)
  local m = stage:spawn(chart)
  check.answer("ok", m:send("hit", nil, { values = { 3, 2 } }))
  check.equal(m.vars.hp, 24)
  check.equal(m:state_value("Reel", "damage"), 6)
  m:send("hit", nil, { values = { 4, true } })
  check.list(select(2, m:queued()).values, "4 0 0 0")
  m:post("hit", nil, { values = { 1, 1 }, delay = 1 })
  local save = stage:save()
  stage:tick(70)
  check.equal(m.vars.hp, 19)
  stage:load(save)
  check.equal(m.vars.hp, 24)
  stage:tick(70)
  check.equal(m.vars.hp, 19)
  m:change("Reel", { reenter = true, force = true, values = { 10 } })
  m:send("hit", nil, { values = { 1, 1 } })
  check.equal(m:queued(), nil)
  check.raises("at most 4 values", m.send, m, "hit", nil, { values = { 1, 2, 3, 4, 5 } })
  check.raises('a value named "harm"', m.state_value, m, "Reel", "harm")
end)

test("callbacks read the values of the event and the change", function()
  local log = {}
  local m = state.machine {
    states = { "A", { name = "B", values = { "n" }, enter = function(m)
      log[#log + 1] = m:event().values[2] .. ":" .. m:transition().values[1]
    end } },
    transitions = {
      { when = state.event("go"), values = { "a", "b" }, to = "B", arguments = "a + b" },
    },
  }
  m:start()
  m:send("go", nil, { values = { 1, 2 } })
  check.list(log, "2:3")
end)

test("a state sends, broadcasts and spawns as data", function()
  local stage = state.stage()
  stage:add_chart(state.define {
    name = "Stone",
    vars = { goal = state.integer(0), power = 0 },
    states = { { name = "Fly", send = { event = "hit", arguments = "power, 1", to = "goal" } } },
  })
  local near = stage:spawn(state.define(fighter), { position = { 1, 0, 0 } })
  local far = stage:spawn(near:chart(), { position = { 9, 0, 0 } })
  stage:spawn(state.define {
    vars = { foe = state.integer(far.id) },
    states = { {
      name = "Throw",
      send = { event = "hit", arguments = "2, 1", tag = "Fighter", within = 5 },
      spawn = { chart = "Stone", at = "x, 1.4, z", vars = { goal = "foe", power = 5 } },
    } },
  })
  stage:tick(10)
  check.equal(near.vars.hp, 28)
  check.equal(far.vars.hp, 25)
  stage:broadcast("hit", { values = { 1, 1 }, centre = far:position(), radius = 1 })
  stage:tick()
  check.equal(near.vars.hp + far.vars.hp, 52)
end)

test("choose passes over a state that is cooling down", function()
  local m = state.machine {
    states = {
      { name = "Think", transitions = { { when = state.event("go"),
        choose = { { to = "Throw", weight = 1e9 }, "Punch" } } } },
      { name = "Throw", cooldown = 4 },
      "Punch",
    },
  }
  m:start()
  m:send("go")
  check.equal(m:current(), "Throw")
  m:update(1)
  check.near(m:cooldown("Throw"), 3)
  m:change("Think")
  check.answer("refused enter_guard cooldown", m:change("Throw"))
  m:send("go")
  check.equal(m:current(), "Punch")
end)

test("a state changes its target's tag, and an empty one puts it back", function()
  local chart = state.define {
    name = "Imp",
    tag = "Enemy",
    states = { { name = "Dead", retag = "Corpse" }, { name = "Risen", retag = "" } },
  }
  local stage = state.stage()
  local imp = stage:spawn(chart)
  stage:tick()
  check.equal(imp:tag(), "Corpse")
  imp:change("Risen")
  check.equal(imp:tag(), "Enemy")
end)

test("a transition removes its own target, with no callback", function()
  local stage = state.stage()
  local stone = stage:spawn(state.define {
    states = { "Fly" },
    transitions = {
      { when = state.event("land"), remove = true },
      { when = state.event("graze"), remove = false, retag = "Chipped" },
    },
  })
  stone:send("graze")
  stage:tick()
  check.equal(stone:exists(), true)
  stone:send("land")
  stage:tick()
  check.equal(stone:exists(), false)
end)

test("timers take expressions, count overall, and wait through a freeze", function()
  local m = state.machine {
    vars = { gap = 2, beats = 0 },
    states = {
      { name = "A", transitions = { { when = state.after(state.ticks(1)), to = "B" } } },
      { name = "B", freeze = state.ticks("gap") },
    },
    transitions = {
      { when = state.every(state.ticks("gap")), overall = true, action = "beats += 1" },
    },
  }
  m:start()
  local log = {}
  for tick = 1, 7 do
    m:update(0.1)
    log[tick] = m:is_frozen() and "*" or m.vars.beats
  end
  check.list(log, "0 * * 0 1 1 2")
  m:freeze(0.1)
  check.equal(m:is_frozen(), true)
end)
