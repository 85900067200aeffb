-- Expressions. Those that only Luau has are rewritten as Lua. Each gives its outline: for a table
-- constructor, where it and each of its fields stand.

local Parser = ...

-- How tightly each operator holds its left side. `..` and `^` group to the right.
local strengths = {
  ["or"] = 1, ["and"] = 2,
  ["<"] = 3, [">"] = 3, ["<="] = 3, [">="] = 3, ["~="] = 3, ["=="] = 3,
  ["|"] = 4, ["~"] = 4, ["&"] = 4, [".."] = 5, ["+"] = 6, ["-"] = 6,
  ["*"] = 7, ["/"] = 7, ["//"] = 7, ["%"] = 7, ["^"] = 9,
}
local UNARY_STRENGTH = 8
local unary = { ["not"] = true, ["-"] = true, ["#"] = true, ["~"] = true }
local literals = {
  ["nil"] = true, ["true"] = true, ["false"] = true, ["..."] = true, string = true,
}
local arguments = { ["("] = true, ["{"] = true, string = true }

function Parser:place()
  local line, column = self.tokens:place(self.tokens.first[self.at])
  return { line = line, column = column }
end

function Parser:constructor()
  local node, count = self:place(), 0
  local opener = self:advance()
  node.fields = {}
  while self:kind() ~= "}" do
    local field, key = self:place(), nil
    if self:accept("[") then
      self:expression()
      self:expect("]")
      self:expect("=")
    elseif self:kind() == "name" and self:kind(1) == "=" then
      key = self:word()
      self.at = self.at + 2
    else
      count = count + 1
      key = count
    end
    field.value = self:expression()
    node.fields[key or false] = field
    if not (self:accept(",") or self:accept(";")) then
      break
    end
  end
  if self:kind() == "name" or self:kind() == "{" then
    self:fail("',' between the fields of a table")
  end
  self:expect("}", opener)
  return node
end

function Parser:expressions()
  local node, count = self:expression(), 1
  while self:accept(",") do
    node = self:expression()
    count = count + 1
  end
  return node, count
end

-- The outline keeps the last argument of each call under the function's name and line.
function Parser:call_arguments()
  local name, node = self.at - 1, nil
  local line = self:kind(-1) == "name" and self.tokens:place(self.tokens.first[name])
  if self:kind() == "{" then
    node = self:constructor()
  elseif not self:accept("string") then
    local opener = self:expect("(")
    node = self:kind() ~= ")" and self:expressions()
    self:expect(")", opener)
  end
  if line and node then
    self.outline[self.tokens:text(name) .. line] = node
  end
  return node
end

-- Also gives the index of the token that starts the last suffix, or nil when that is a call.
function Parser:suffixed()
  local node, suffix = nil, self.at
  if self:kind() == "name" then
    node = self.tables[self.tokens:text(self:advance())]
  elseif self:accept("(") then
    node = self:expression()
    self:expect(")", suffix)
  else
    self:fail("an expression")
  end
  while true do
    local start = self.at
    if self:accept(".") then
      self:expect("name")
      node, suffix = nil, start
    elseif self:accept("[") then
      self:expression()
      self:expect("]", start)
      node, suffix = nil, start
    elseif self:accept(":") then
      self:expect("name")
      node, suffix = self:call_arguments(), nil
    elseif arguments[self:kind()] then
      node, suffix = self:call_arguments(), nil
    else
      return node, suffix
    end
  end
end

function Parser:number()
  local index = self:advance()
  local text = self.tokens:text(index):gsub("_", "")
  local bits = text:match("^0[bB]([01]+)$")
  self.tokens:replace(index, bits and ("%.0f"):format(tonumber(bits, 2)) or text)
end

-- `a{x}b` becomes ("a" .. __luau.text((x)) .. "b").
function Parser:template()
  local before = "("
  while true do
    local index = self:advance()
    local text = self.tokens:text(index)
    local body = text:sub(2, -2):gsub('(\\?)(.)', function(backslash, character)
      if character == '"' then
        return '\\"'
      end
      return (character:find("[`{} ]") and "" or backslash) .. character
    end)
    if text:sub(-1) == "`" then
      return self.tokens:replace(index, before .. '"' .. body .. '")')
    end
    self.tokens:replace(index, before .. '"' .. body .. '" .. __luau.text((')
    self:expression()
    if self:kind() ~= "template rest" then
      self:fail("'}'")
    end
    before = ")) .. "
  end
end

-- `if c then a else b` becomes ((c) and {(a)} or {(b)})[1], which keeps false and nil.
function Parser:conditional()
  local tokens = self.tokens
  tokens:replace(self:advance(), "((")
  repeat
    self:expression()
    tokens:replace(self:expect("then"), ") and {(")
    self:expression()
    local more = self:accept("elseif")
    tokens:replace(more or self:expect("else"), more and ")} or (" or ")} or {(")
  until not more
  self:expression()
  tokens:wrap(self.at - 1, self.at - 1, "", ")})[1]")
end

function Parser:erase_attributes()
  while self:accept("@") do
    self.tokens:erase(self.at - 1, self:expect("name"))
  end
end

function Parser:at_label()
  return self:kind() == "::" and self:kind(1) == "name" and self:kind(2) == "::"
    and self.tokens.last[self.at] + 1 == self.tokens.first[self.at + 1]
end

function Parser:simple()
  self:erase_attributes()
  local kind, first, node = self:kind(), self.at, nil
  if kind == "number" then
    self:number()
  elseif literals[kind] then
    self:advance()
  elseif kind == "template" then
    self:template()
  elseif kind == "{" then
    node = self:constructor()
  elseif kind == "function" then
    self:body(self:advance())
  elseif kind == "if" then
    self:conditional()
  else
    node = self:suffixed()
  end
  if self:kind() == "::" and not self:at_label() then
    -- A cast keeps only the first of several values.
    self.tokens:wrap(first, self.at - 1, "(", ")")
    self:erase_annotation("::")
  end
  return node
end

function Parser:expression(limit)
  local first, node = self.at, nil
  self:nest(1)
  if unary[self:kind()] then
    self:advance()
    self:expression(UNARY_STRENGTH)
  else
    node = self:simple()
  end
  while (strengths[self:kind()] or 0) > (limit or 0) do
    local kind, operator = self:kind(), self:advance()
    if (kind == "<" or kind == ">") and self:kind() == kind then
      self:advance()
    end
    self:expression(strengths[kind] - ((kind == ".." or kind == "^") and 1 or 0))
    if kind == "//" then
      self.tokens:replace(operator, "/")
      self.tokens:wrap(first, self.at - 1, " __luau.floor(", ")")
    end
    node = nil
  end
  self:nest(-1)
  return node
end
