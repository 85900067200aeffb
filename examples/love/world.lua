-- The platformer's rules. Units are pixels, y runs down, and a position is between the feet.
-- Nothing here draws, and all that changes is in the stage, so a snapshot is the whole game.
local state = require("state")

local WIDTH, HALF_BODY = 320, 4
local ledges = { -- left, top and width
  { 0, 164, WIDTH }, { 64, 132, 48 }, { 136, 104, 48 }, { 208, 76, 64 }, { 56, 76, 48 },
}

-- The height of the ledge that feet at x meet on their way down, or nil.
---@param x number
---@param from number
---@param to number
---@return number?
local function ledge_between(x, from, to)
  for _, ledge in ipairs(ledges) do
    local left, top, width = ledge[1], ledge[2], ledge[3]
    if x > left - HALF_BODY and x < left + width + HALF_BODY and from <= top and to >= top then
      return top
    end
  end
end

---@param hero table
---@param seconds number
local function fly(hero, seconds)
  local vars, from = hero.vars, hero:position()
  vars.vy = vars.vy + 700 * seconds
  local x = math.max(HALF_BODY, math.min(from.x + vars.vx * seconds, WIDTH - HALF_BODY))
  local y = from.y + vars.vy * seconds
  local ledge = ledge_between(x, from.y, y)
  vars.grounded = ledge ~= nil
  if ledge then
    y, vars.vy = ledge, 0
  end
  hero:slide { x, y }
end

---@param hero table
---@param seconds number
local function steer(hero, seconds)
  local way = (hero:is_held("right") and 1 or 0) - (hero:is_held("left") and 1 or 0)
  hero.vars.vx = 80 * way
  if way ~= 0 then
    hero:set_yaw(way > 0 and 0 or math.pi) -- half a turn mirrors its sword's hitbox too
  end
  fly(hero, seconds)
end

local Hero = state.define {
  name = "Hero",
  fade = 0,
  clips = {
    { name = "Idle", frames = { 1, 2 }, frames_per_second = 2 },
    { name = "Run", frames = { 3, 4, 5, 4 } },
    { name = "Jump", frames = { 6 } },
    { name = "Slash", frames = { 7, 8, 8, 9 } },
    { name = "Hurt", frames = { 10, 10, 0, 10, 0, 10 } }, -- the sheet has no 0, so it blinks
  },
  windows = { { name = "swing", clip = "Slash", from = 1 / 12, to = 3 / 12 } },
  hitbox = { name = "sword", radius = 7, offset = { 10, -6 }, during = "swing", against = "Slime" },
  shape = { size = { 2 * HALF_BODY, 14 }, offset = { 0, -7 } },
  position = { 24, 164 },
  vars = { vx = 0, vy = 0, grounded = true, coins = 0 },
  states = {
    { name = "Ground", update = steer, gait = { idle = "Idle", walk = "Run", speed = "vx" } },
    { name = "Air", update = steer, play = { clip = "Jump", mode = "hold" } },
    { name = "Slash", enter = "vx *= not grounded", update = fly, play = "Slash" },
    { name = "Hurt", enter = "vx = 70 * sign(x - other.x); vy = -130", update = fly,
      play = "Hurt" },
  },
  transitions = {
    { when = state.collide("Coin"), action = "coins += 1", send = { event = "hit", to = "other" } },
    { when = state.strike("sword"), send = { event = "hit", to = "other" }, freeze = 0.05 },
    { when = state.collide("Slime"), to = "Hurt" },
    { from = { "Ground", "Air" }, to = "Slash", when = state.pressed("slash") },
    { from = "Ground", to = "Air", when = state.pressed("jump"), action = "vy = -230" },
    { from = "Ground", to = "Air", when = "not grounded" },
    { from = "Air", when = state.released("jump"), action = "vy = max(vy, -90)" },
    { from = "Air", to = "Ground", when = "grounded" },
    { from = { "Slash", "Hurt" }, to = "Ground", when = state.done() },
  },
}

-- What coins and slimes have in common: a hit plays their "Pop" clip, and then they go.
local poppable = {
  fade = 0,
  states = { { name = "Pop", play = "Pop", enter = function(m) m:set_shape(nil) end } },
  transitions = {
    { to = "Pop", when = state.event("hit") },
    { from = "Pop", when = state.done(), action = function(m) m.stage:remove(m) end },
  },
}

local Coin = state.define {
  name = "Coin",
  extends = poppable,
  clips = {
    { name = "Spin", frames = { 11, 12, 13, 12 }, frames_per_second = 8 },
    { name = "Pop", frames = { 14, 15 } },
  },
  shape = { radius = 4, offset = { 0, -8 }, passive = true },
  states = { { name = "Spin", play = { clip = "Spin", mode = "loop" } } },
}

local Slime = state.define {
  name = "Slime",
  extends = poppable,
  clips = {
    { name = "Ooze", frames = { 16, 17 }, frames_per_second = 4 },
    { name = "Pop", frames = { 18, 18, 14, 15 } },
  },
  shape = { size = { 10, 8 }, offset = { 0, -4 }, passive = true },
  states = { {
    name = "Patrol",
    play = { clip = "Ooze", mode = "loop" },
    move = { path = { { "x + 48", "y" }, { "x", "y" } }, speed = 20, forever = true },
  } },
}

local stage = state.stage()
local coins = { { 56, 164 }, { 88, 128 }, { 160, 100 }, { 80, 72 }, { 264, 72 }, { 300, 164 } }
for _, position in ipairs(coins) do
  stage:spawn(Coin, { position = position })
end
stage:spawn(Slime, { position = { 150, 164 } })
stage:spawn(Slime, { position = { 214, 76 } })

return { stage = stage, hero = stage:spawn(Hero), ledges = ledges, coin_count = #coins }
