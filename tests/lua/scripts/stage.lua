local state = require("state")
local logged = check.logged

local clips = {
  { name = "Idle", length = 1 }, { name = "Walk", length = 0.7 }, { name = "Run", length = 0.4 },
  { name = "Punch", length = 1 },
}

local function listen(stage, kinds)
  local log = {}
  stage:observe(function(notice)
    if kinds[notice.kind] then
      log[#log + 1] = notice.tick .. ":" .. (notice.text or notice.state or notice.clip)
    end
  end)
  return log
end

test("a fighter's punch is committed until its marker, and the follow-up is buffered", function()
  local stage = state.stage()
  local boxer = stage:spawn(state.define {
    vars = { speed = 0, landed = 0 },
    clips = clips,
    markers = {
      { name = "hit", clip = "Punch", time = 0.25 },
      { name = "recover", clip = "Punch", frame = 30 },
    },
    states = {
      { name = "Move", gait = { idle = "Idle", walk = "Walk", run = "Run", speed = "speed" } },
      {
        name = "Attack",
        play = "Punch",
        lock = { name = "commit", release = state.marker("recover") },
        transitions = {
          { when = state.marker("hit"), action = function(m)
            m.vars.landed = m.vars.landed + 1
          end },
          { to = "Move", when = state.done() },
        },
      },
    },
    transitions = {
      { to = "Attack", when = state.pressed("punch"), reenter = true, lifetime = state.ticks(20) },
    },
  })
  local log = listen(stage, { enter = true, blocked = true })
  stage:tick(10)
  boxer:press("punch")
  stage:tick(20)
  check.list({ boxer:activity(), boxer:action().clip, boxer:playing()[1].weight }, "action Punch 1")
  stage:press("punch")
  stage:tick(80)
  check.list(log, "0:Move 10:Attack 30:commit 40:Attack 100:Move")
  check.equal(boxer.vars.landed, 2)
  boxer.vars.speed = 5
  stage:tick()
  check.equal(boxer:activity(), "run")
  check.equal(boxer:action(), nil)
end)

test("held and released input reach transitions and callbacks", function()
  local stage = state.stage()
  local m = stage:spawn(state.define {
    vars = { power = 1 },
    states = { "Stand", "Crouch" },
    transitions = {
      { from = "Stand", to = "Crouch", when = state.held("down"), condition = "power > 0" },
      { from = "Crouch", to = "Stand", when = state.released("down") },
    },
  })
  stage:tick()
  m:set_held("down", true)
  stage:tick()
  check.list({ m:current(), m:is_held("down") }, "Crouch true")
  m:release("down")
  stage:tick()
  check.list({ m:current(), m:is_held("down") }, "Stand false")
end)

test("a sequence runs its motions and tweens in order, and then is done", function()
  local stage = state.stage { rate = 10 }
  local m = stage:spawn(state.define {
    vars = { glow = 0, far = 2 },
    states = {
      { name = "Go", sequence = {
        { move = { to = { "far", 0, 0 }, speed = 2 } },
        { tween = { value = "glow", to = "far * 2", seconds = 1, curve = "quad", ease = "in" } },
        { move = { path = { { x = 2, z = 1 }, { 0, 0, "far / 2" } }, speed = 3 } },
      } },
      "There",
    },
    transitions = { { from = "Go", to = "There", when = state.done() } },
  })
  stage:tick(5)
  check.near(m:position().x, 1)
  check.near(m:position(0.5).x, 0.9)
  check.equal(m.vars.glow, 0)
  stage:tick(30)
  check.list({ m:current(), m.vars.glow, m:position().x, m:position().z }, "There 4 0 1")
end)

test("turns, fleeing, knockbacks and tweens that add up", function()
  local stage = state.stage { rate = 10 }
  local post = stage:spawn(nil, { position = { 1, 0, 0 } })
  local m = stage:spawn(state.define {
    vars = { foe = 1, sum = 0 },
    states = {
      { name = "Flee", move = { away = "foe", speed = 1 }, turn = { toward = "foe", speed = 10 },
        knockback = { from = "foe", distance = 2 },
        tween = { value = "sum", to = 1, seconds = 0.1, relative = true, repeats = 3,
          accumulate = true } },
      "Alone",
    },
    transitions = { { from = "Flee", to = "Alone", when = state.lost() } },
  })
  stage:tick(10)
  check.near(m:position().x, -3)
  check.near(m:yaw(), math.pi / 2)
  check.list({ m.vars.sum, m:goal().x }, "4 1")
  stage:remove(post)
  stage:tick(2)
  check.equal(m:current(), "Alone")
  check.equal(m:goal(), nil)
  m:slide { 0, 0, 0 }
  m:turn { to = -1 }
  m:knockback { by = { 0, 2, 0 }, seconds = 0.1 }
  stage:tick()
  check.near(m:position(0.5).x, -1.5)
  check.near(m:position().y, 2)
  m:move { away = { 0, 0, 0 }, speed = 10, distance = 3 }
  m:turn { to = 1 }
  m:knockback { distance = 5 }
  m:cancel_turn()
  m:cancel_knockback()
  stage:tick(3)
  check.list({ m:position().x, m:position().y, m:yaw() }, "0 3 -1")
end)

test("playback is steered from definitions and from methods", function()
  local stage = state.stage { rate = 10 }
  local m = stage:spawn(state.define {
    vars = { v = 1, heard = 0 },
    clips = clips,
    markers = { { name = "hit", clip = "Punch", time = 0.3 } },
    blend_spaces = { { name = "Go", points = {
      { clip = "Idle", own_pace = true }, { clip = "Walk", x = 1, phase = 0.5 } } } },
    animator = { inertial = true,
      layers = { { name = "up", keyed_only = true, marker_weight = 0.5 } } },
    states = {
      { name = "A", play = {
        { clip = "Punch", mode = "hold", start = 0.5, to = 0, rate = "v", rate_each_tick = true },
        { clip = "Punch", layer = "up", rate = 0, fade_out = 0 } } },
      { name = "B", play = "Go" },
    },
    transitions = {
      { from = "A", when = state.marker_on("up", "hit"), action = "heard += 1" },
      { from = "A", to = "B", when = "phase(up) > 0.45", fade = 0.4 },
    },
  })
  stage:tick(4)
  check.near(m:phase(), 0.1)
  check.list({ m:phase("up"), m.vars.heard }, "0 0")
  m:seek(0.2, "up")
  m:set_rate(1, "up")
  stage:tick(4)
  check.list({ m:current(), m.vars.heard }, "B 1")
  check.near(m:playing()[2].weight, 0.25)
end)

test("cues that a callback starts belong to its state", function()
  local stage = state.stage { rate = 10 }
  local goal = stage:spawn(nil, { position = { 0, 0, 100 } })
  local m = stage:spawn(state.define { clips = clips, states = {
    { name = "Go", enter = function(self)
      self:move { toward = goal, speed = 1 }
      self:tween { value = "y", to = 1, seconds = 100 }
      self:play { clip = "Walk", mode = "loop", priority = 2 }
    end },
    "Stop",
  } })
  stage:tick(10)
  check.near(m:distance(goal), 99)
  check.answer("refused action_busy", m:play("Punch"))
  m:change("Stop")
  stage:tick(10)
  check.near(m:distance { z = 100 }, 99)
  check.equal(m:action(), nil)
  m:set_position { 0, 0, 0 }
  m:set_yaw(1)
  m:move { to = { 9, 0, 0 }, speed = 1, level = true }
  m:tween { value = "yaw", to = 2, seconds = 1 }
  m:play("Punch")
  stage:tick(5)
  m:cancel_move()
  m:cancel_tween("yaw")
  m:cancel_play()
  stage:tick(5)
  check.near(m:position().x, 0.5)
  check.near(m:yaw(), 1.5)
  check.equal(m:action(), nil)
  check.raises("Punch", m.play, m, "Pnch")
end)

test("blend spaces, layers and default gaits are reached from a script", function()
  local stage = state.stage()
  local m = stage:spawn(state.define {
    clips = clips,
    blend_spaces = {
      { name = "Pace", points = { { clip = "Walk", x = 0 }, { clip = "Run", x = 1 } } },
    },
    animator = {
      gait = { idle = "Idle", walk = "Walk" }, fade = 0, layers = { { name = "Arms" } },
    },
    states = { "A" },
  })
  m:set_speed(1)
  stage:tick()
  check.equal(m:activity(), "walk")
  m:play { clip = "Pace", mode = "loop", fade = 0 }
  m:play { clip = "Punch", layer = "Arms" }
  m:set_blend(0.25)
  m:set_layer_weight("Arms", 0.5)
  stage:tick()
  local weights = {}
  for _, playing in ipairs(m:playing()) do
    weights[playing.clip] = playing.weight
  end
  check.near(weights.Run, 0.25)
  check.equal(m:action("Arms").clip, "Punch")
end)

test("a collision gives the other target, which a variable can hold", function()
  local stage = state.stage()
  local coin = stage:spawn(nil, { tag = "coin", shape = { radius = 1 }, position = { x = 5 } })
  local m = stage:spawn(state.define {
    vars = { last = state.integer(0) },
    shape = { size = { 1, 1, 1 } },
    states = {
      "Far",
      { name = "Near", enter = function(self) self.vars.last = self:event().other end },
    },
    transitions = {
      { to = "Near", when = state.collide("coin") },
      { to = "Far", when = state.separate() },
    },
  }, { name = "Hero" })
  m:set_position { x = 4 }
  stage:tick(2)
  check.equal(stage:target(m.vars.last), coin)
  check.list({ m:current(), m:touching(coin), coin:tag(), m:name() }, "Near true coin Hero")
  m:set_shape(nil)
  stage:tick(2)
  check.equal(m:current(), "Far")
  coin:set_tag("wall")
  m:set_contact(coin, true)
  stage:tick()
  check.list({ m:current(), m:touching(coin) }, "Far true")
  check.equal(stage:find("Hero"), m)
  check.equal(stage:find("Nobody"), nil)
  check.list({ #stage:targets(), #stage:targets(m:chart()) }, "2 1")
end)

test("a callback can spawn, message and remove targets", function()
  local log, stage = {}, state.stage()
  local shot = state.define { vars = { power = 0 }, states = {
    { name = "Fly", event = function(m, name, _, from)
      log[#log + 1] = { name, m.vars.power, from:name() }
      m.stage:remove(m)
      return true
    end },
  } }
  stage:spawn(state.define { states = { { name = "Fire", enter = function(m)
    local spawned = m.stage:spawn(shot, { vars = { power = 3 } })
    check.raises("until the tick ends", spawned.current, spawned)
    spawned:send("go", nil, { other = m })
  end } } }, { name = "Gun" })
  stage:tick(3)
  check.list(log, "go 3 Gun")
  check.raises('did you mean "power"', stage.spawn, stage, shot, { vars = { powr = 1 } })
  check.equal(#stage:targets(), 1)
end)

test("an error lets the tick finish for every target, and stops further ticks", function()
  local log, stage = {}, state.stage()
  stage:spawn(state.define { states = { { name = "A", update = function() error("boom") end } } })
  stage:spawn(state.define { states = { logged(log, "B") } })
  check.raises("boom", stage.tick, stage, 5)
  check.list({ stage:ticks(), log }, "1 +B")
end)

test("a stage rolls back, and loads its save into another", function()
  local chart = state.define {
    name = "Walker",
    vars = { sum = 0 },
    states = { { name = "A", update = function(m) m.vars.sum = m.vars.sum + m:random() end } },
  }
  local stage = state.stage { seed = 7 }
  local m = stage:spawn(chart)
  stage:tick(3)
  local snapshot, save = stage:snapshot(), stage:save()
  stage:tick(4)
  local hash = stage:hash()
  stage:remove(m)
  stage:restore(snapshot)
  check.equal(stage:hash() ~= hash, true)
  stage:tick(4)
  check.equal(stage:hash(), hash)
  check.equal(m:current(), "A")
  local other = state.stage()
  other:add_chart(chart)
  check.raises("save", other.load, other, save:sub(1, -2))
  other:load(save)
  other:tick(4)
  check.equal(other:hash(), hash)
end)

test("a reload keeps the state and variables, and runs the new functions", function()
  local log = {}
  local function version(number)
    return state.define { vars = { hp = 1 }, states = {
      "A", { name = "B", update = function(m) log[#log + 1] = { number, m.vars.hp } end },
    } }
  end
  local stage = state.stage()
  local m = stage:spawn(version(1), { vars = { hp = 5 } })
  m:change("B")
  stage:tick()
  stage:reload(m:chart(), version(2))
  collect()
  stage:tick()
  check.list(log, "1 5 2 5")
end)

test("frame time becomes whole ticks and a fraction", function()
  local stage = state.stage { rate = 8 }
  check.list({ stage:pace(0.3125) }, "2 0.5")
  check.equal(stage:rate(), 8)
  check.raises("rate", state.stage, { rate = -1 })
end)
