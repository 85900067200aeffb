-- The globals that a Luau file sees. Those of the game and of other files show through.

-- `stock` has the runtime's libraries as they were before the game added to them.
local own, runtime, stock, hides_lua = ...

local values = own("values", runtime)
local operators = own("operators", values)
local readers, checked = values.readers, values.checked

local globals = { __luau = operators, _VERSION = "Luau" }
for _, name in ipairs { "numbers", "strings", "tables" } do
  for key, value in pairs(own(name, values, operators)) do
    globals[key] = value
  end
end
globals.unpack = globals.table.unpack

function globals.tostring(...)
  return select("#", ...) == 0 and values.raise("missing argument #1") or values.text((...))
end

function globals.tonumber(...)
  local value, base = ...
  if select("#", ...) == 0 then
    values.raise("missing argument #1")
  elseif base == nil or base == 10 then
    return values.number(value)
  end
  local digits = readers.s(value, 1, "tonumber")
  local number = not digits:find("-", 1, true)
    and values.call(tonumber, base == 16 and digits:gsub("^%s*0[xX]", "") or digits,
      readers.i(base, 2, "tonumber"))
  if number == false then
    values.refuse("a negative number in another base")
  end
  return number and number * 1.0
end

function globals.pairs(subject)
  local variables = values.metamethod(readers.t(subject, 1, "pairs"), "__variables")
  if variables then
    return variables(subject)
  end
  return next, subject, nil
end

local function next_item(list, index)
  local item = rawget(list, index + 1)
  if item ~= nil then
    return index + 1, item
  end
end

function globals.ipairs(list)
  return next_item, readers.t(list, 1, "ipairs"), 0
end

function globals.select(which, ...)
  return select(which == "#" and which or readers.i(which, 1, "select"), ...)
end

function globals.error(problem, level)
  level = level and readers.i(level, 2, "error") or 1
  if type(problem) == "number" and level > 0 then
    problem = values.text(problem)
  end
  error(problem, level > 0 and level + 1 or 0)
end

function globals.assert(...)
  local holds, message = ...
  if select("#", ...) == 0 then
    values.raise("missing argument #1")
  elseif not holds then
    values.raise("%s", message == nil and "assertion failed!" or readers.s(message, 2, "assert"))
  end
  return ...
end

local function pass_refusal(ok, ...)
  if not ok and values.is_refusal((...)) then
    error((...), 0)
  end
  return ok, ...
end

function globals.pcall(...)
  return pass_refusal(pcall(...))
end

function globals.xpcall(body, handler, ...)
  return pass_refusal(xpcall(body, function(problem)
    if values.is_refusal(problem) then
      return problem
    end
    return (handler(problem))
  end, ...))
end

globals.rawset = checked("rawset", "w", rawset)

-- Luau runs no finalizers, and Lua looks for one as the metatable is set.
function globals.setmetatable(subject, meta)
  local finalizer = type(meta) == "table" and rawget(meta, "__gc") or nil
  readers.w(subject, 1, "setmetatable")
  if not finalizer then
    return values.call(setmetatable, subject, meta)
  end
  rawset(meta, "__gc", nil)
  local ok, problem = pcall(setmetatable, subject, meta)
  rawset(meta, "__gc", finalizer)
  return ok and subject or values.raise("%s", problem)
end

local function resume(...)
  return pass_refusal(coroutine.resume(...))
end

globals.coroutine = values.library("coroutine", {
  create = coroutine.create, resume = resume, status = coroutine.status, wrap = coroutine.wrap,
  yield = coroutine.yield, isyieldable = rawget(coroutine, "isyieldable"),
  running = function()
    local thread, is_main = coroutine.running()
    return not is_main and thread or nil
  end,
  close = { "", rawget(coroutine, "close") },
})

if hides_lua then
  globals.debug = values.library("debug", { traceback = debug.traceback }, "info")
  globals.os = { clock = os.clock, date = os.date, difftime = os.difftime, time = os.time }
end

local function set_of(names)
  local set = {}
  for name in names:gmatch("%S+") do
    set[name] = true
  end
  return set
end

local only_in_luau = set_of("buffer gcinfo getfenv integer newproxy setfenv vector")
local only_in_lua = not hides_lua and {}
  or set_of("bit collectgarbage dofile io jit load loadfile loadstring module package warn")

-- What the game has replaced or added stands.
for name, ours in pairs(globals) do
  if name ~= "__luau" and _G[name] ~= stock._G[name] then
    globals[name] = nil
  elseif type(ours) == "table" and stock[name] then
    for key, value in pairs(_G[name]) do
      ours[key] = value ~= stock[name][key] and value or ours[key]
    end
  end
end
globals._G = globals

return setmetatable(globals, {
  __newindex = _G,
  __index = function(_, name)
    local value = _G[name]
    local is_stock = rawequal(value, stock._G[name])
    if is_stock and only_in_luau[name] then
      values.refuse(name)
    elseif not (is_stock and only_in_lua[name]) then
      return value
    end
  end,
})
