local state = require("state")
local logged = check.logged

local function explode()
  error("boom")
end

test("a callback's error lets the change complete, and comes back with its traceback", function()
  local log = {}
  local m = state.machine { states = {
    { name = "A", exit = function() explode() end },
    logged(log, "B"),
  } }
  m:start()
  local message = check.raises("errors.lua:5: boom", m.change, m, "B")
  check.equal(message:match("stack traceback:.*errors.lua:(11)"), "11")
  check.list(log, "+B")
  check.equal(m:current(), "B")
  check.answer("ok", m:change("A"))
end)

test("the first of several errors is raised, and the rest are counted", function()
  local m = state.machine { states = {
    { name = "A", exit = explode },
    { name = "B", enter = function() error({}) end },
  } }
  m:start()
  check.equal(check.raises("boom", m.change, m, "B"):match("and (%d) more"), "1")
end)

test("an error that is not text reaches the caller as it is", function()
  local problem = { code = 7 }
  local function fail() error(problem) end
  local m = state.machine { states = { { name = "A", enter = fail } } }
  check.equal(select(2, pcall(m.start, m)), problem)
  check.equal(m:current(), "A")
end)

test("a lone machine refuses cues that it cannot play", function()
  local clips = { { name = "C", length = 1 } }
  local cause = "a lone machine cannot play cues"
  check.raises(cause, state.machine, { clips = clips, states = { { name = "A", play = "C" } } })
  local tween = { value = "a", to = 1, seconds = 1 }
  check.raises(cause, state.machine,
    state.define { vars = { a = 0 }, states = { { name = "A", tween = tween } } })
  check.raises(cause, state.machine, state.define {
    clips = clips,
    states = { { name = "A", play = "C" }, "B" },
    transitions = { { from = "A", to = "B", when = state.done() } },
  })
  local m = state.machine { vars = { a = 0 }, states = { "A" } }
  check.raises(cause, m.add_state, m, { name = "B", tween = tween })
end)

test("a condition, guard or function that fails counts as false", function()
  local m = state.machine {
    functions = { broken = explode },
    states = { "A", "B", { name = "C", enter_guards = { { name = "g", when = explode } } } },
    transitions = {
      { to = "B", when = explode },
      { to = "B", when = state.event("x"), condition = "broken()" },
    },
  }
  m:start()
  check.raises("boom", m.update, m, 1)
  check.raises("boom", m.send, m, "x")
  check.raises("boom", m.change, m, "C")
  check.list({ m:current(), m:time() }, "A 1")
end)

test("a yield in a callback is an error, inside a coroutine or not", function()
  local log = {}
  local m = state.machine { states = {
    logged(log, "A"),
    { name = "B", enter = function() coroutine.yield() end },
  } }
  local thread = coroutine.create(function()
    check.raises("yield", m.change, m, "B")
    check.equal(m:current(), "B")
    m:change("A")
    return "finished"
  end)
  check.list({ coroutine.resume(thread) }, "true finished")
  check.raises("yield", m.change, m, "B")
  check.list(log, "+A -A")
end)

test("a callback may run coroutines of its own, which may use machines", function()
  local log = {}
  local other = state.machine { states = { logged(log, "X"), logged(log, "Y") } }
  local steps = coroutine.wrap(function()
    other:change("X")
    coroutine.yield()
    other:change("Y")
  end)
  local m = state.machine { states = { { name = "A", update = function() steps() end } } }
  m:start()
  m:update(1)
  m:update(1)
  check.list(log, "+X -X +Y")
end)

test("an inner machine's error can be caught by the callback that drove it", function()
  local inner = state.machine { states = { { name = "A", enter = explode } } }
  local outer = state.machine { states = { { name = "A", enter = function()
    check.raises("boom", inner.start, inner)
  end } } }
  check.answer("ok", outer:start())
end)

test("callbacks nest 48 deep and no deeper", function()
  local depth, limit, chart = 0, 48, nil
  chart = state.define { states = { { name = "A", enter = function()
    depth = depth + 1
    if depth < limit then
      chart:machine():start()
    end
  end } } }
  chart:machine():start()
  check.equal(depth, 48)
  depth, limit = 0, 49
  check.raises("more than 48 deep", function() chart:machine():start() end)
end)

test("the caller's mistakes are raised where they were made", function()
  local m = state.machine { vars = { dist = 1 }, states = {
    { name = "Idle", update = function(self) self:update(1) end },
    { name = "Ping", enter = function(self) self:change("Pong") end },
    { name = "Pong", enter = function(self) self:change("Ping") end },
  } }
  check.raises("stopped", m.lock, m)
  m:start()
  check.raises('errors.lua:134: no state named "Idel"; did you mean "Idle"?', function()
    m:change("Idel")
  end)
  check.raises('did you mean "dist"', function() return m.vars.dst end)
  check.raises('did you mean "dist"', function() m.vars.dst = 1 end)
  check.raises("not string", function() m.vars.dist = "1" end)
  check.raises("m.vars", function() m.dist = 1 end)
  check.raises('did you mean "change"', function() m:chnage("Idle") end)
  check.raises("with ':'", m.change, "Idle")
  check.raises('did you mean "force"', m.change, m, "Idle", { forse = true })
  check.raises("negative", m.update, m, -1)
  check.raises("errors.lua:127:", m.update, m, 1)
  check.raises("64", m.change, m, "Ping")
  check.raises("lone machine", m.position, m)
  check.raises('did you mean "Idle"', m.is_active, m, "Idel")
  check.raises("a snapshot of a machine", m.restore, m, "bytes")
end)

test("no method fails worse than with an error, whatever it is given", function()
  local chart = state.define { vars = { x1 = 0 }, states = { "A", "B" } }
  local stage = state.stage()
  local lone, target = chart:machine(), stage:spawn(chart)
  local values = {
    0 / 0, -1, 1e300, "", "A", true, {}, { 1, 2, 3 }, print, chart, stage, lone, target,
  }
  local seed, refused = 1, 0
  local function any()
    seed = seed * 16807 % 2147483647
    return values[seed % (#values + 2)]
  end
  local names = "change queue push pop send post update lock locks add_state add_transition " ..
    "call random restore play move tween set_position set_shape distance touching set_blend"
  for name in names:gmatch("%S+") do
    for _, m in ipairs { lone, target } do
      for _ = 1, 4 do
        local ok, message = pcall(m[name], m, any(), any(), any())
        check.equal(ok or type(message) == "string", true)
        refused = refused + (ok and 0 or 1)
      end
    end
  end
  check.equal(refused > 100, true)
  check.equal(lone:exists(), true)
end)
