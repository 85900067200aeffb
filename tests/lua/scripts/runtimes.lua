-- Where the runtimes differ or get in the way: finalizers, the collector, `pairs` and vectors.
local state = require("state")

local newproxy = rawget(_G, "newproxy")
local has_finalizers = state.runtime ~= "Luau"

local function on_collection(action)
  if newproxy then
    getmetatable(newproxy(true)).__gc = action
  else
    setmetatable({}, { __gc = action })
  end
end

-- Runs `work` again and again while finalizers come due in the midst of it.
local function under_finalizers(rounds, prepare)
  local pause = collectgarbage("setpause", 0)
  for round = 1, rounds do
    local finalizer, work = prepare()
    for _ = 1, round % 7 do
      pcall(work)
    end
    local is_due = false
    on_collection(function()
      is_due = true
      finalizer()
    end)
    repeat
      local ok, problem = pcall(work)
      assert(ok or problem:find("destroyed") or problem:find("removed"), problem)
      local _ = {}
    until is_due
  end
  collectgarbage("setpause", pause)
end

local regions = { name = "Both", parallel = true, states = {} }
for index = 1, 20 do
  regions.states[index] = { name = ("Region%d"):format(index):rep(6), lock = "held" .. index }
end
local wide = state.define { vars = { a = 1, b = 2 }, states = { regions } }

if has_finalizers then
  test("a finalizer may destroy a machine while it is being asked", function()
    under_finalizers(20, function()
      local m = wide:machine()
      m:start()
      return function() m:destroy() end, function()
        check.equal(#m:active_states(), 21)
        check.equal(#m:locks(), 20)
      end
    end)
  end)

  test("a finalizer may destroy a stage while its targets are being listed", function()
    under_finalizers(10, function()
      local stage = state.stage()
      for _ = 1, 40 do
        stage:spawn(wide)
      end
      return function() stage:destroy() end, function() check.equal(#stage:targets(), 40) end
    end)
  end)

  -- Each object's own finalizer is still to come when an earlier one hands it back.
  test("an animator and a pose that a finalizer revives last to the end of a method", function()
    local chart = state.define { model = "figure" }
    local pause = collectgarbage("setpause", 0)
    for round = 1, 20 do
      local revived
      local function abandon(object)
        for _ = 1, round do
          on_collection(function() end)
        end
        on_collection(function() revived = object end)
      end
      abandon(round % 2 == 0 and chart:animator() or chart:animator():pose())
      repeat
        chart:states()
      until revived
      for _ = 1, 10 do
        local ok, problem = pcall(round % 2 == 0 and revived.pose or revived.skinning, revived)
        assert(ok or problem:find("expected a"), problem)
      end
    end
    collectgarbage("setpause", pause)
  end)

  test("every change runs its callbacks, whether a finalizer makes it or breaks into it", function()
    local asked, entered = 0, 0
    local chart = state.define {
      states = { "Idle", { name = "Busy", enter = function() entered = entered + 1 end } },
    }
    local first, second = chart:machine(), chart:machine()
    local function change(m)
      asked = asked + 1
      assert(m:change("Busy", { reenter = true, payload = {} }))
    end
    first:start()
    second:start()
    under_finalizers(40, function()
      return function()
        change(first)
        change(second)
      end, function() change(first) end
    end)
    check.equal(entered, asked)
  end)
end

test("pairs lists a machine's variables", function()
  local seen = {}
  for name, value in pairs(wide:machine().vars) do
    seen[#seen + 1] = name .. value
  end
  check.list(seen, "a1 b2")
end)

test("dead stages are collected in step with their native memory", function()
  local alive, most = setmetatable({}, { __mode = "k" }), 0
  local ballast = ("x"):rep(2 ^ 22) -- so that Lua's own allocations start no collection
  collect()
  for _ = 1, 60 do
    local stage = state.stage()
    for _ = 1, 3 do
      stage:spawn(state.define { states = { "A" }, payload_size = 1024, event_capacity = 64 })
        :post("e", "text")
    end
    alive[stage] = #ballast
    local count = 0
    for _ in pairs(alive) do
      count = count + 1
    end
    most = math.max(most, count)
  end
  assert(most < 60, most)
end)

test("a load never swaps two charts of one name", function()
  local ran
  local function chart(who)
    local function update(m) ran[m:name()] = who end
    return state.define { states = { { name = "A", update = update } } }
  end
  local hero, bat = chart("hero"), chart("bat")
  for _, spawned in ipairs { { bat, hero }, { bat } } do
    local first, second = state.stage(), state.stage()
    for index, each in ipairs(spawned) do
      first:spawn(each, { name = index == 1 and "bat" or "hero" })
    end
    second:add_chart(hero)
    second:add_chart(bat)
    assert(second:load(first:save()))
    ran = {}
    second:tick()
    check.equal(ran.bat, "bat")
  end
end)

local vector = rawget(_G, "vector")
if vector then
  test("a position works as a vector", function()
    local stage = state.stage()
    local a = stage:spawn(nil, { position = { 4, 4, 0 } })
    local b = stage:spawn(nil, { position = { 1, 0, 0 } })
    check.equal(vector.magnitude(a:position() - b:position()), 5)
    check.equal(vector.magnitude(b:position()), 1)
    a:set_position(b:position() * 2 + vector.create(0, 0, 1))
    check.equal(vector.dot(a:position(), vector.one), 3)
  end)
end
