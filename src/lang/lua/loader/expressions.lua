-- Expressions. Those that only Luau has are rewritten as Lua. Each gives its outline: for a table
-- constructor, where it and each of its fields stand. Each also gives its form, where that is plain
-- to see: "number" for a numeral, "float", "constant", "string", or "list" for a call or `...`.

local Parser = ...

-- How tightly each operator holds its left side. `..` and `^` group to the right.
local strengths = {
  ["or"] = 1, ["and"] = 2,
  ["<"] = 3, [">"] = 3, ["<="] = 3, [">="] = 3, ["~="] = 3, ["=="] = 3,
  ["|"] = 4, ["~"] = 4, ["&"] = 4, [".."] = 5, ["+"] = 6, ["-"] = 6,
  ["*"] = 7, ["/"] = 7, ["//"] = 7, ["%"] = 7, ["^"] = 9,
}
local UNARY_STRENGTH = 8
local MOST_EXACT_DIGITS = 15
local unary = { ["not"] = true, ["-"] = true, ["#"] = true, ["~"] = true }
local literals = {
  ["nil"] = "constant", ["true"] = "constant", ["false"] = "constant", ["..."] = "list",
  string = "string",
}
local bitwise = { ["|"] = true, ["~"] = true, ["&"] = true }
local orderings = { ["<"] = true, [">"] = true, ["<="] = true, [">="] = true }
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
      self.tokens:replace(self.at, self:at_goto() and '["goto"]' or nil)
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
  local count, node, form = 1, self:expression()
  while self:accept(",") do
    count, node, form = count + 1, self:expression()
  end
  return node, count, form
end

-- The outline keeps the last argument of each call under the function's name and line.
function Parser:call_arguments()
  local name, node = self.at - 1, nil
  local line = self:kind(-1) == "name" and self.tokens:place(self.tokens.first[name])
  if self:kind() == "{" then
    node = self:constructor()
  elseif not self:accept("string") then
    local gap = self.tokens.source:sub(self.tokens.last[name], self.tokens.first[self.at])
    if self.exact and self:kind() == "(" and gap:find("\n", 1, true) then
      self.tokens:fail_at(self.tokens.first[self.at],
        "this could be a call or a new statement; put ';' before it, or move it to the line above")
    end
    local opener = self:expect("(")
    node = self:kind() ~= ")" and self:expressions()
    self:expect(")", opener)
  end
  if line and node then
    self.outline[self.tokens:text(name) .. line] = node
  end
  return node
end

-- The name after a dot.
function Parser:field()
  if self:at_goto() then
    self.tokens:replace(self.at - 1, "")
    self.tokens:replace(self.at, '["goto"]')
  end
  self:expect("name")
end

function Parser:at_instantiation()
  return self.exact and self:kind() == "<" and self:kind(1) == "<"
end

function Parser:method_call(first)
  if self:at_goto() then
    self.tokens:replace(self.at - 1, ', "goto"')
    self.tokens:replace(self.at, "")
    self.tokens:wrap(first, self.at, " __luau.method(", ")")
  end
  self:expect("name")
  if self:at_instantiation() then
    self:erase_generics()
  end
  return self:call_arguments()
end

-- In place of the form, gives the index of the token that starts the last suffix, or nil when that
-- is a call.
function Parser:suffixed()
  local first, node, suffix = self.at, nil, self.at
  if self:kind() == "name" then
    node = self.tables[self:variable()]
  elseif self:accept("(") then
    node = self:expression()
    self:expect(")", suffix)
  else
    self:fail("an expression")
  end
  while true do
    local start = self.at
    if self:accept(".") then
      self:field()
      node, suffix = nil, start
    elseif self:accept("[") then
      self:expression()
      self:expect("]", start)
      node, suffix = nil, start
    elseif self:accept(":") then
      node, suffix = self:method_call(first), nil
    elseif self:at_instantiation() then
      self:erase_generics()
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
  local is_luas = text:find("^0[xX].*[.pP]") or text:find("[iLl]")
  if self.exact and (is_luas or not (bits or tonumber(text))) then
    self.tokens:fail_at(self.tokens.first[index], "this is not a number that Luau can read")
  elseif self.exact and #text > MOST_EXACT_DIGITS then
    self:make_float(index)
  end
end

function Parser:make_float(index)
  local text = self.tokens.edits[index]
  if text:find("^%d+$") or text:find("^0[xX]%x+$") then
    self.tokens:replace(index, text .. ".0")
  end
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
  while self:kind() == "@" do
    local first = self:advance()
    if self:kind() == "[" then
      self:skip_brackets()
    else
      self:expect("name")
    end
    self.tokens:erase(first, self.at - 1)
  end
end

function Parser:at_label()
  return not self.exact and self:kind() == "::" and self:kind(1) == "name" and self:kind(2) == "::"
    and self.tokens.last[self.at] + 1 == self.tokens.first[self.at + 1]
end

function Parser:simple()
  self:erase_attributes()
  local kind, first, node, form = self:kind(), self.at, nil, literals[self:kind()]
  if kind == "number" then
    self:number()
    form = "number"
  elseif form then
    self:advance()
  elseif kind == "template" then
    self:template()
    form = "string"
  elseif kind == "{" then
    node = self:constructor()
  elseif kind == "function" then
    self:body(self:advance())
  elseif kind == "if" then
    self:conditional()
  else
    local suffix
    node, suffix = self:suffixed()
    form = not suffix and "list" or nil
  end
  if self:kind() == "::" and not self:at_label() then
    -- A cast keeps only the first of several values.
    self.tokens:wrap(first, self.at - 1, "(", ")")
    self:erase_annotation("::")
    form = nil
  end
  return node, form
end

-- Whether the operator needs its stand-in from luau/operators.lua, and the form of its result.
-- Each side is { form, token }, with the token for a numeral.
function Parser:choose_operator(kind, left, right)
  if not self.exact or kind == "and" or kind == "or" then
    return false
  elseif kind == "==" or kind == "~=" then
    local is_plain = left.form and left.form ~= "list" or right.form and right.form ~= "list"
    return not is_plain, "constant"
  elseif orderings[kind] then
    return self.orders_tables, "constant"
  elseif kind == "^" then
    local exponent = right.form == "number" and tonumber(self.tokens.edits[right.token])
    return left.form ~= "number" and (exponent == 0.5 or exponent == 3)
  elseif kind == "+" or kind == "-" or kind == "*" then
    -- One float among the two keeps Lua 5.4 from working in integers.
    local numeral = left.form == "number" and left or right.form == "number" and right
    if numeral then
      self:make_float(numeral.token)
    end
    return not numeral and left.form ~= "float" and right.form ~= "float"
  end
  return kind ~= "/"
end

function Parser:unary()
  local kind = self:kind()
  if kind == "~" then
    self:refuse_in_luau("the operator '~'")
  end
  local operator = self:advance()
  local _, form = self:expression(UNARY_STRENGTH)
  if not self.exact or kind == "not" then
    return nil
  elseif kind == "-" and form == "number" then
    self:make_float(self.at - 1)
    return "float"
  end
  self.tokens:replace(operator, kind == "-" and " __luau.minus(" or ' __luau["#"](')
  self.tokens:wrap(self.at - 1, self.at - 1, "", ")")
end

-- A whole chain of `..` is one call, however long it is.
function Parser:concatenation(first)
  while self:kind() == ".." do
    self.tokens:replace(self:advance(), ",")
    local last = self.at
    self:expression(strengths[".."])
    self.tokens:wrap(last, self.at - 1, "(", ")")
  end
  self.tokens:wrap(first, self.at - 1, ' __luau[".."](', ")")
end

function Parser:binary(first, left_form)
  local kind = self:kind()
  local shifts = (kind == "<" or kind == ">") and self:kind(1) == kind
  if shifts or bitwise[kind] then
    self:refuse_in_luau(("the operator '%s'"):format(shifts and kind .. kind or kind))
  elseif kind == ".." and self.exact then
    return self:concatenation(first)
  end
  local operator = self:advance()
  if shifts then
    self:advance()
  end
  local groups_right = kind == ".." or kind == "^"
  local _, right_form = self:expression(strengths[kind] - (groups_right and 1 or 0))
  local stands_in, form = self:choose_operator(kind, { form = left_form, token = first },
    { form = right_form, token = self.at - 1 })
  if stands_in then
    self.tokens:replace(operator, ",")
    self.tokens:wrap(first, self.at - 1, (" __luau[%q]("):format(kind), ")")
  elseif kind == "//" then
    self.tokens:replace(operator, "/")
    self.tokens:wrap(first, self.at - 1, " __luau.floor(", ")")
  end
  return form
end

function Parser:expression(limit)
  local first, node, form = self.at, nil
  self:nest(1)
  if unary[self:kind()] then
    form = self:unary()
  else
    node, form = self:simple()
  end
  while (strengths[self:kind()] or 0) > (limit or 0) do
    node, form = nil, self:binary(first, form)
  end
  self:nest(-1)
  return node, form
end
