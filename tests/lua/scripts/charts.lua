local state = require("state")
local logged = check.logged

test("a definition runs callbacks, and text, event, timed and function conditions", function()
  local log = {}
  local m = state.machine(state.define {
    name = "Guard",
    vars = { dist = 100 },
    states = {
      logged(log, "Idle"),
      logged(log, "Chase", { update = function(m, seconds)
        m.vars.dist = m.vars.dist - 4 * seconds
      end }),
    },
    transitions = {
      { from = "Idle", to = "Chase", when = "dist < 10" },
      { from = "Idle", to = "Chase", when = state.event("noise") },
      { from = "Chase", to = "Idle", when = state.after(5) },
      { from = "*", to = "Idle", when = function(m) return m.vars.dist > 50 end },
    },
  })
  check.equal(m:current(), "")
  check.answer("ok", m:start())
  check.answer("ok", m:send("noise"))
  m:update(0.5)
  check.list(log, "+Idle -Idle +Chase -Chase +Idle")
  m.vars.dist = 8
  m:update(0.5)
  check.equal(m.vars.dist, 6)
  check.equal(m:time(), 0.5)
  check.equal(m:ticks(), 1)
  m:update(4.5)
  m:update(0)
  check.list(log, "-Idle +Chase -Chase +Idle")
  check.equal(m:chart():name(), "Guard")
end)

test("states and transitions can be added later, from a callback too", function()
  local log = {}
  local m = state.machine()
  m:add_state { name = "A", enter = function(self)
    self:add_state(logged(log, "B"))
    check.answer("deferred", self:change("B"))
  end }
  m:change("A")
  m:chart():add_state("C")
  local number = m:add_transition { from = "B", to = "C", when = state.after(state.ticks(2)) }
  m:chart():enable_transition(number, false)
  for _ = 1, 3 do
    m:update(1)
  end
  check.equal(m:current(), "B")
  m:chart():enable_transition(number, true)
  m:update(1)
  check.list(log, "+B -B")
  check.list(m:chart():states(), "A B C")
end)

test("variables are floats, integers or booleans, numbered by name", function()
  local chart = state.define {
    vars = { speed = 0.5, count = state.integer(2), alive = true },
    constants = { LIMIT = 3 },
    states = { "A", "B" },
    transitions = { { to = "B", when = "count >= LIMIT and not alive" } },
  }
  check.list(chart:variables(), "alive count speed")
  local m, other = chart:machine(), chart:machine()
  m:start()
  m.vars.count = 3.9
  check.equal(tostring(m.vars.count), "3")
  check.equal(other.vars.count, 2)
  check.equal(m.vars.alive, true)
  m:update(0)
  check.equal(m:current(), "A")
  m.vars.alive = false
  m:update(0)
  check.equal(m:current(), "B")
  check.equal(m.vars.alive, false)
  m.data.note = "mine"
  check.equal(m.data.note, "mine")
  check.equal(other.data.note, nil)
end)

test("text conditions can call the chart's functions", function()
  local m = state.machine {
    vars = { range = 2 },
    functions = { sees = function(_, who, range) return who == "fox" and range > 3 end },
    states = { "A", "B" },
    transitions = { { to = "B", when = 'sees("fox", range)' } },
  }
  m:start()
  m:update(0)
  check.equal(m:current(), "A")
  m.vars.range = 4
  m:update(0)
  check.equal(m:current(), "B")
  check.equal(m:call("sees", "fox", 9), 1)
end)

test("text in place of a callback assigns and calls", function()
  local log = {}
  local m = state.machine {
    vars = { hp = 10, age = 0 },
    functions = { note = function(_, text, number) log[#log + 1] = { text, number } end },
    states = {
      { name = "A", enter = 'hp -= 1+2; note("a;b", hp);', update = "age+=dt", exit = "hp = age" },
      "B",
    },
    transitions = { { to = "B", when = "age >= 2", action = "hp *= 3" } },
  }
  m:start()
  for _ = 1, 3 do
    m:update(1)
  end
  check.list({ log, m:current(), m.vars.hp }, "a;b 7 B 6")
  check.raises("neither an assignment", m.add_state, m, { name = "C", enter = "hp == 1" })
  check.raises('"hp"', m.add_state, m, { name = "D", exit = "hpp = 1" })
end)

test("a nested state finds names near itself, and remembers its child", function()
  local log = {}
  local m = state.machine {
    states = {
      logged(log, "Combat", {
        remember = "shallow",
        states = {
          { name = "Idle", transitions = { { to = "Strike", when = state.event("go") } } },
          logged(log, "Strike"),
        },
        transitions = { { from = "*", to = "Idle", when = state.event("calm") } },
      }),
      { name = "Rest", states = { "Idle" } },
    },
  }
  m:start()
  m:send("go")
  check.equal(m:path(), "Combat/Strike")
  m:change("Rest")
  m:change("Combat")
  check.list(log, "+Combat +Strike -Strike -Combat +Combat +Strike")
  m:send("calm")
  check.equal(m:path(), "Combat/Idle")
  check.equal(m:is_active("Combat"), true)
  check.raises("Rest/Idle", m.change, m, "Idle")
end)

test("parallel regions are entered together, and take several targets", function()
  local m = state.machine {
    states = {
      "Off",
      { name = "On", parallel = true, states = {
        { name = "Legs", states = { "Stand", "Run" } },
        { name = "Arms", states = { "Rest", "Wave" } },
      } },
    },
    transitions = { { from = "Off", to = { "Run", "Wave" }, when = state.event("a", "b") } },
  }
  m:start()
  m:send("b")
  check.list(m:active_states(), "On On/Legs On/Legs/Run On/Arms On/Arms/Wave")
end)

test("a trigger can have a condition, a priority, an action and an interval", function()
  local log = {}
  local m = state.machine {
    vars = { hp = 1 },
    states = { logged(log, "A"), "B", logged(log, "C") },
    transitions = {
      { from = "A", when = state.every(1), action = function() log[#log + 1] = "beat" end },
      { from = { "A", "B" }, to = "B", when = state.event("hit"), condition = "hp > 0" },
      {
        to = "C", when = state.event("hit"), priority = 1,
        condition = function(_, damage) return damage > 5 end,
        action = function(_, damage) log[#log + 1] = damage end,
      },
    },
  }
  m:start()
  for _ = 1, 5 do
    m:update(0.5)
  end
  m:send("hit", 9)
  check.list(log, "+A beat beat -A 9 +C")
  m:change("A")
  m:send("hit", 1)
  check.equal(m:current(), "B")
end)

test("a mistake in a definition is named, with a close spelling", function()
  local function refuses(part, definition)
    check.raises(part, state.define, definition)
  end
  local two = { "Idle", "Chase" }
  refuses('transition 1: no state named "Chse"; did you mean "Chase"?',
    { states = two, transitions = { { to = "Chse" } } })
  refuses('state "A": a state has no field "entr"; did you mean "enter"?',
    { states = { { name = "A", entr = print } } })
  refuses('"enter" must be a function', { states = { { name = "A", enter = 1 } } })
  refuses('"dist"', {
    vars = { dist = 1 }, states = two, transitions = { { to = "Idle", when = "dst < 1" } },
  })
  refuses("must be a list", { states = { Idle = {} } })
  refuses("must be a list", { states = { "A", nil, "B" } })
  refuses('needs a "name"', { states = { {} } })
  refuses("a state is a name or a table", { states = { 1 } })
  refuses("Idle", { states = { "Idle", "Idle" } })
  refuses("m.data", { vars = { name = print } })
  refuses("name = value", { vars = { 1 } })
  refuses('one of "none", "shallow", "deep"', { states = { { name = "A", remember = "all" } } })
  refuses("this is a boolean", { states = two, transitions = { { to = "Idle", when = true } } })
  refuses("goes with a trigger",
    { states = two, transitions = { { to = "Idle", when = "1", condition = "1" } } })
  refuses("transition 1",
    { states = two, transitions = { { to = "Idle", when = state.after(-1) } } })
  refuses("zero byte", { states = { "A\0B" } })
  refuses("must be a table", "Guard")
  refuses("cannot load the model", { model = "Fox.glb" })
  local endless = { name = "A" }
  endless.states = { endless }
  refuses("32", { states = { endless } })
end)
