local state = require("state")
local logged = check.logged

test("locks hold a state until they are released or the change is forced", function()
  local m = state.machine { states = { "A", "B" } }
  m:start()
  m:lock()
  m:lock("A", "stun")
  check.equal(#m:locks(), 2)
  m:unlock()
  check.list(m:locks("A"), "stun")
  check.equal(m:has_lock(nil, "stun"), true)
  check.answer("refused exit_locked stun", m:change("B"))
  check.answer("same_state", m:change("A"))
  check.answer("ok", m:change("B", { force = true }))
  check.equal(m:is_locked("A"), true)
  m:clear_locks()
  check.equal(m:is_locked("A"), false)
end)

test("a scoped lock ends with its time or its event, and frees a buffered transition", function()
  local m = state.machine {
    states = {
      { name = "Swing", lock = { { name = "commit", release = "recover" }, { time = 1 } } },
      { name = "Move", lock = "stay" },
    },
    transitions = { { to = "Move", when = state.event("move"), buffer = true } },
  }
  m:start()
  m:send("move")
  check.equal(m:queued(), "Move")
  m:update(1)
  m:update(0)
  check.list(m:locks(), "commit")
  m:send("recover")
  m:update(0)
  check.equal(m:current(), "Move")
  check.list(m:locks(), "stay")
end)

test("guards are text or functions, see the change, and can be switched or removed", function()
  local seen = {}
  local chart = state.define {
    vars = { keys = 0 },
    states = {
      { name = "Hall", exit_guards = { { name = "calm", when = function(_, change)
        seen[#seen + 1] = { change.from, change.to, change.cause, change.payload }
        return change.payload == "please"
      end } } },
      { name = "Vault", enter_guards = { { name = "key", when = "keys > 0" } } },
    },
  }
  local m = chart:machine()
  m:start()
  check.answer("refused exit_guard calm", m:change("Vault", { payload = "now" }))
  check.list(seen, "Hall Vault call now")
  check.answer("refused enter_guard key", m:change("Vault", { payload = "please" }))
  check.answer("refused enter_guard key", m:change("Vault", { force = true }))
  m:enable_guard("Vault", "enter", "key", false)
  chart:add_guard("Hall", "exit", { name = "never", when = "false" })
  check.list(chart:guards("Hall", "exit"), "calm never")
  chart:remove_guard("Hall", "exit", "calm")
  check.answer("refused exit_guard never", m:change("Vault"))
  chart:remove_guard("Hall", "exit")
  check.answer("ok", m:change("Vault"))
end)

test("the queue waits, can be read, expires, and can be tried by hand", function()
  local m = state.machine { states = { "A", "B" } }
  m:start()
  m:lock()
  m:queue("B", { payload = 7, lifetime = state.ticks(2) })
  local name, request = m:queued()
  check.list({ name, request.payload, request.lifetime.ticks }, "B 7 2")
  for _ = 1, 3 do
    m:update(1)
  end
  check.equal(m:queued(), nil)
  check.answer("refused empty", m:try_queue())
  m:unlock()
  m:set_queue_phase("manual")
  check.equal(m:queue_phase(), "manual")
  m:queue("B")
  m:update(1)
  check.equal(m:current(), "A")
  check.answer("ok", m:try_queue())
  m:queue("A")
  m:clear_queue()
  check.equal(m:queued(), nil)
end)

test("push, pop and back return to earlier states", function()
  local m = state.machine { recent_states = 2, states = { "Play", "Pause", "Map" } }
  m:start()
  m:push("Pause")
  check.equal(m:stack_depth(), 1)
  m:pop()
  check.answer("refused empty", m:pop())
  check.list({ m:current(), m:previous(), m:previous(2) }, "Play Pause Play")
  check.list({ m:was_in("Pause"), m:was_in("Map") }, "true false")
  m:back()
  check.equal(m:current(), "Pause")
end)

test("events are sent, posted and dispatched to the event callbacks", function()
  local log = {}
  local m = state.machine { states = { { name = "A", event = function(self, name, payload)
    log[#log + 1] = { name, payload }
    check.equal(self:event().name, name)
    return name ~= "other"
  end } } }
  m:start()
  check.answer("ok", m:send("now", 1))
  check.answer("refused unhandled", m:send("other", 2))
  m:post("later", 3, { delay = state.ticks(2) })
  m:post("soon", 4)
  m:update(1)
  check.list(log, "now 1 other 2 soon 4")
  m:set_paused(true)
  m:dispatch("draw", 5)
  m:update(1)
  check.list(log, "draw 5")
  check.equal(m:is_paused(), true)
  m:set_paused(false)
  m:set_time_scale(0.5)
  m:update(1)
  m:update(1)
  check.list(log, "later 3")
  check.list({ m:time(), m:time("A"), m:time_scale() }, "2 2 0.5")
  check.equal(m:event(), nil)
end)

test("requests from callbacks wait, conflict and redirect", function()
  local log = {}
  local m = state.machine { states = {
    { name = "A", exit = function(self)
      check.equal(self:transition().to, "B")
      check.answer("deferred", self:change("C"))
      check.answer("refused conflict", self:change("B"))
    end },
    logged(log, "B"),
    logged(log, "C"),
  } }
  m:start()
  m:change("B")
  m:stop()
  check.list(log, "+C -C")
  check.equal(m:transition(), nil)
end)

test("an observer hears changes and refusals until it is taken off", function()
  local log = {}
  local m = state.machine { states = { "A", "B" } }
  m:observe(function(notice)
    log[#log + 1] = notice.kind .. ":" .. notice.state .. (notice.reason or "")
    check.equal(notice.machine, m)
  end)
  m:start()
  m:lock()
  m:change("B")
  m:observe(nil)
  m:stop()
  check.list(log, "enter:A locked:A blocked:Bexit_locked")
end)

test("a machine's random numbers follow its seed and roll back", function()
  local chart = state.define { states = { "A" } }
  local a, b = chart:machine(), chart:machine()
  a:seed(5)
  b:seed(5)
  local before = a:snapshot()
  local first = a:random()
  check.equal(b:random(10, 20), 10 + 10 * first)
  check.equal(a:random() ~= first, true)
  a:restore(before)
  check.equal(a:random(4), 4 * first)
end)
