-- Saves of lone machines, recordings and traces.
local state = require("state")

local function counter(step, first)
  return state.define {
    name = "Counter",
    vars = { count = 0, mood = "calm" },
    states = { first or "Idle", { name = "Busy", update = function(m)
      m.vars.count = m.vars.count + step
    end } },
    transitions = {
      { to = "Busy", when = state.pressed("go") },
      { to = "Busy", when = state.event("go") },
    },
  }
end

test("a lone machine's save loads into a chart that has changed", function()
  local m = counter(1):machine()
  m:start()
  m:seed(5)
  m.vars.mood = "cross"
  m:post("go", "payload", { delay = 1 })
  m:update(0.5)
  local save, other = m:save(), counter(10):machine()
  other:add_state("Extra")
  check.answer("ok", other:load(save))
  check.equal(other:time() .. other.vars.mood, "0.5cross")
  check.equal(other:random(), m:random())
  other:update(0.5)
  other:update(0.1)
  check.equal(other:current(), "Busy")
  local renamed = counter(1, "Rest"):machine()
  check.raises('in the state "Idle"', renamed.load, renamed, save)
  check.raises("cut short", other.load, other, save:sub(1, -2))
  check.raises("not a Stance save of a lone machine", other.load, other, state.stage():save())
  check.equal(other:current(), "Busy")
  m:post("go", {})
  check.raises("script's own value", m.save, m)
  local target = state.stage():spawn(counter(1))
  check.raises("saved with its stage", target.save, target)
end)

local function record(path)
  local stage = state.stage()
  local m = stage:spawn(counter(1))
  stage:start_recording(path, "level 3")
  check.raises("already", stage.start_recording, stage)
  stage:tick(5)
  m:press("go")
  stage:tick(5)
  return stage
end

local function replay(step, recording)
  local stage = state.stage()
  stage:add_chart(counter(step))
  return stage, stage:replay(recording)
end

test("a recording replays, and names the first difference", function()
  local first = record()
  local recording = first:stop_recording()
  check.raises("there is no recording", first.stop_recording, first)
  check.equal(state.attachment(recording), "level 3")
  check.equal(state.attachment(first:save("a\0b")), "a\0b")
  local stage, same, outcome = replay(1, recording)
  check.list({ same, outcome.ticks, outcome.cut_short }, "true 10 false")
  check.equal(stage:hash(), first:hash())
  stage, same, outcome = replay(2, recording)
  check.list({ same, outcome.tick }, "false 5")
  check.equal(outcome.target, stage:targets()[1])
  check.raises("not a Stance recording", stage.replay, stage, "nonsense")
end)

test("a recording to a file is whole up to its last tick, however it ends", function()
  local stage = record(scratch())
  local _, same, outcome = replay(1, read_file(scratch()))
  check.list({ same, outcome.ticks, outcome.cut_short }, "true 10 true")
  stage:destroy()
  check.equal(select(3, replay(1, read_file(scratch()))).ticks, 10)
  check.raises("missing", record, scratch() .. "/missing")
  record()
end)

-- A trace holds this file's text too, so the events are in capitals only once it runs.
local function is_traced(event)
  return read_file(scratch()):find(event:upper(), 1, true) ~= nil
end

test("a stage and a lone machine write traces", function()
  local stage = state.stage()
  local m, other = stage:spawn(counter(1)), stage:spawn(counter(1))
  check.raises("there is no trace", m.set_traced, m, true)
  stage:trace(scratch(), { chosen_only = true, ring_ticks = 100 })
  m:set_traced(true)
  m:post(("Chosen"):upper())
  other:post(("Unseen"):upper())
  stage:tick(3)
  check.equal(is_traced("Chosen"), false)
  stage:flush_trace()
  check.list({ is_traced("Chosen"), is_traced("Unseen") }, "true false")
  stage:stop_trace()
  check.raises("missing", stage.trace, stage, scratch() .. "/missing")

  local lone = counter(1):machine()
  lone:trace(scratch())
  lone:start()
  lone:send(("faster"):upper())
  lone:destroy()
  check.equal(is_traced("faster"), true)
end)
