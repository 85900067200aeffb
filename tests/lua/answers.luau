--!nocheck
--!nolint
-- Where Lua 5.4 and LuaJIT answer otherwise than Luau. Run on Luau, this shows that the checks are
-- right.

local function same(value, expected)
  if value ~= expected then
    error(`expected {expected}, but got {value}`, 2)
  end
end

local seed, zero = 12345, 0
for _ = 1, 3 do
  seed = (seed * 1103515245 + 12345) % 2147483648
end
same(seed, 1358247936)
same(tostring(5 % zero), "nan")
same(tostring(5 // zero), "inf")
same(tostring(-zero), "-0")
same(4 / 2 .. "", "2")
same(tostring(0.1 + 0.2), "0.30000000000000004")
same(tostring(2 ^ 63), "9223372036854776000")
same(string.format("%d|%5.1f|%*", 3.7, 2, true), "3|  2.0|true")
same(("abc"):gsub("b*", "-"), "-a--c-")
same(bit32.bxor(0xFFFF0000, -1), 0xFFFF)

local backwards, order = {}, ""
for index = 5, 1, -1 do
  backwards[index] = index
end
for _, value in backwards do
  order ..= value
end
for _, value in pairs { [1] = "a", [2] = "b", [3] = "c", [4] = "d" } do
  order ..= value
end
same(order, "12345abcd")

local frozen = table.freeze { hp = 1 }
same(pcall(function() frozen.hp += 1 end), false)
same(pcall(table.insert, frozen, 1), false)

local walker, rounds, twice = {}, 0, 0
function walker:goto(place)
  return place
end
same(walker:goto("well"), "well")
repeat
  rounds += 1
  if rounds == 1 then continue end
  local doubled = rounds * 2
  twice += doubled
until rounds >= 2
same(twice, 4)
rounds += 1
(same :: any)(rounds, 3)

math.randomseed(42)
same(`{math.random(1000)} {math.random(1000)}`, "555 221")
print("all agree")
