-- Luau's `table`, which never asks a metatable and respects a frozen table.

local values, operators = ...

local rawget, rawset, next, frozen = rawget, rawset, next, values.frozen
local length = rawget(_G, "rawlen") or function(list) return #list end

local MOST_ITEMS = 2 ^ 26

local function move(from, first, last, start, to)
  to = values.readers.w(to or from, 5, "move")
  if last - first >= 2 ^ 31 - 1 or start + last - first >= 2 ^ 31 then
    values.bad_argument(3, "move", "too many elements to move")
  end
  if last - first > MOST_ITEMS then
    values.refuse("moving so many items")
  end
  local backward = rawequal(from, to) and start > first
  for step = 0, last - first do
    local offset = backward and last - first - step or step
    rawset(to, start + offset, rawget(from, first + offset))
  end
  return to
end

local function slice(list, first, last)
  first, last = first or 1, last or length(list)
  if last - first > 1e6 then
    values.raise("too many results to unpack")
  end
  return move(list, first, last, 1, {}), last - first + 1
end

local function unpack(list, first, last)
  local items, count = slice(list, first, last)
  return values.unpack(items, 1, count)
end

local function insert(list, ...)
  local count, size = select("#", ...), length(list)
  if count == 1 then
    rawset(list, size + 1, (...))
    return
  elseif count ~= 2 then
    values.raise("wrong number of arguments to 'insert'")
  end
  local position = values.readers.i((...), 2, "insert")
  if position >= 1 then
    move(list, position, size, position + 1)
  end
  rawset(list, position, (select(2, ...)))
end

local function remove(list, position)
  local size = length(list)
  position = position or size
  if position >= 1 and position <= size then
    local item = rawget(list, position)
    move(list, position + 1, size + 1, position)
    return item
  end
end

local function concat(list, separator, first, last)
  local pieces = {}
  for index = first or 1, last or length(list) do
    local item = rawget(list, index)
    if type(item) ~= "string" and type(item) ~= "number" then
      values.raise("invalid value (%s) at index %d in table for 'concat'", type(item), index)
    end
    pieces[#pieces + 1] = values.text(item)
  end
  return table.concat(pieces, separator)
end

local function sort(list, less)
  if less ~= nil and type(less) ~= "function" then
    values.bad_argument(2, "sort", "function expected, got " .. type(less))
  end
  local items, count = move(list, 1, length(list), 1, {}), length(list)
  table.sort(items, less or operators["<"])
  move(items, 1, count, 1, list)
end

local function refuse_protected(subject, name)
  if values.metamethod(subject, "__metatable") ~= nil then
    values.bad_argument(1, name, "table has a protected metatable")
  end
end

local function clone(subject)
  refuse_protected(subject, "clone")
  local copy = {}
  for key, value in operators.iterate(next, subject) do
    copy[key] = value
  end
  return setmetatable(copy, getmetatable(subject))
end

local function freeze(subject)
  if frozen[subject] then
    values.bad_argument(1, "freeze", "table is already frozen")
  end
  refuse_protected(subject, "freeze")
  frozen[subject] = true
  return subject
end

local function find(list, wanted, index)
  index = index or 1
  if index < 1 then
    values.bad_argument(3, "find", "index out of range")
  end
  while rawget(list, index) ~= nil do
    if operators["=="](rawget(list, index), wanted) then
      return index
    end
    index = index + 1
  end
  return nil
end

local function create(count, value)
  if count < 0 or count > MOST_ITEMS then
    values.bad_argument(1, "create", "size out of range")
  end
  return rawget(table, "create")(value == nil and 0 or count, value)
end

local function greatest_number_key(subject)
  local greatest = 0
  for key in next, subject do
    greatest = type(key) == "number" and key > greatest and key or greatest
  end
  return greatest
end

return {
  table = values.library("table", {
    clear = { "w", rawget(table, "clear") },
    clone = { "t", clone },
    concat = { "t?sii", concat },
    create = { "i", create },
    find = { "ta?i", find },
    freeze = { "t", freeze },
    getn = { "t", length },
    insert = function(list, ...) insert(values.readers.w(list, 1, "insert"), ...) end,
    isfrozen = { "t", function(subject) return frozen[subject] == true end },
    maxn = { "t", greatest_number_key },
    move = { "tiii?t", move },
    pack = rawget(table, "pack"),
    remove = { "w?i", remove },
    sort = { "w", sort },
    unpack = { "t?ii", unpack },
  }, "foreach foreachi"),
  rawlen = function(value)
    return type(value) == "string" and #value or length(values.readers.t(value, 1, "rawlen"))
  end,
}
