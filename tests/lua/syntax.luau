--!nocheck
--!nolint
-- Luau's own forms. Run on Luau this shows that the checks are right, and on the other two
-- runtimes that the rewritten text means the same.

type Pair<K, V = string> = { key: K, value: V? }
export type Mode = | "a" | "b"
type Callback = <T>(T, ...number) -> (T, ...string)
type Both = { read x: number } & typeof({ y = 1 })
local type, export, continue = type, 1, 2
assert(type(export) == "number" and continue == 2)

local function pick<T, U...>(first: T, ...: U...): (T, U...)
  return first, ...
end
local list: Pair<number, { [string]: () -> () }> = { key = 1 }
local a: number, b: ((number) -> number)? = (list.key :: any) :: number, nil
assert(a == 1 and b == nil and select("#", pick(1, 2) :: number) == 1)

local n = 10
n -= 2 + 3
n *= 1 + 1
n //= 3
n ^= 2
n %= 5
n /= 8
assert(n == 0.5)
local text = "a"
text ..= "b" .. "c"
assert(text == "abc")

local calls, box = 0, { inner = { 1, count = 1 } }
local function counted(value)
  calls += 1
  return value
end
counted(box).inner[counted(1)] += 5
counted(box).inner.count -= if calls > 0 then 3 else 4
box.inner.count += 1 box.inner.count *= 2
assert(calls == 3 and box.inner[1] == 6 and box.inner.count == -2)

assert(7 // 2 * 2 == 6 and -7 // 2 == -4 and 1 + 9 // 2 // 2 == 3 and 2 ^ 3 // 3 == 2)
assert(1_000 + 0b101 + 0xFF_FF == 66540 and 1e+2 == 100)

local function grade(score: number, ...)
  return if score > 8 then "high" elseif score > 4 then false else ...
end
assert(grade(9) == "high" and grade(5) == false and grade(1) == nil and grade(1, "low") == "low")
assert((1 + if false then 1 else 2 + 3) == 6)

local name = "fox"
assert(`a {name} has {8 / 2} "legs"` == 'a fox has 4 "legs"')
assert(`\{ \` {`in {#{ 1, 2 }}`}\n` == "{ ` in 2\n" and `` == "" and `{nil}\u{41}` == "nilA")

local sum = 0
for index: number, value in { 1, 2, 3, 4 } do
  if index == 2 then continue end
  local doubled = value * 2
  for _ = 1, 3 do
    continue
  end
  sum += doubled
end
while sum < 100 do
  sum += 50
  if sum < 100 then continue end
  break
end
repeat
  local last = sum > 116
  sum += 1
  if not last then continue end
until last
assert(sum == 118)
for _, value in setmetatable({}, { __iter = function() return ipairs { 7 } end }) do
  sum = value
end
assert(sum == 7)

@native local function split(words: string): { string }
  return words:split(" ")
end
assert(table.concat(split("a b  c"), "|") == "a|b||c" and typeof(n) == "number")
assert(math.clamp(5, 0, 2) == 2 and math.round(-2.5) == -3 and math.sign(-4) == -1)
assert(math.lerp(2, 4, 0.5) == 3 and math.pow(2, 3) == 8 and math.atan2(0, 1) == 0)
local copy = table.clone(table.freeze(table.create(2, "x")))
assert(table.find(copy, "x", 2) == 2 and table.find(copy, "y") == nil and table.unpack(copy) == "x")
table.clear(copy)
assert(#copy == 0 and table.pack(nil, nil).n == 2 and unpack { 3 } == 3)

local m = require("@state").machine { vars = { b = 2, a = true } }
for key, value in m.vars do
  text ..= `{key}={value}`
end
assert(text == "abca=trueb=2")
print(4 / 2, 0.5, nil, "end")
