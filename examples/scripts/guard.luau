--!strict
-- A guard that chases what comes near or makes a noise, and gives up after five seconds.
local state = require("@state")

local function chase(m: state.Machine, seconds: number)
  m.vars.dist -= 4 * seconds
end

return state.define {
  name = "Guard",
  vars = { dist = 100 },
  states = {
    { name = "Idle", enter = function() print("resting") end },
    { name = "Chase", update = chase },
  },
  transitions = {
    { from = "Idle", to = "Chase", when = "dist < 10" },
    { from = "Idle", to = "Chase", when = state.event("noise") },
    { from = "Chase", to = "Idle", when = state.after(5) },
  },
}
