local state = require("state")

test("targets find each other, and take turns through a shared variable", function()
  local Hero = state.define { name = "Hero", vars = { hp = 5 }, states = { { name = "Idle" } } }
  local Goblin = state.define {
    name = "Goblin",
    vars = { foe = state.integer(0) },
    shared = { attacker = state.integer(0) },
    states = {
      { name = "Ready", enter = "foe = nearest(Hero, 10)" },
      { name = "Attack", enter = "attacker = self" },
    },
    transitions = { { from = "Ready", to = "Attack", when = "foe.hp > 0 and not attacker" } },
  }
  local stage = state.stage()
  stage:spawn(Hero)
  local first, second = stage:spawn(Goblin), stage:spawn(Goblin)
  stage:tick(2)
  check.equal(first:current() .. " " .. second:current(), "Attack Ready")
  check.equal(stage:get_shared("attacker"), second.vars.attacker)
  assert(stage:set_shared("attacker", 0))
  stage:tick()
  check.equal(second:current(), "Attack")
  check.raises("shared variable named \"atacker\"", stage.get_shared, stage, "atacker")
end)

test("a string is a variable that holds text", function()
  local stage = state.stage()
  local guard = stage:spawn(state.define {
    vars = { mood = "calm", hp = 1 },
    constants = { BAD = "cross" },
    states = { { name = "Idle" }, { name = "Alert", enter = "mood = 'spent'" } },
    transitions = { { from = "Idle", to = "Alert", when = "mood == BAD" } },
  }, { vars = { mood = "sleepy" } })
  stage:tick()
  check.equal(guard.vars.mood, "sleepy")
  guard.vars.mood = "cross"
  stage:tick()
  check.equal(guard.vars.mood, "spent")
  check.raises("must be a string", function() guard.vars.mood = 3 end)
  check.raises("must be a number", function() guard.vars.hp = "3" end)
end)
