-- What rewritten Luau calls in place of the operators that Lua answers otherwise.

local values = ...

local type, rawequal, rawget, next, select = type, rawequal, rawget, next, select
local floor, frozen = math.floor, values.frozen
local metamethod, raise = values.metamethod, values.raise
local number_of, text = values.number, values.text

local operators = { text = text }

local function kinds(a, b)
  return type(a) == type(b) and type(a) or type(a) .. " and " .. type(b)
end

local function arithmetic(name, apply)
  return function(a, b)
    if type(a) == "number" and type(b) == "number" then
      return apply(a * 1.0, b)
    end
    local x, y = number_of(a), number_of(b)
    if x and y then
      return apply(x, y)
    end
    local method = type(a) ~= "string" and metamethod(a, "__" .. name)
      or type(b) ~= "string" and metamethod(b, "__" .. name)
    if not method then
      raise("attempt to perform arithmetic (%s) on %s", name, kinds(a, b))
    end
    return (method(a, b))
  end
end

-- Lua 5.4's math.floor gives an integer where it can, and so loses the sign of a zero.
local function round_down(number)
  return number == 0 and number or floor(number) * 1.0
end

operators.round_down = round_down
operators["+"] = arithmetic("add", function(a, b) return a + b end)
operators["-"] = arithmetic("sub", function(a, b) return a - b end)
operators["*"] = arithmetic("mul", function(a, b) return a * b end)
operators["//"] = arithmetic("idiv", function(a, b) return round_down(a / b) end)
operators["%"] = arithmetic("mod", function(a, b) return a - round_down(a / b) * b end)
operators.negate = arithmetic("unm", function(a) return -a end)

-- For an exponent that is written as a number.
operators["^"] = arithmetic("pow", function(a, b)
  if b == 0.5 then
    return math.sqrt(a)
  end
  return b == 3 and a * a * a or a ^ b
end)

function operators.minus(value)
  return operators.negate(value, value)
end

local function is_text(value)
  return type(value) == "string" or type(value) == "number"
end

local function join(a, b)
  if is_text(a) and is_text(b) then
    return text(a) .. text(b)
  end
  local method = metamethod(a, "__concat") or metamethod(b, "__concat")
  if not method then
    raise("attempt to concatenate %s with %s", type(a), type(b))
  end
  return (method(a, b))
end

operators[".."] = function(a, b, ...)
  if select("#", ...) == 0 then
    return join(a, b)
  end
  return join(a, operators[".."](b, ...))
end

operators["#"] = function(value)
  if type(value) == "string" then
    return #value
  end
  local method = metamethod(value, "__len")
  if method then
    local length = method(value)
    return type(length) == "number" and length or raise("'__len' must return a number")
  elseif type(value) ~= "table" then
    raise("attempt to get length of a %s value", type(value))
  end
  return #value
end

-- A comparison asks a metamethod only when both sides have the same one.
local function shared_method(a, b, name)
  local method = type(a) == type(b) and metamethod(a, name)
  return method and rawequal(method, metamethod(b, name)) and method
end

operators["=="] = function(a, b)
  local method = type(a) == "table" and shared_method(a, b, "__eq")
  if method then
    return not not method(a, b)
  end
  return rawequal(a, b) or type(a) ~= "table" and a == b
end

operators["~="] = function(a, b)
  return not operators["=="](a, b)
end

operators["<"] = function(a, b)
  if type(a) == type(b) and is_text(a) then
    return a < b
  end
  local method = shared_method(a, b, "__lt")
    or raise("attempt to compare %s < %s", type(a), type(b))
  return not not method(a, b)
end

operators["<="] = function(a, b)
  if type(a) == type(b) and is_text(a) then
    return a <= b
  end
  local method = shared_method(a, b, "__le")
  if method then
    return not not method(a, b)
  end
  method = shared_method(a, b, "__lt") or raise("attempt to compare %s <= %s", type(a), type(b))
  return not method(b, a)
end

operators[">"] = function(a, b)
  return operators["<"](b, a)
end

operators[">="] = function(a, b)
  return operators["<="](b, a)
end

-- Stands around the table of an assignment to a field.
function operators.writable(subject)
  if frozen[subject] and metamethod(subject, "__newindex") then
    values.refuse("assigning to a frozen table that has __newindex")
  elseif frozen[subject] then
    raise("attempt to modify a readonly table")
  end
  return subject
end

-- Stands around the limit or the step of a numeric `for`, on whose odd values the runtimes differ.
function operators.bound(value, is_step)
  if value ~= value or is_step and value == 0 then
    values.refuse("a loop whose step is zero, or that runs to NaN,")
  end
  return value
end

-- Stands around a returned call, since Luau has no tail calls and errors count the levels.
function operators.keep(...)
  return ...
end

-- For a method whose name is one of Lua's keywords.
function operators.method(subject, name)
  local method = subject[name]
  return function(...)
    return method(subject, ...)
  end
end

-- The keys from 1 up come first and in order, however the table was filled.
local function in_order(subject)
  local listed, key, in_list = 0, nil, true
  return function()
    local value = in_list and rawget(subject, listed + 1)
    if in_list and value ~= nil then
      listed = listed + 1
      return listed, value
    end
    in_list = false
    repeat
      key, value = next(subject, key)
    until type(key) ~= "number" or key < 1 or key > listed or key % 1 ~= 0
    return key, value
  end
end

function operators.iterate(subject, state, first)
  if subject == next and type(state) == "table" and first == nil then
    return in_order(state)
  elseif type(subject) == "function" then
    return subject, state, first
  end
  local method = metamethod(subject, "__iter")
  if method then
    subject, state, first = method(subject)
    if subject == next then
      return operators.iterate(subject, state, first)
    end
    return subject, state, first
  elseif metamethod(subject, "__call") then
    return subject, state, first
  elseif type(subject) ~= "table" then
    raise("attempt to iterate over a %s value", type(subject))
  end
  return in_order(subject)
end

return operators
