--!strict
-- A creature that idles, walks somewhere, and sleeps after three walks. The event "wake" wakes it.
-- creature.bas and creature.c are the same creature, and give the same log from the same seed.
local state = require("@state")

return state.define {
  name = "Creature",
  vars = { rest = 0, walks = state.integer(0), goal_x = 0, goal_z = 0 },
  states = {
    {
      name = "Idle",
      enter = function(m: state.Machine)
        m.vars.rest = m:random(0.5, 1.5)
      end,
    },
    {
      name = "Walk",
      enter = function(m: state.Machine)
        local vars = m.vars
        vars.walks += 1
        vars.goal_x = m:random(-3, 3)
        vars.goal_z = m:random(-3, 3)
        m:move { to = { vars.goal_x, 0, vars.goal_z }, speed = 2, face = true }
        print(`walk {vars.walks}`)
      end,
    },
    {
      name = "Sleep",
      exit = function(m: state.Machine)
        m.vars.walks = 0
        print("rested")
      end,
    },
  },
  transitions = {
    { from = "Idle", to = "Sleep", when = "walks >= 3" },
    { from = "Idle", to = "Walk", when = "time >= rest" },
    { from = "Walk", to = "Idle", when = state.done() },
    { from = "Sleep", to = "Idle", when = state.after(4) },
    { from = "Sleep", to = "Idle", when = state.event("wake") },
  },
}
