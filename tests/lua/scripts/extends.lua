local state = require("state")

local function fighter()
  return {
    name = "Fighter",
    constants = { limit = 5 },
    vars = { hp = 20, mana = 1 },
    tag = "foe",
    states = { "Ready", { name = "Reel", enter = "hp -= 1" }, { name = "Dead", initial = false } },
    transitions = { { to = "Reel", when = state.event("hit") },
      { to = "Dead", when = "hp < limit" } },
  }
end

local function started(definition)
  local m = state.define(definition):machine()
  m:start()
  return m
end

test("a chart has what its base has, and leaves the base as it was", function()
  local base = fighter()
  local m = started { name = "Imp", extends = base, vars = { hp = 8 }, states = {} }
  m:send("hit")
  check.equal(m:current(), "Reel")
  check.equal(m.vars.hp + m.vars.mana, 8)
  check.equal(base.vars.hp + #base.states, 23)
end)

test("its own states and transitions come first, and replace those of the same name", function()
  local m = started {
    extends = state.define(fighter()),
    states = { "Asleep", "Reel", "Roar" },
    transitions = { { to = "Roar", when = state.event("hit"), condition = "mana > 0",
      action = "mana = 0" } },
  }
  check.equal(m:current(), "Asleep")
  m:send("hit")
  check.equal(m:current(), "Roar")
  m:send("hit")
  check.equal(m:current(), "Reel")
  check.equal(m.vars.hp, 20)
end)

test("a base may have a base, and a variable may replace a constant", function()
  local weak = { extends = fighter(), vars = { limit = 50 } }
  check.equal(state.define { name = "Weak", extends = weak }:name(), "Weak")
  local m = started { extends = weak }
  m:update(0.1)
  check.equal(m:current(), "Dead")
end)

test("a circle of bases, and a base that is no definition, are refused", function()
  local a = {}
  a.extends = { extends = a }
  check.raises("at most 16 bases", state.define, a)
  check.raises("must be a definition", state.define, { extends = "Fighter" })
end)
