-- Lone animators, and the poses of those and of targets.
local state = require("state")

local figure = state.define {
  model = "figure",
  windows = { { name = "swing", clip = "Punch", from = 0.15, to = 0.35 } },
  animator = {
    gait = { idle = "Idle", walk = "Walk", run = "Run" },
    layers = { { name = "upper", joints = "Spine" } },
    root_motion = { joint = "Root" },
  },
  states = { { name = "Stand", feet = {} } },
}

local function gap(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2)
end

local function events_of(animator)
  local words = {}
  for index, event in ipairs(animator:events()) do
    words[index] = event.text or event.kind
  end
  return words
end

test("a lone animator plays, tells of its markers, and rolls back", function()
  local hero = figure:animator()
  hero:update(0.5, 1)
  check.equal(hero:activity(), "walk")
  hero:events()
  check.answer("ok", hero:play { clip = "Punch", layer = "upper", uninterruptible = true })
  check.answer("refused action_busy", hero:play { clip = "Hit", layer = "upper" })
  hero:update(0.2)
  check.equal(hero:during("swing"), true)
  local snapshot, hand = hero:snapshot(), hero:joint("RightHand")
  hero:update(2)
  check.list(events_of(hero), "hit recover action_finished")
  hero:restore(snapshot)
  check.equal(gap(hero:joint("RightHand"), hand), 0)
  hero:seek(0, "upper")
  hero:set_rate(0, "upper")
  hero:update(1)
  check.equal(hero:phase("upper"), 0)
  hero:set_layer_weight("upper", 0.5)
  hero:cancel_play("upper", { fade = 0 })
  check.list(events_of(hero), "action_cancelled")
  hero:set_gait { idle = "Fall", walk = "Walk" }
  hero:update(1)
  check.equal(hero:playing()[1].clip, "Fall")
end)

test("a lone animator gives its root motion, and warps it", function()
  local hero, travelled = figure:animator(), 0
  hero:play("Run_RM")
  while hero:action() do
    hero:update(1 / 30, 0, { goal = { 0, 0, 5 - travelled }, distance = 1 })
    travelled = travelled + hero:root_motion().z
  end
  assert(math.abs(travelled - 4) < 0.02, travelled)
end)

test("a lone animator looks and reaches", function()
  local hero, goal = figure:animator(), { x = -0.2, y = 1.4, z = 0.4 }
  hero:reach { joint = "RightHand", to = goal }
  hero:look { at = { 5, 1.6, 5 } }
  hero:update(1)
  assert(gap(hero:joint("RightHand"), goal) < 0.001)
  assert(hero:joint_matrix("Head")[3] > 0.6, "its +Z has turned toward +X")
  hero:cancel_ik()
  hero:update(1)
  assert(gap(hero:joint("RightHand"), goal) > 0.3)
end)

test("a lone animator's mistakes are named", function()
  local hero = figure:animator()
  check.raises('needs a "model" or "clips"', state.animator, {})
  check.raises('did you mean "Punch"', hero.play, hero, "Pnch")
  check.raises("no expression", hero.play, hero, { clip = "Punch", rate = "speed" })
  check.raises("uper", hero.phase, hero, "uper")
  check.raises("negative", hero.update, hero, -1)
  check.raises("snapshot", hero.restore, hero, "nonsense")
  check.raises("call its methods with ':'", hero.update, 1)
  check.raises('an animator has no "tick"', function() return hero.tick end)
end)

test("an edit reaches the joints below, and the skin", function()
  local pose = figure:animator():pose()
  local joints, hand, foot = pose:joints(), pose:position("RightHand"), pose:position("LeftFoot")
  check.equal(joints[joints[2].parent].name, "Root")
  local skinning = pose:skinning()
  local first, height = skinning[1], skinning[1][8]
  pose:set("Root", { translation = { 0, 1 }, rotation = { 0, 2, 0, 0 } })
  check.near(gap(pose:position("RightHand"), { x = -hand.x, y = hand.y + 1, z = -hand.z }), 0)
  check.near(pose:matrix("LeftFoot")[8], foot.y + 1)
  check.equal(pose:skinning(1, skinning)[1], first)
  check.near(first[8], height + 1)
  pose:set(1, pose:get("Root"))
  check.equal(pose:get(1).rotation.y, 2)
  check.list(pose:morph_weights("Head"), "")
  check.raises("not all zero", pose.set, pose, "Root", { translation = { 9, 9 }, rotation = {} })
  check.raises("finite", pose.set, pose, "Root", { scale = { 1, 1, 1 / 0 } })
  check.raises('did you mean "Head"', pose.get, pose, "Haed")
  check.equal(pose:get("Root").translation.y, 1)
end)

test("a target's feet find the ground where it stands, and the pose outlives it", function()
  local stage = state.stage()
  local hero = stage:spawn(figure, { position = { 10, 0, 0 } })
  stage:tick(30)
  local pose = hero:pose { ground = function(foot) return foot.x > 10 and 0.2 or nil end }
  check.near(pose:position("LeftFoot").y - pose:position("RightFoot").y, 0.2)
  check.raises("cliff", hero.pose, hero, { ground = function() error("cliff") end })
  check.equal(hero:pose { into = pose }, pose)
  check.near(pose:position("Head").x + 10, hero:joint("Head").x)
  check.near(hero:joint_matrix("Head")[4], hero:joint("Head").x)
  pcall(hero.pose, hero, { ground = function() stage:destroy() end })
  check.equal(tostring(stage), "destroyed")
  collect()
  pose:set("Root", { translation = { 0, 5 } })
  assert(pose:position("Head").y > 6)
end)

test("a ragdoll's matrices are laid over a pose, by a mask and a weight", function()
  local hero, dead = figure:animator(), figure:animator()
  dead:play { clip = "Death", mode = "hold" }
  dead:update(5)
  local fallen, ragdoll, matrices = dead:pose(), hero:pose(), {}
  for index in ipairs(fallen:joints()) do
    matrices[index] = fallen:matrix(index)
  end
  ragdoll:set_matrices(matrices)
  local function head(outside)
    return hero:pose { outside = outside }:position("Head")
  end
  check.near(gap(head { pose = ragdoll }, fallen:position("Head")), 0)
  check.near(gap(head { pose = ragdoll, weight = 0 }, head(nil)), 0)
  check.near(gap(head { pose = ragdoll, mask = { LeftThigh = 1 } }, head(nil)), 0)
  check.near(gap(head { pose = ragdoll, mask = { Root = 1 } }, fallen:position("Head")), 0)
  hero:play { clip = "Jump", fade = 0.2 }
  hero:update(0.25)
  check.near(gap(head { pose = ragdoll, fades_out = true }, head(nil)), 0)
  check.raises("another model", head, { pose = state.animator { model = "figure" }:pose() })
  check.raises("not the one", hero.pose, hero, { into = ragdoll, outside = { pose = ragdoll } })
  check.raises("one for each joint", ragdoll.set_matrices, ragdoll, { matrices[1] })
end)
