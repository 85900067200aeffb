-- What a 2D game needs: sprite clips, points with no z, and a default fade.
local state = require("state")

local knight = {
  clips = {
    { name = "Idle", frames = { 1 } },
    { name = "Cut", frames = { 7, 6, 5, 9 }, frames_per_second = 30 },
  },
  markers = { { name = "hit", clip = "Cut", frame = 2 } },
  animator = { gait = { idle = "Idle", walk = "Idle" } },
  vars = { struck_on = 0 },
  states = { "Ready", { name = "Attack", play = "Cut" } },
  transitions = {
    { to = "Attack", when = state.pressed("cut") },
    { from = "Attack", when = state.marker("hit"), action = "struck_on = frame" },
    { from = "Attack", to = "Ready", when = state.done() },
  },
}

local function frames_of(stage, target, ticks)
  local frames = {}
  for tick = 1, ticks do
    stage:tick()
    frames[tick] = target:frame()
  end
  return frames
end

test("a sprite clip gives its frames, its marker and its end, and rolls back", function()
  local stage = state.stage()
  local m = stage:spawn(state.define(knight))
  check.equal(m:frame(), 1)
  m:press("cut")
  stage:tick()
  local snapshot, save = stage:snapshot(), stage:save()
  check.list(frames_of(stage, m, 8), "6 6 5 5 9 9 1 1")
  check.equal(m.vars.struck_on .. m:current(), "5Ready")
  stage:restore(snapshot)
  check.list(frames_of(stage, m, 3), "6 6 5")
  stage:load(save)
  check.list(frames_of(stage, m, 3), "6 6 5")
  stage:reload(m:chart(), state.define {
    extends = knight,
    clips = { { name = "Cut", frames = { 21, 22, 23, 24 }, frames_per_second = 30 } },
  })
  check.list(frames_of(stage, m, 2), "23 24")
end)

test("a clip that is no sprite has no frame, and a bad sprite is refused", function()
  local door = state.animator { clips = { { name = "Open", length = 1 } } }
  door:play("Open")
  check.equal(door:frame(), nil)
  local function with(clip) return { clips = { clip } } end
  check.raises("has no frames", state.define, with { name = "A", frames = {} })
  check.raises("a whole number", state.define, with { name = "A", frames = { 1, 2.5 } })
  check.raises('a "name" and "frames"', state.define, with { frames = { 1 } })
  check.raises("frames a second", state.define,
    with { name = "A", frames = { 1 }, frames_per_second = -1 })
end)

test("a chart's fade is for the clips that give none", function()
  local function weight(fade, start)
    local stage = state.stage()
    local m = stage:spawn(state.define { extends = knight, fade = fade })
    stage:tick()
    start(m)
    stage:tick(3)
    local playing = m:playing()
    return playing[#playing].weight
  end
  check.near(weight(nil, function(m) m:press("cut") end), 1 / 3)
  check.near(weight(0, function(m) m:press("cut") end), 1)
  check.near(weight(0.5, function(m) m:play("Cut") end), 0.1)
  check.near(weight(0, function(m) m:play { clip = "Cut", fade = 0.1 } end), 0.5)
  check.raises("not negative", state.define, { fade = -1 })
end)

test("a point needs no z", function()
  local stage = state.stage()
  local function at(target)
    local position = target:position()
    return { position.x, position.y, position.z }
  end
  local coin = state.define { name = "Coin", shape = { size = { 2, 2 } }, states = { "Idle" } }
  stage:add_chart(coin)
  local m = stage:spawn(state.define {
    position = { 1, 2 },
    shape = { size = { 2, 4 }, offset = { 0, -2 } },
    vars = { coins = 0, far = 9 },
    states = { { name = "Go", spawn = { chart = "Coin", at = { "x + 5", -1 } }, sequence = {
      { move = { to = { "far", 2 }, speed = 60 } },
      { move = { path = { { 9, 3 }, { 10, 3 } }, speed = 60 } },
    } } },
    transitions = { { when = state.collide("Coin"), action = "coins += 1" } },
  })
  check.list(at(m), "1 2 0")
  stage:tick(20)
  check.list(at(m), "10 3 0")
  check.list(at(stage:targets(coin)[1]), "6 -1 0")
  check.equal(m.vars.coins, 1)
  m:set_position { 3, 4 }
  check.equal(m:distance { 0, 0 }, 5)
  m:knockback { by = { 0, -4 }, seconds = 0.1 }
  stage:tick(10)
  check.near(m:position().y, 0)
  check.raises("{x, y}", m.set_position, m, { 1 })
  check.raises("{x, y}", m.set_position, m, { 1, 2, 3, 4 })
end)
