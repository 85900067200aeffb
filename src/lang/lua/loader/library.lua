-- Gives Lua 5.4 and LuaJIT the parts of Luau's library that game scripts use most, and what
-- rewritten Luau calls.

local plain_tostring, floor = tostring, math.floor

-- Lua 5.4 writes a whole float as "2.0", and the other two as "2".
local function text(value)
  local written = plain_tostring(value)
  return type(value) == "number" and written:gsub("%.0$", "") or written
end

local function iterate(subject, ...)
  if type(subject) == "table" then
    local meta = getmetatable(subject)
    if type(meta) == "table" and meta.__iter then
      return meta.__iter(subject)
    elseif type(meta) ~= "table" or not meta.__call then
      return next, subject
    end
  end
  return subject, ...
end

local additions = { _G = {}, math = {}, string = {}, table = {} }

additions._G.__luau = { text = text, floor = floor, iterate = iterate }
additions._G.typeof = type
additions._G.unpack = rawget(table, "unpack")
additions.math.atan2 = math.atan
additions.table.unpack = rawget(_G, "unpack")

function additions.math.clamp(value, low, high)
  return math.max(low, math.min(value, high))
end

function additions.math.lerp(from, to, fraction)
  return fraction == 1 and to or from + (to - from) * fraction
end

function additions.math.pow(base, exponent)
  return base ^ exponent
end

function additions.math.round(value)
  local whole = floor(math.abs(value))
  whole = math.abs(value) - whole >= 0.5 and whole + 1 or whole
  return value < 0 and -whole or whole
end

function additions.math.sign(value)
  return value > 0 and 1 or value < 0 and -1 or 0
end

function additions.string.split(subject, separator)
  local pieces, from = {}, 1
  separator = separator or ","
  if separator == "" then
    for character in subject:gmatch(".") do
      pieces[#pieces + 1] = character
    end
    return pieces
  end
  repeat
    local first, last = subject:find(separator, from, true)
    pieces[#pieces + 1] = subject:sub(from, (first or 0) - 1)
    from = last and last + 1
  until not from
  return pieces
end

function additions.table.clear(subject)
  for key in next, subject do
    subject[key] = nil
  end
end

function additions.table.clone(subject)
  local copy = {}
  for key, value in next, subject do
    copy[key] = value
  end
  return setmetatable(copy, getmetatable(subject))
end

function additions.table.create(count, value)
  local list = {}
  for index = 1, count do
    list[index] = value
  end
  return list
end

function additions.table.find(list, value, from)
  for index = from or 1, #list do
    if list[index] == value then
      return index
    end
  end
  return nil
end

-- Lua cannot make a table read-only in place.
function additions.table.freeze(subject)
  return subject
end

function additions.table.pack(...)
  return { n = select("#", ...), ... }
end

for library, functions in pairs(additions) do
  for name, value in pairs(functions) do
    if _G[library][name] == nil then
      _G[library][name] = value
    end
  end
end
