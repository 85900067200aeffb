-- Luau's `math` and `bit32`.

local values, operators = ...

local floor, abs, huge, round_down = math.floor, math.abs, math.huge, operators.round_down
local WORD = 2 ^ 32

local function truncate(number)
  return number < 0 and -round_down(-number) or round_down(number)
end

local function word_of(number)
  return abs(number) < 2 ^ 63 and truncate(number) % WORD or 0.0
end

-- The three bitwise operators are syntax in Lua 5.4, and a library in LuaJIT.
local function bitwise(symbol, name, neutral)
  local apply = values.is_5_4 and load("local a, b = ... return a " .. symbol .. " b")
    or rawget(_G, "bit")[name]
  return function(...)
    local result = neutral
    for _, number in ipairs { ... } do
      result = apply(result, word_of(number)) % WORD
    end
    return result
  end
end

local band = bitwise("&", "band", WORD - 1)
local bor, bxor = bitwise("|", "bor", 0), bitwise("~", "bxor", 0)

local function shift_left(number, count)
  return abs(count) >= 32 and 0 or floor(word_of(number) * 2 ^ count) % WORD
end

local function rotate_left(number, count)
  return shift_left(number, count % 32) + shift_left(number, count % 32 - 32)
end

local function field_mask(field, width)
  if field < 0 or width <= 0 or field + width > 32 then
    values.raise("trying to access non-existent bits")
  end
  return 2 ^ width - 1
end

local function count_zeros(number, first, step)
  local count = 0
  while count < 32 and shift_left(number, -(first + step * count)) % 2 == 0 do
    count = count + 1
  end
  return count
end

local bit32 = values.library("bit32", {
  band = { "?n*", band },
  bor = { "?n*", bor },
  bxor = { "?n*", bxor },
  btest = { "?n*", function(...) return band(...) ~= 0 end },
  bnot = { "n", function(number) return WORD - 1 - word_of(number) end },
  lshift = { "ni", shift_left },
  rshift = { "ni", function(number, count) return shift_left(number, -count) end },
  arshift = { "ni", function(number, count)
    local fills = count > 0 and word_of(number) >= WORD / 2
    return shift_left(number, -count) + (fills and WORD - 2 ^ (32 - math.min(count, 32)) or 0)
  end },
  lrotate = { "ni", rotate_left },
  rrotate = { "ni", function(number, count) return rotate_left(number, -count) end },
  extract = { "ni?i", function(number, field, width)
    return band(shift_left(number, -field), field_mask(field, width or 1))
  end },
  replace = { "nni?i", function(number, bits, field, width)
    local mask = field_mask(field, width or 1) * 2 ^ field
    return bor(band(number, WORD - 1 - mask), band(shift_left(bits, field), mask))
  end },
  countlz = { "n", function(number) return count_zeros(number, 31, -1) end },
  countrz = { "n", function(number) return count_zeros(number, 0, 1) end },
  byteswap = { "n", function(number)
    return band(rotate_left(number, 8), 0x00FF00FF) + band(rotate_left(number, 24), 0xFF00FF00)
  end },
})

-- Luau's generator is PCG32. Its 64 bits of state are kept as four digits of 16, lowest first.
local MULTIPLIER, INCREMENT = { 0x7F2D, 0x4C95, 0xF42D, 0x5851 }, 105
local state = { 0, 0, 0, 0 }

local function next_word()
  local old, carry = state, INCREMENT
  state = {}
  for digit = 1, 4 do
    for part = 1, digit do
      carry = carry + old[part] * MULTIPLIER[digit + 1 - part]
    end
    state[digit], carry = carry % 65536, floor(carry / 65536)
  end
  local low, high = old[1] + old[2] * 65536, old[3] + old[4] * 65536
  local mixed_low = bxor(low, shift_left(low, -18) + shift_left(high, 14))
  local mixed_high = bxor(high, shift_left(high, -18))
  local word = shift_left(mixed_low, -27) + shift_left(mixed_high, 5)
  return rotate_left(word, -shift_left(high, -27))
end

local function seed_random(seed)
  state = { INCREMENT, 0, 0, 0 }
  for digit = 1, 4 do
    seed = seed + state[digit]
    state[digit], seed = seed % 65536, floor(seed / 65536)
  end
  next_word()
end

local function random(low, high, extra)
  if extra then
    values.raise("wrong number of arguments")
  elseif not low then
    local low_word = next_word()
    return (next_word() * WORD + low_word) / WORD / WORD
  elseif not high then
    low, high = 1, low
  end
  if low > high then
    values.bad_argument(low == 1 and 1 or 2, "random", "interval is empty")
  end
  local size, word = high - low + 1.0, next_word()
  return low + floor((size * floor(word / 65536) + floor(size * (word % 65536) / 65536)) / 65536)
end

local function extreme(prefers)
  return function(best, ...)
    for _, number in ipairs { ... } do
      best = prefers(number, best) and number or best
    end
    return best
  end
end

local function logarithm(number, base)
  if base == nil or base == 2 or base == 10 then
    return base and math.log(number, base) or math.log(number)
  end
  return math.log(number) / math.log(base)
end

local function own(name)
  return rawget(math, name)
end

local functions = {
  pi = math.pi, huge = huge, nan = 0 / 0, e = 2.718281828459045, phi = 1.618033988749895,
  sqrt2 = 1.4142135623730951, tau = 2 * math.pi,
  atan2 = { "nn", own("atan2") or math.atan },
  atan = { "n", function(number) return math.atan(number) end },
  ceil = { "n", function(number) return -round_down(-number) end },
  floor = { "n", round_down },
  clamp = { "nnn", function(number, low, high)
    if low > high or low ~= low or high ~= high then
      values.bad_argument(3, "clamp", "max must be greater than or equal to min")
    end
    return number < low and low or number > high and high or number
  end },
  deg = { "n", function(radians) return radians / (math.pi / 180) end },
  rad = { "n", function(degrees) return degrees * (math.pi / 180) end },
  fmod = { "nn", math.fmod },
  ldexp = { "ni", own("ldexp") },
  isfinite = { "n", function(number) return abs(number) < huge end },
  isinf = { "n", function(number) return abs(number) == huge end },
  isnan = { "n", function(number) return number ~= number end },
  lerp = { "nnn", function(from, to, part)
    return part == 1 and to or from + (to - from) * part
  end },
  log = { "n?n", logarithm },
  log10 = { "n", own("log10") or function(number) return math.log(number, 10) end },
  map = { "nnnnn", function(number, low, high, from, to)
    return from + (number - low) * (to - from) / (high - low)
  end },
  max = { "n*", extreme(function(a, b) return a > b end) },
  min = { "n*", extreme(function(a, b) return a < b end) },
  modf = { "n", function(number)
    return truncate(number), abs(number) == huge and 1 / number or math.fmod(number, 1.0)
  end },
  pow = { "nn", function(base, exponent) return base ^ exponent end },
  random = { "?ii", random },
  randomseed = { "i", seed_random },
  round = { "n", function(number)
    local whole = truncate(number)
    return abs(number - whole) >= 0.5 and whole + (number < 0 and -1 or 1) or whole
  end },
  sign = { "n", function(number) return number > 0 and 1 or number < 0 and -1 or 0 end },
}
for name in ("abs acos asin cos cosh exp frexp sin sinh sqrt tan tanh"):gmatch("%a+") do
  functions[name] = { "n", own(name) }
end

return { math = values.library("math", functions, "noise"), bit32 = bit32 }
