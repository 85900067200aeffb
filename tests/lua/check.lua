-- Gives the scripts `test`, `check` and `collect`, and runs those that are named as arguments.

local check = {}

local function show(value)
  if type(value) ~= "table" or getmetatable(value) then
    return tostring(value)
  end
  local parts = {}
  for index, item in ipairs(value) do
    parts[index] = show(item)
  end
  return table.concat(parts, " ")
end

function check.equal(value, expected)
  if value ~= expected then
    error(("expected %s, but got %s"):format(tostring(expected), tostring(value)), 2)
  end
end

function check.near(value, expected)
  if value ~= value or math.abs(value - expected) > 1e-4 then
    error(("expected about %s, but got %s"):format(expected, value), 2)
  end
end

-- Compares a list with its items written in a row, and empties it.
function check.list(list, expected)
  local text = show(list)
  if text ~= expected then
    error(('expected "%s", but got "%s"'):format(expected, text), 2)
  end
  for index = #list, 1, -1 do
    list[index] = nil
  end
end

function check.answer(expected, ok, status, detail)
  local refused = ok == false and "refused " or ""
  local gate = (status:find("locked") or status:find("guard")) and " " .. detail or ""
  local text = refused .. status .. gate
  if text ~= expected then
    error(('expected "%s", but got "%s"'):format(expected, text), 2)
  end
end

function check.raises(part, action, ...)
  local ok, message = pcall(action, ...)
  if ok or not message:find(part, 1, true) then
    error(('expected an error with "%s", but got: %s'):format(part, ok and "none" or message), 2)
  end
  return message
end

-- A state that writes its enter and exit into `log`.
function check.logged(log, name, fields)
  local state = fields or {}
  state.name = name
  state.enter = state.enter or function() log[#log + 1] = "+" .. name end
  state.exit = state.exit or function() log[#log + 1] = "-" .. name end
  return state
end

local failures = {}

local function test(name, body)
  local ok, message = pcall(body)
  if not ok then
    failures[#failures + 1] = name .. ": " .. tostring(message)
  end
end

function check.finish()
  if #failures > 0 then
    error(table.concat(failures, "\n"), 0)
  end
end

rawset(_G, "check", check)
rawset(_G, "test", test)
rawset(_G, "collect", rawget(_G, "collect") or function()
  collectgarbage()
  collectgarbage()
end)

-- A test program gives these two itself, since Luau has no files.
local scratch_file
rawset(_G, "scratch", rawget(_G, "scratch") or function()
  scratch_file = scratch_file or os.tmpname()
  return scratch_file
end)
rawset(_G, "read_file", rawget(_G, "read_file") or function(path)
  local file = assert(io.open(path, "rb"))
  local bytes = file:read("*a")
  file:close()
  return bytes
end)

for _, script in ipairs { ... } do
  dofile(script)
end
if scratch_file then
  os.remove(scratch_file)
end
check.finish()
