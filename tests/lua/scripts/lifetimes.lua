local state = require("state")
local logged = check.logged

local function weak()
  return setmetatable({}, { __mode = "v" })
end

test("a payload of any type arrives as the value that was sent", function()
  local got
  local m = state.machine { states = {
    { name = "A", enter = function(_, payload) got = payload end },
  } }
  local values = {
    0, -1.5, 2 ^ 60, 1 / 0, true, false, "", "text", "a\0b", ("x"):rep(64), ("x"):rep(65),
    "\255Ln12345678", {}, print, coroutine.create(function() end), m,
  }
  for _, value in ipairs(values) do
    m:queue("A", { reenter = true, payload = value })
    collect()
    m:start()
    m:change("A", { reenter = true, payload = value })
    check.equal(got, value)
    got = nil
    m:queue("A", { reenter = true, payload = value })
    m:update(0)
    check.equal(got, value)
  end
  m:change("A", { reenter = true })
  check.equal(got, nil)
end)

test("a transition's own payload and its event's reach the new state", function()
  local own, got = { "own" }, {}
  local m = state.machine {
    states = { "A", { name = "B", enter = function(_, payload) got[#got + 1] = payload end } },
    transitions = {
      { to = "B", reenter = true, when = state.event("own"), payload = own },
      { to = "B", reenter = true, when = state.event("pass") },
    },
  }
  m:start()
  m:send("own")
  m:send("pass", { "passed" })
  check.equal(got[1], own)
  check.list(got, "own passed")
end)

test("a snapshot keeps numbers, booleans and short strings that are waiting", function()
  local log = {}
  local m = state.machine { vars = { hp = 3 }, states = {
    { name = "A", event = function(_, _, payload) log[#log + 1] = payload end },
  } }
  m:start()
  m:post("a", 1.5)
  m:post("b", true)
  m:post("c", ("x"):rep(64))
  local snapshot = m:snapshot()
  m.vars.hp = 0
  m:update(1)
  m:restore(snapshot)
  m:update(1)
  check.list(log, ("1.5 true " .. ("x"):rep(64) .. " "):rep(2):sub(1, -2))
  check.equal(m.vars.hp, 3)
end)

test("a snapshot or a save is refused while any other payload waits", function()
  local chart = state.define { states = { "A", "B" } }
  local m, stage = chart:machine(), state.stage()
  local target = stage:spawn(chart)
  m:start()
  for _, value in ipairs { {}, ("x"):rep(65) } do
    m:post("a", value)
    check.raises("payload", m.snapshot, m)
    m:update(0)
    m:queue("B", { payload = value })
    check.raises("payload", m.snapshot, m)
    m:clear_queue()
    m:snapshot()
    target:post("a", value)
    check.raises("payload", stage.snapshot, stage)
    check.raises("payload", stage.save, stage)
    stage:tick()
    stage:snapshot()
  end
end)

test("a payload lives while it waits, and no longer", function()
  local watch = weak()
  local chart = state.define { states = { "A", "B" } }
  local m, stage = chart:machine(), state.stage()
  local target = stage:spawn(chart)
  local function watched(key)
    local value = {}
    watch[key] = value
    return value
  end
  local function living()
    collect()
    return { watch.queued ~= nil, watch.posted ~= nil, watch.staged ~= nil }
  end
  m:start()
  m:lock()
  coroutine.wrap(function()
    m:queue("B", { payload = watched("queued") })
    m:post("a", watched("posted"), { delay = 1 })
    target:post("a", watched("staged"), { delay = state.ticks(3) })
  end)()
  m:update(0.5)
  stage:tick()
  check.list(living(), "true true true")
  m:queue("B")
  check.list(living(), "false true true")
  m:stop()
  stage:remove(target)
  check.list(living(), "false false false")
end)

test("a payload between targets outlasts a flood of others", function()
  local got, stage = {}, state.stage()
  local receiver = stage:spawn(state.define { states = {
    { name = "A", event = function(_, _, payload) got[#got + 1] = payload end },
  } })
  stage:spawn(state.define { states = { { name = "A", enter = function(m)
    receiver:send("gift", { "kept" })
    for _ = 1, 300 do
      m:queue("A", { payload = {} })
    end
  end } } })
  stage:tick(3)
  check.list(got, "kept")
end)

test("destroying runs the exit once, and the machine then raises an error when used", function()
  local log = {}
  local m = state.machine { vars = { hp = 1 }, states = { { name = "A", exit = function(self)
    log[#log + 1] = self.vars.hp
    self:destroy()
  end } } }
  local vars = m.vars
  m:start()
  m:destroy()
  m:destroy()
  check.list(log, "1")
  check.equal(m:exists(), false)
  check.raises("has been destroyed", m.current, m)
  check.raises("has been destroyed", m.update, m, 1)
  check.raises("has been destroyed", function() return vars.hp end)
end)

test("a machine cannot be destroyed from its own callback, and lives on", function()
  local m = state.machine { states = { { name = "A", enter = function(self) self:destroy() end } } }
  check.raises("destroy", m.start, m)
  check.equal(m:current(), "A")
end)

test("what only its own callbacks refer to is collected, and runs no exit", function()
  local log, watch = {}, weak()
  coroutine.wrap(function()
    local m, stage
    m = state.machine { states = { logged(log, "A", { update = function() return m, stage end }) } }
    stage = state.stage()
    stage:spawn(m:chart()).data.stage = stage
    stage:observe(function() return stage end)
    stage:tick()
    m:start()
    m:post("self", m)
    watch.machine, watch.stage, watch.chart = m, stage, m:chart()
  end)()
  collect()
  check.equal(next(watch), nil)
  check.list(log, "+A +A")
end)

test("a machine keeps its chart alive, and a target its stage", function()
  local log = {}
  local m = state.machine(state.define { states = { logged(log, "A") } })
  local target = state.stage():spawn(state.define { states = { logged(log, "B") } })
  collect()
  m:start()
  target.stage:tick()
  check.list(log, "+A +B")
end)

test("a removed target, or one of a destroyed stage, raises an error when used", function()
  local log = {}
  local stage, chart = state.stage(), state.define { states = { logged(log, "A") } }
  local first, second = stage:spawn(chart), stage:spawn(chart)
  stage:tick()
  stage:remove(first)
  stage:spawn(chart)
  check.equal(first:exists(), false)
  check.raises("has been removed", first.current, first)
  check.raises("stage:remove", second.destroy, second)
  stage:destroy()
  check.list(log, "+A +A -A -A")
  check.raises("stage has been destroyed", second.current, second)
  check.raises("stage has been destroyed", stage.tick, stage)
end)

test("the handles of removed targets do not pile up", function()
  local stage, watch = state.stage(), weak()
  coroutine.wrap(function()
    for index = 1, 100 do
      watch[index] = stage:spawn()
      stage:remove(watch[index])
    end
  end)()
  collect()
  check.equal(watch[1], nil)
end)
