-- Lets the runtime's own functions take the module's values, and gives the metatable of a position.

local runtime, vars_class = ...

-- A host may have opened few libraries, or made its globals read-only.
if not (_G and pcall and rawset and table) then
  return {}
end

-- Only Lua 5.4's `pairs` asks a metatable.
if runtime ~= "Lua 5.4" then
  local plain_pairs, metatable_of = pairs, getmetatable
  pcall(rawset, _G, "pairs", function(subject)
    if metatable_of(subject) == vars_class then
      return vars_class.__pairs(subject)
    end
    return plain_pairs(subject)
  end)
end

local library = rawget(_G, "vector")
if runtime ~= "Luau" or not library then
  return {}
end

-- A position is a table, so that its fields can be set, and becomes a vector where one is wanted.
local Position, create = {}, library.create

local function vectors(value, ...)
  if getmetatable(value) == Position then
    value = create(value.x, value.y, value.z)
  end
  if select("#", ...) == 0 then
    return value
  end
  return value, vectors(...)
end

local operators = {
  __add = function(a, b) return a + b end,
  __sub = function(a, b) return a - b end,
  __mul = function(a, b) return a * b end,
  __div = function(a, b) return a / b end,
  __idiv = function(a, b) return library.floor(a / b) end,
  __unm = function(a) return -a end,
  __eq = function(a, b) return a == b end,
  __index = function(a, key) return (key == "X" or key == "Y" or key == "Z") and a[key] or nil end,
  __tostring = tostring,
}

local function taking_positions(operation)
  return function(...)
    return operation(vectors(...))
  end
end

for name, operation in pairs(operators) do
  Position[name] = taking_positions(operation)
end
for name, operation in pairs(library) do
  if type(operation) == "function" and name ~= "create" then
    pcall(rawset, library, name, taking_positions(operation))
  end
end
return Position
