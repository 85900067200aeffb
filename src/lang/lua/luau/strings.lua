-- Luau's `string` and `utf8`.

local values = ...

local readers, text = values.readers, values.text
local find, format, gsub, sub = string.find, string.format, string.gsub, string.sub

local MOST_BYTES = 2 ^ 30

local function quote(subject)
  local escapes = { ["\r"] = "\\r", ["\0"] = "\\000" }
  return '"' .. gsub(subject, '[%z"\\\n\r]', function(character)
    return escapes[character] or "\\" .. character
  end) .. '"'
end

local function convert(options, letter, value, position)
  if letter == "*" and options == "" then
    return text(value)
  elseif letter == "q" then
    return quote(readers.s(value, position, "format"))
  elseif letter == "s" then
    value = readers.s(value, position, "format")
    return options == "" and value or format("%" .. options .. "s", value)
  elseif letter == "" or not find("cdiouxXeEfgG", letter, 1, true) then
    values.raise("invalid option '%%%s' to 'format'", letter)
  end
  value = readers.n(value, position, "format")
  if not find(letter, "[eEfgG]") then
    value = value < 0 and math.ceil(value) or math.floor(value)
    if value ~= value or math.abs(value) >= 2 ^ 63 then
      values.refuse("formatting so large a number as an integer")
    end
  end
  return format("%" .. options .. letter, value)
end

local function luau_format(pattern, ...)
  local arguments, count, used = { ... }, select("#", ...), 0
  return (gsub(pattern, "%%([-+ #%d.]*)(.?)", function(options, letter)
    if letter == "%" and options == "" then
      return "%"
    end
    used = used + 1
    if used > count then
      values.raise("missing argument #%d", used + 1)
    end
    return convert(options, letter, arguments[used], used + 1)
  end))
end

-- Lua 5.4 passes over an empty match right after another match, and Luau does not. So these two
-- find one match at a time.
local function matches(subject, pattern)
  local from, anchored = 1, sub(pattern, 1, 1) == "^"
  local function advance(first, last, ...)
    if first then
      from = anchored and math.huge or math.max(last, first) + 1
      if select("#", ...) == 0 then
        return first, last, sub(subject, first, last)
      end
    end
    return first, last, ...
  end
  return function()
    if from <= #subject + 1 then
      return advance(values.call(find, subject, pattern, from))
    end
  end
end

local function luau_gmatch(subject, pattern)
  local next_match = matches(subject, (gsub(pattern, "^%^", "%%^")))
  local function captures(first, _, ...)
    if first then
      return ...
    end
  end
  return function()
    return captures(next_match())
  end
end

local function replacement_for(with, whole, ...)
  if type(with) == "table" then
    return with[...]
  elseif type(with) == "function" then
    return (with(...))
  end
  local captures = { [0] = whole, ... }
  return (gsub(with, "%%(.?)", function(character)
    if character == "%" then
      return "%"
    elseif not find(character, "%d") then
      values.raise("invalid use of '%%' in replacement string")
    end
    return text(captures[tonumber(character)] or values.raise("invalid capture index"))
  end))
end

local function luau_gsub(subject, pattern, with, most)
  if type(with) ~= "table" and type(with) ~= "function" then
    with = readers.s(with, 3, "gsub")
  end
  local pieces, count, copied, next_match = {}, 0, 0, matches(subject, pattern)
  local function replace(first, last, ...)
    if not first then
      return false
    end
    local whole = sub(subject, first, last)
    local piece = replacement_for(with, whole, ...) or whole
    if type(piece) ~= "string" and type(piece) ~= "number" then
      values.raise("invalid replacement value (a %s)", type(piece))
    end
    count = count + 1
    pieces[count], copied = sub(subject, copied + 1, first - 1) .. text(piece), last
    return true
  end
  repeat until count >= (most or math.huge) or not replace(next_match())
  return table.concat(pieces) .. sub(subject, copied + 1), count
end

-- A start past the end finds nothing, where LuaJIT would look at the end.
local function searching(native)
  return function(subject, pattern, from, ...)
    if from and from > #subject + 1 then
      return nil
    end
    return native(subject, pattern, from, ...)
  end
end

local function own(library, name)
  return library and rawget(library, name)
end

local string_library = values.library("string", {
  byte = { "s?ii", string.byte },
  char = { "?i*", string.char },
  find = { "ss?i", searching(find) },
  format = { "s", luau_format },
  gmatch = { "ss", luau_gmatch },
  gsub = { "ssa?i", luau_gsub },
  len = { "s", string.len },
  lower = { "s", string.lower },
  match = { "ss?i", searching(string.match) },
  rep = { "si", function(subject, count)
    if 1.0 * #subject * count > MOST_BYTES then
      values.raise("resulting string too large")
    end
    return subject == "" and "" or string.rep(subject, count)
  end },
  reverse = { "s", string.reverse },
  split = { "s?s", own(string, "split") },
  sub = { "si?i", sub },
  upper = { "s", string.upper },
  pack = { "s", values.is_5_4 and own(string, "pack") },
  packsize = { "s", values.is_5_4 and own(string, "packsize") },
  unpack = { "ss?i", values.is_5_4 and function(layout, ...)
    if find(layout, "[IL]%d%d") or find(layout, "I[89]") or find(layout, "L") then
      values.refuse("unpacking an unsigned integer of 64 bits")
    end
    return own(string, "unpack")(layout, ...)
  end },
})

local utf8 = rawget(_G, "utf8")
local utf8_library = values.library("utf8", {
  charpattern = "[\0-\x7F\xC2-\xF4][\x80-\xBF]*",
  char = { "?i*", own(utf8, "char") and function(...)
    for position, code in ipairs { ... } do
      if code > 0x10FFFF then
        values.bad_argument(position, "char", "value out of range")
      end
    end
    return utf8.char(...)
  end },
  codepoint = { "s?ii", own(utf8, "codepoint") },
  codes = { "s", own(utf8, "codes") },
  len = { "s?ii", own(utf8, "len") },
  offset = { "si?i", own(utf8, "offset") },
})

return { string = string_library, utf8 = utf8_library }
