-- Statements. Those that only Luau has are rewritten as Lua.

local Parser = ...

local endings = { ["end"] = true, ["else"] = true, ["elseif"] = true, ["until"] = true, eof = true }
local compounds = {
  ["+="] = "+", ["-="] = "-", ["*="] = "*", ["/="] = "/", ["//="] = "//", ["%="] = "%",
  ["^="] = "^", ["..="] = "..",
}

-- For a loop's body, notes the statement that holds its first `continue`, and the locals after it.
function Parser:block(loop)
  self:nest(1)
  while not endings[self:kind()] do
    local first = self.at
    local declared = self:statement()
    if loop and loop.continues then
      loop.first_continuing = loop.first_continuing or first
      for _, name in ipairs(declared or {}) do
        loop.skipped[name] = true
      end
    end
  end
  self:nest(-1)
end

function Parser:binding()
  local name = self:variable()
  if self:kind() == "<" then
    self:refuse_in_luau("an attribute such as <const>")
    self:advance()
    self:expect("name")
    self:expect(">")
  end
  self:erase_annotation(":")
  return name
end

function Parser:body(opener, needs_self)
  local loop = self.loop
  self.loop = nil
  self:erase_generics()
  local bracket = self:expect("(")
  if needs_self then
    self.tokens:replace(bracket, self:kind() == ")" and "(self" or "(self, ")
  end
  if self:kind() ~= ")" then
    repeat
      local _ = self:accept("...") or self:variable()
      self:erase_annotation(":")
    until not self:accept(",")
  end
  self:expect(")", bracket)
  self:erase_annotation(":")
  self:block()
  self:expect("end", opener)
  self.loop = loop
end

-- `continue` is a jump to a label that ends the body. Lua cannot jump past a local, so the
-- statements that it may skip get a block of their own. Gives the locals that they declare.
function Parser:loop_body(opener, closing)
  local outer, loop = self.loop, { label = "continue_" .. opener, skipped = {} }
  self.loop = loop
  self:block(loop)
  local closer = self:expect(closing, opener)
  if loop.continues then
    self.tokens:wrap(loop.first_continuing, loop.first_continuing, " do ", "")
    self.tokens:wrap(closer, closer, "end ::" .. loop.label .. ":: ", "")
  end
  self.loop = outer
  return loop.skipped
end

function Parser:guard_frozen(first, suffix)
  if self.exact and suffix and suffix > first then
    self.tokens:wrap(first, suffix - 1, " __luau.writable(", ")")
  end
end

-- The object and key of `a[k] += x` are evaluated once.
function Parser:compound_assignment(first, suffix)
  local tokens, kind, operator = self.tokens, compounds[self:kind()], self:advance()
  local place, assign, ending = tokens.edits[first] or tokens:text(first), "=", ""
  if suffix > first then
    self:guard_frozen(first, suffix)
    tokens:wrap(first, first, "do local __object, __key = ", "")
    if tokens.kind[suffix] == "." then
      tokens:replace(suffix, ", ")
      tokens:replace(suffix + 1, '"' .. tokens:text(suffix + 1) .. '"')
    else
      tokens:replace(suffix, ", (")
      tokens:replace(operator - 1, ")")
    end
    place, assign, ending = "__object[__key]", "; __object[__key] =", " end"
  end
  local _, form = self:expression()
  local opening = ("(%s %s ("):format(place, kind)
  if self:choose_operator(kind, {}, { form = form, token = self.at - 1 }) then
    opening = ("__luau[%q](%s, ("):format(kind, place)
  elseif kind == "//" then
    opening = ("__luau.floor(%s / ("):format(place)
  end
  tokens:replace(operator, assign .. " " .. opening)
  tokens:wrap(self.at - 1, self.at - 1, "", "))" .. ending)
end

function Parser:assignment_or_call()
  local first, word = self.at, self:word()
  local _, suffix = self:suffixed()
  if not suffix then
    return
  elseif compounds[self:kind()] then
    self:compound_assignment(first, suffix)
  elseif self:kind() == "=" or self:kind() == "," then
    self:guard_frozen(first, suffix)
    while self:accept(",") do
      local start = self.at
      self:guard_frozen(start, select(2, self:suffixed()))
    end
    self:expect("=")
    self:expressions()
  elseif word == "continue" and self.at == first + 1 then
    if not self.loop then
      self.tokens:fail_at(self.tokens.first[first], "'continue' must be inside a loop")
    end
    self.loop.continues = true
    self.tokens:replace(first, "goto " .. self.loop.label)
  else
    self:fail("an assignment or a call")
  end
end

function Parser:loop_bound(is_step)
  local first = self.at
  self:expression()
  if self.exact then
    self.tokens:wrap(first, self.at - 1, " __luau.bound((", "), " .. is_step .. ")")
  end
end

local statements = {}

statements[";"] = function() end
statements["break"] = statements[";"]

statements["::"] = function(self, opener)
  self.at = opener
  self:refuse_in_luau("a label")
  self:advance()
  self:expect("name")
  self:expect("::")
end

statements["do"] = function(self, opener)
  self:block()
  self:expect("end", opener)
end

statements["if"] = function(self, opener)
  repeat
    self:expression()
    self:expect("then")
    self:block()
  until not self:accept("elseif")
  if self:accept("else") then
    self:block()
  end
  self:expect("end", opener)
end

statements["while"] = function(self, opener)
  self:expression()
  self:expect("do")
  self:loop_body(opener, "end")
end

statements["repeat"] = function(self, opener)
  local skipped, first = self:loop_body(opener, "until"), self.at
  self:expression()
  for index = first, self.at - 1 do
    local name, before = self.tokens:text(index), self.tokens.kind[index - 1]
    if skipped[name] and before ~= "." and before ~= ":" then
      self.tokens:fail_at(self.tokens.first[index],
        ("'continue' may skip the declaration of '%s', which this condition uses"):format(name))
    end
  end
end

statements["for"] = function(self, opener)
  repeat
    self:binding()
  until not self:accept(",")
  if self:accept("=") then
    self:expression()
    self:expect(",")
    self:loop_bound("false")
    if self:accept(",") then
      self:loop_bound("true")
    end
  else
    local first = self:expect("in") + 1
    self:expressions()
    self.tokens:wrap(first, self.at - 1, " __luau.iterate(", ")")
  end
  self:expect("do")
  self:loop_body(opener, "end")
end

statements["function"] = function(self, opener)
  self:variable()
  local has_goto, is_method = false, false
  while not is_method and (self:kind() == "." or self:kind() == ":") do
    is_method = self.tokens.kind[self:advance()] == ":"
    has_goto = has_goto or self:at_goto()
    if has_goto and is_method then
      self.tokens:replace(self.at - 1, ".")
    end
    self:field()
  end
  if has_goto then
    self.tokens:replace(opener, "")
    self.tokens:wrap(self.at - 1, self.at - 1, "", " = function")
  end
  self:body(opener, has_goto and is_method)
end

-- Gives the names that it declares.
statements["local"] = function(self)
  local names = {}
  if self:kind() == "function" then
    names[1] = self:word(1)
    statements["function"](self, self:advance())
    return names
  end
  repeat
    names[#names + 1] = self:binding()
  until not self:accept(",")
  self.tables[names[#names]] = self:accept("=") and self:expressions() or nil
  return names
end

statements["return"] = function(self)
  if endings[self:kind()] or self:kind() == ";" then
    return
  end
  local first, defines = self.at, self:word() == "define" or self:word(2) == "define"
  local _, count, form = self:expressions()
  -- A tail call would lose the line, which places an error and finds a definition's outline.
  if count == 1 and self.exact then
    self.tokens:wrap(first, self.at - 1, form == "list" and " __luau.keep(" or "(", ")")
  elseif count == 1 and defines then
    self.tokens:wrap(first, self.at - 1, "(", ")")
  end
end

function Parser:erase_type_declaration()
  local first = self.at
  self.at = first + (self:word() == "export" and 2 or 1)
  if self:kind() == "function" then
    statements["function"](self, self:advance())
  else
    self:expect("name")
    self:erase_generics()
    self:expect("=")
    self:skip_type()
  end
  self:accept(";")
  self.tokens:erase(first, self.at - 1)
end

function Parser:statement()
  self:erase_attributes()
  local word, named = self:word(), self:kind(1) == "name" or self:kind(1) == "function"
  if statements[self:kind()] then
    return statements[self:kind()](self, self:advance())
  elseif named and (word == "type" or (word == "export" and self:word(1) == "type")) then
    self:erase_type_declaration()
  elseif named and word == "const" then
    self.tokens:replace(self:advance(), "local")
    return statements["local"](self)
  elseif named and word == "goto" then
    self:refuse_in_luau("a 'goto' statement")
    self.at = self.at + 2
  elseif word then
    self:assignment_or_call()
  elseif self:kind() == "(" then
    -- The statement before may have been rewritten to end in a bracket, which this would call.
    local first = self.at
    self:assignment_or_call()
    self.tokens:wrap(first, first, " do end ", "")
  else
    self:fail("a statement")
  end
end

function Parser:chunk()
  self:block()
  if self:kind() ~= "eof" then
    self:fail("a statement")
  end
end
