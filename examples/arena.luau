--!strict
-- The Goblin's mind. It is the Goblin of fight/fight.bas, in Luau.
local state = require("@state")

local function knightOf(m: state.Machine): state.Machine
  local knight = m.stage and m.stage:target(m.vars.knight)
  assert(knight, "the game sets `knight` to a target")
  return knight
end

local function hurt(m: state.Machine)
  m.vars.hp -= 1
end

local function tellKnight(event: string)
  return function(m: state.Machine)
    knightOf(m):send(event)
  end
end

local function reel(m: state.Machine)
  print(`Argh! {m.vars.hp} to go.`)
end

local function faceKnight(m: state.Machine)
  local here, there = m:position(), knightOf(m):position()
  m:set_yaw(math.atan2(there.x - here.x, there.z - here.z))
end

local hit = state.event("hit")

return state.define {
  name = "Goblin",
  model = "figure",
  position = { 0, 0, 2 },
  yaw = math.pi,
  vars = { hp = 3, knight = state.integer(0) },
  constants = { reach = 1.2 },
  animator = { gait = { idle = "Idle", walk = "Walk", run = "Run" } },
  states = {
    { name = "Lurk" },
    {
      name = "Charge",
      move = { toward = "knight", speed = 4, distance = 1, face = true },
      enter = function() print("Intruder!") end,
    },
    { name = "Snarl" },
    { name = "Attack", play = "Punch", enter = faceKnight },
    { name = "Reel", play = "Hit", enter = reel },
    { name = "Dead", play = { clip = "Death", mode = "hold" }, final = true },
    { name = "Won", final = true, enter = function() print("And stay down.") end },
  },
  transitions = {
    -- A hit outranks every other rule, and cuts off whatever is playing.
    { to = "Dead", when = hit, condition = "hp <= 1", action = hurt, priority = 10 },
    { to = "Reel", when = hit, action = hurt, priority = 10, reenter = true },
    { to = "Won", when = state.event("victory") },

    { from = "Lurk", to = "Charge", when = "distance(knight) < 4" },
    { from = { "Charge", "Attack", "Reel" }, to = "Snarl", when = state.done() },
    { from = "Snarl", to = "Charge", when = "distance(knight) >= reach" },
    { from = "Snarl", to = "Attack", when = state.after(0.5) },
    {
      from = "Attack",
      when = state.marker("hit"),
      condition = "distance(knight) < reach",
      action = tellKnight("hit"),
    },
    { from = "Dead", when = state.marker("down"), action = tellKnight("victory") },
  },
}
