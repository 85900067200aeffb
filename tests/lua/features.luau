--!strict
-- A fight, and a body steered in every way, as a typed script has them. The analyser checks this
-- file against types/state.luau, and the tests run it on each runtime.
local state = require("@state")

local function near(value: number, expected: number, tolerance: number)
  assert(math.abs(value - expected) <= tolerance, `expected {expected}, but got {value}`)
end

local fighter: state.Definition = {
  model = "figure",
  shared = { attacker = state.integer(0) },
  vars = { hp = 30, power = 10, foe = state.integer(0) },
  windows = { { name = "swing", clip = "Punch", from = 0.15, to = 0.35 } },
  hurtbox = { name = "body", radius = 0.25, joint = "Hips", end_joint = "Head" },
  hitbox = { name = "fist", radius = 0.15, joint = "RightHand", during = "swing" },
  states = {
    "Ready",
    { name = "Attack", play = "Punch", transitions = { { when = state.done(), to = "Ready" } } },
    {
      name = "Reel",
      values = { "damage" },
      enter = "hp -= damage",
      play = "Hit",
      transitions = { { when = state.done(), to = "Ready" } },
    },
    { name = "Dead", final = true, hurtbox = "off", play = { clip = "Death", mode = "hold" } },
  },
  transitions = {
    { when = state.strike("fist"), send = { event = "hit", arguments = "power", to = "other" }, freeze = 0.08 },
    { when = state.event("hit"), values = "amount", condition = "amount >= hp", to = "Dead", force = true },
    { when = state.event("hit"), values = "amount", to = "Reel", arguments = "amount", force = true, reenter = true },
  },
}

local Hero = state.define {
  name = "Hero",
  extends = fighter,
  vars = { hp = 100 },
  transitions = {
    { when = state.pressed("punch"), to = "Attack", lifetime = 0.3, buffer_while = "hp > 0" },
  },
}

local Goblin = state.define {
  name = "Goblin",
  extends = fighter,
  count = 3,
  states = {
    {
      name = "Ready",
      enter = "foe = nearest(Hero, 10)",
      transitions = {
        { when = "foe and foe.hp > 0 and not attacker", action = "attacker = self", to = "Close" },
      },
    },
    {
      name = "Close",
      move = { toward = "foe", speed = 3, distance = 0.7, face = true },
      exit = "attacker = 0",
      transitions = {
        { when = state.done(), choose = { { to = "Attack", weight = 3 }, { to = "Throw" } } },
      },
    },
    {
      name = "Throw",
      cooldown = 4,
      spawn = { chart = "Stone", at = { "x", 1.4, "z" }, vars = { goal = "foe" } },
      transitions = { { when = state.after(0.5), to = "Ready" } },
    },
  },
}

local stones = 0
local Stone = state.define {
  name = "Stone",
  count = 0,
  vars = { goal = state.integer(0) },
  shape = { radius = 0.1, swept = true },
  states = { { name = "Fly", move = { toward = "goal", speed = 12 } } },
  transitions = {
    {
      when = state.done(),
      send = { event = "hit", arguments = 4, to = "goal" },
      action = function(m)
        stones += 1
        m.stage:remove(m)
      end,
    },
  },
}

local function fight(mispredicts: boolean): string
  local stage = state.stage { seed = 3 }
  for _, chart in { Hero, Goblin, Stone } do
    stage:populate(chart)
  end
  local hero = assert(stage:find("Hero"))
  for index, goblin in stage:targets(Goblin) do
    assert(goblin:name() == `Goblin#{index}`)
    goblin:set_position { 4 * math.sin(2 * index), 0, 4 * math.cos(2 * index) }
  end
  for _ = 1, 30 do
    if mispredicts then
      local snapshot = stage:snapshot()
      hero:press("punch")
      stage:tick(7)
      stage:restore(snapshot)
    end
    stage:tick(40)
  end
  assert(hero:current() == "Dead" and stones > 0, `{hero.vars.hp} left after {stones} stones`)
  assert(#hero:boxes() == 0)
  return stage:hash()
end
assert(fight(false) == fight(true))

local Dancer = state.define {
  name = "Dancer",
  model = "figure",
  fade = 0.1,
  clips = {
    { file = "figure-fight" },
    { name = "Backhand", clip = "Slash1", to = 0.5, mirror = true },
    { name = "Blink", frames = { 3, 4 }, frames_per_second = 6 },
  },
  bones = { { bone = "LeftHand", joint = "LeftHand" } },
  blend_spaces = {
    { name = "Go", points = { { clip = "Idle", own_pace = true }, { clip = "Walk", x = 1, phase = 0.5 } } },
  },
  animator = {
    root_motion = { joint = "Root" },
    layers = { { name = "arms", joints = "Spine", marker_weight = 0.5 }, { name = "face", keyed_only = true } },
  },
  vars = { mark = state.integer(0), pace = 1, cuts = 0, beats = 0, gap = 0, heard = "nothing" },
  states = {
    {
      name = "Watch",
      play = { { clip = "Go", mode = "loop", x = "0" }, { clip = "Blink", layer = "face", mode = "loop" } },
      look = { at = "mark", offset = { 0, 1.6 }, chain = 2, max_yaw = 1.2 },
      reach = { joint = "RightHand", to = { -0.2, 1.4, 0.4 }, pole = { -1, -1, 0 }, softness = 0.002 },
      feet = { max_step = 0.3 },
    },
    { name = "Cut", play = { clip = "Backhand", layer = "arms", inertial = true, fade_out = 0.3 } },
    { name = "Draw", play = { clip = "Punch", mode = "hold", to = 0.25, rate = "pace", rate_each_tick = true } },
    {
      name = "Lunge",
      play = { clip = "Lunge_RM", whole_travel = true },
      move = { root = true, toward = "mark", distance = 0.8, marker = "hit" },
    },
    {
      name = "Flee",
      enter_guards = { { name = "after_a_lunge", when = "coming(Lunge)" } },
      move = { away = "mark", speed = 4, distance = 3 },
      turn = { toward = "mark", speed = 9, forever = true },
      knockback = { from = "mark", distance = 1 },
      send = { event = "boo", all = true, within = 5 },
    },
  },
  transitions = {
    { from = "Cut", when = state.marker_on("arms", "hit"), action = "cuts += 1" },
    { from = "Draw", when = "pace < 0 and phase == 0", to = "Lunge", fade = 0.05, inertial = true },
    { from = "Lunge", when = state.marker("hit"), action = "gap = distance(mark)", to = "Flee" },
    { from = "Flee", when = state.lost(), action = "heard = 'gone'" },
    { when = state.every(0.5), overall = true, action = "beats += 1" },
  },
}

local Mark = state.define {
  name = "Mark",
  position = { 2, 0, 2 },
  vars = { boos = 0 },
  states = { "Stand" },
  transitions = { { when = state.event("boo"), action = "boos += 1" } },
}

local stage = state.stage()
local mark = stage:spawn(Mark)
local dancer = stage:spawn(Dancer, { vars = { mark = mark } })
stage:tick(31)
near(dancer:joint("RightHand").y, 1.4, 0.001)
near(dancer:joint_matrix("Head")[3], math.sqrt(0.5), 0.05)
assert(dancer:frame("face") == 4 and dancer.vars.beats == 1)

local pose: state.Pose = dancer:pose {
  seconds = 1,
  ground = function(foot: state.Position): (number?, state.Point?)
    return if foot.x > 0 then 0.1 else 0, { 0, 1, 0 }
  end,
}
near(pose:position("LeftFoot").y - pose:position("RightFoot").y, 0.1, 0.01)
pose:set("Root", { translation = { 0, 1, 0 }, rotation = pose:get("Root").rotation })
local blended = dancer:pose { outside = { pose = pose, weight = 0.5, mask = { Root = 1, Hips = 0 } } }
near(blended:matrix("Root")[8], 0.5, 0.001)
assert(#blended:skinning()[1] == 16)

dancer:change("Cut")
stage:tick(40)
assert(dancer.vars.cuts == 1)
dancer:change("Draw")
stage:tick(30)
dancer.vars.pace = -1
stage:tick(120)
near(dancer.vars.gap, 0.8, 0.05)
near(dancer:distance(mark), 3, 0.001)
assert(mark.vars.boos == 1)
stage:remove(mark)
stage:tick(2)
assert(dancer.vars.heard == "gone")

local double: state.Animator = { gait = { idle = "Guard", walk = "Walk" } }
local lone: state.LoneAnimator = state.animator { model = "figure", clips = { { file = "figure-fight" } }, animator = double }
lone:play { clip = "Slash1", yoyo = true, rate = 2 }
lone:update(5)
local heard = {}
for _, event in lone:events() do
  table.insert(heard, event.text or event.kind)
end
assert(table.concat(heard, " ") == "hit recover recover hit action_finished")

return { Hero, Goblin, Stone }
