-- What the other files of this folder share. Together they give a Luau file on Lua 5.4 or LuaJIT
-- the answers that Luau gives, or else a refusal that names what it used.

local runtime = ...

local type, rawget, plain_tostring, tonumber = type, rawget, tostring, tonumber
local metatable_of, floor, format = debug.getmetatable, math.floor, string.format
local match, rep, sub = string.match, string.rep, string.sub

local values = { is_5_4 = runtime == "Lua 5.4", frozen = setmetatable({}, { __mode = "k" }) }

function values.metamethod(value, name)
  local meta = metatable_of(value)
  return meta and rawget(meta, name)
end

-- Raises the message at the line of the script that is running.
function values.raise(message, ...)
  local level = 2
  while (debug.getinfo(level, "S") or {}).source == "=[stance]" do
    level = level + 1
  end
  error(format(message, ...), level)
end

-- A script must not take a refusal for an answer, so its `pcall` lets this message through.
local REFUSAL = " needs Luau itself, and this program has " .. runtime

function values.refuse(construct)
  values.raise("%s%s", construct, REFUSAL)
end

function values.is_refusal(problem)
  return type(problem) == "string" and string.find(problem, REFUSAL, 1, true) ~= nil
end

-- The fewest digits that read back as the number, and the power of ten of the first.
local function shortest_digits(number)
  for precision = number < 2.3e-308 and 0 or 14, 16 do
    local text = format("%." .. precision .. "e", number)
    if tonumber(text) == number then
      local first, rest, power = match(text, "^(%d)%D?(%d-)0*e(.*)")
      return first .. rest, tonumber(power)
    end
  end
end

local function number_text(number)
  if number ~= number then
    return "nan"
  elseif number < 0 or 1 / number < 0 then
    return "-" .. number_text(-1.0 * number)
  elseif number == math.huge then
    return "inf"
  elseif number < 1e15 and number % 1 == 0 then
    return format("%.0f", number)
  end
  local digits, power = shortest_digits(number + 0.0)
  if power < -6 or power > 20 then
    local rest = #digits > 1 and "." .. sub(digits, 2) or ""
    return format("%s%se%+03d", sub(digits, 1, 1), rest, power)
  elseif power < 0 then
    return "0." .. rep("0", -power - 1) .. digits
  elseif power + 1 >= #digits then
    return digits .. rep("0", power + 1 - #digits)
  end
  return sub(digits, 1, power + 1) .. "." .. sub(digits, power + 2)
end

function values.text(value)
  if type(value) == "number" then
    return number_text(value)
  end
  local method = values.metamethod(value, "__tostring")
  local written = method and method(value)
  if method and type(written) ~= "string" then
    return type(written) == "number" and number_text(written)
      or values.raise("'__tostring' must return a string")
  end
  return written or plain_tostring(value)
end

local named_numbers = { inf = math.huge, infinity = math.huge, nan = 0 / 0 }

-- The number that a value stands for, never as one of Lua 5.4's integers; or nil.
function values.number(value)
  if type(value) == "number" then
    return value * 1.0
  elseif type(value) ~= "string" then
    return nil
  end
  local sign, word = match(value, "^%s*([+-]?)(%w+)%s*$")
  if not word then
    local number = not match(value, "[nN]") and tonumber(value)
    return number and number * 1.0 or nil
  end
  local number = named_numbers[string.lower(word)]
  if match(word, "^%d+$") or match(word, "^0[xX]%x+$") then
    number = tonumber(word .. ".0")
  elseif not number and not match(word, "^0[bB]") then
    number = tonumber(word)
  end
  return number and (sign == "-" and -1.0 or 1.0) * number
end

function values.bad_argument(position, name, cause)
  values.raise("invalid argument #%d to '%s' (%s)", position, name, cause)
end

local function wrong_type(value, position, name, wanted)
  values.bad_argument(position, name, format("%s expected, got %s", wanted, type(value)))
end

-- What a library function makes of an argument, by a letter of its signature.
local readers = {}

function readers.n(value, position, name)
  return values.number(value) or wrong_type(value, position, name, "number")
end

function readers.i(value, position, name)
  local number = readers.n(value, position, name)
  if number ~= number or number < -2 ^ 31 or number >= 2 ^ 31 then
    return floor(-2 ^ 31)
  end
  return number < 0 and -floor(-number) or floor(number)
end

function readers.s(value, position, name)
  if type(value) == "number" then
    return number_text(value)
  end
  return type(value) == "string" and value or wrong_type(value, position, name, "string")
end

function readers.t(value, position, name)
  return type(value) == "table" and value or wrong_type(value, position, name, "table")
end

function readers.w(value, position, name)
  if values.frozen[readers.t(value, position, name)] then
    values.raise("attempt to modify a readonly table")
  end
  return value
end

function readers.a(value)
  return value
end

values.readers = readers

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")
values.unpack = unpack

local function finish(ok, ...)
  if ok then
    return ...
  end
  local problem = ...
  if type(problem) == "string" and not match(problem, "^[^\n]-:%d+: ") then
    values.raise("%s", problem)
  end
  error(problem, 0)
end

-- Calls one of the runtime's own functions, so that its errors name the script's line.
function values.call(native, ...)
  return finish(pcall(native, ...))
end

-- Gives `body` its arguments as Luau reads them. The signature has a letter for each: number,
-- integer, string, table, writable table or anything. Those after "?" may be nil, and a "*" repeats
-- the letter before it.
function values.checked(name, signature, body)
  local needed, optional, repeats = match(signature, "^(%a*)%??(%a*)(%*?)$")
  local letters, list = needed .. optional, {}
  for position = 1, #letters do
    list[position] = readers[sub(letters, position, position)]
  end
  local rest = repeats == "*" and list[#list] or readers.a
  return function(...)
    local arguments, count = { ... }, select("#", ...)
    for position = 1, count > #needed and count or #needed do
      local value = arguments[position]
      if value ~= nil or position <= #needed or repeats == "*" then
        arguments[position] = (list[position] or rest)(value, position, name)
      end
    end
    return finish(pcall(body, unpack(arguments, 1, count)))
  end
end

-- Makes a library of `{ signature, body }`. Asking it for one of `missing` is refused.
function values.library(name, functions, missing)
  local library = {}
  for key, entry in pairs(functions) do
    if type(entry) ~= "table" then
      library[key] = entry
    elseif entry[2] then
      library[key] = values.checked(key, entry[1], entry[2])
    else
      missing = (missing or "") .. " " .. key
    end
  end
  for key in string.gmatch(missing or "", "%S+") do
    library[key] = function()
      values.refuse(name .. "." .. key)
    end
  end
  return library
end

return values
