-- Statements. Those that only Luau has are rewritten as Lua.

local Parser = ...

local endings = { ["end"] = true, ["else"] = true, ["elseif"] = true, ["until"] = true, eof = true }
local compounds = {
  ["+="] = "+", ["-="] = "-", ["*="] = "*", ["/="] = "/", ["//="] = "/", ["%="] = "%",
  ["^="] = "^", ["..="] = "..",
}

function Parser:block()
  self:nest(1)
  while not endings[self:kind()] do
    self:statement()
  end
  self:nest(-1)
end

function Parser:binding()
  local name = self.tokens:text(self:expect("name"))
  if self:accept("<") then
    self:expect("name")
    self:expect(">")
  end
  self:erase_annotation(":")
  return name
end

function Parser:body(opener)
  local loop = self.loop
  self.loop = nil
  self:erase_generics()
  local bracket = self:expect("(")
  if self:kind() ~= ")" then
    repeat
      local _ = self:accept("...") or self:expect("name")
      self:erase_annotation(":")
    until not self:accept(",")
  end
  self:expect(")", bracket)
  self:erase_annotation(":")
  self:block()
  self:expect("end", opener)
  self.loop = loop
end

-- `continue` is a jump to a label that ends the body.
function Parser:loop_body(opener, closing)
  local outer, start = self.loop, self.at - 1
  self.loop = { label = "continue_" .. opener }
  self:block()
  local closer = self:expect(closing, opener)
  if self.loop.continues then
    local label = "::" .. self.loop.label .. ":: "
    if closing == "end" then
      self.tokens:wrap(start, start, "", " do")
      label = "end " .. label
    end
    self.tokens:wrap(closer, closer, label, "")
  end
  self.loop = outer
end

-- The object and key of `a[k] += x` are evaluated once.
function Parser:compound_assignment(first, suffix)
  local tokens, kind, operator = self.tokens, self:kind(), self:advance()
  local names, plain = {}, true
  for index = first, operator - 1 do
    plain = plain and (tokens.kind[index] == "name" or tokens.kind[index] == ".")
    names[#names + 1] = tokens:text(index)
  end
  local place, assign, ending = table.concat(names), "=", ""
  if not plain then
    tokens:wrap(first, first, "do local __object, __key = ", "")
    if tokens.kind[suffix] == "." then
      tokens:replace(suffix, ", ")
      tokens:wrap(suffix + 1, suffix + 1, '"', '"')
    else
      tokens:replace(suffix, ", (")
      tokens:replace(operator - 1, ")")
    end
    place, assign, ending = "__object[__key]", "; __object[__key] =", " end"
  end
  local rounding = kind == "//=" and "__luau.floor" or ""
  tokens:replace(operator, ("%s %s(%s %s ("):format(assign, rounding, place, compounds[kind]))
  self:expression()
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
    while self:accept(",") do
      self:suffixed()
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

local statements = {}

statements[";"] = function() end
statements["break"] = statements[";"]

statements["::"] = function(self)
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
  self:loop_body(opener, "until")
  self:expression()
end

statements["for"] = function(self, opener)
  repeat
    self:binding()
  until not self:accept(",")
  local iterates = not self:accept("=") and self:expect("in")
  self:expressions()
  if iterates then
    self.tokens:wrap(iterates + 1, self.at - 1, " __luau.iterate(", ")")
  end
  self:expect("do")
  self:loop_body(opener, "end")
end

statements["function"] = function(self, opener)
  repeat
    self:expect("name")
  until not (self:accept(".") or self:accept(":"))
  self:body(opener)
end

statements["local"] = function(self)
  if self:kind() == "function" then
    return statements["function"](self, self:advance())
  end
  local name
  repeat
    name = self:binding()
  until not self:accept(",")
  self.tables[name] = self:accept("=") and self:expressions() or nil
end

statements["return"] = function(self)
  if endings[self:kind()] or self:kind() == ";" then
    return
  end
  local first, defines = self.at, self:word() == "define" or self:word(2) == "define"
  local _, count = self:expressions()
  if defines and count == 1 then
    -- LuaJIT's tail call would lose the line by which the definition's outline is found.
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
    statements[self:kind()](self, self:advance())
  elseif named and (word == "type" or (word == "export" and self:word(1) == "type")) then
    self:erase_type_declaration()
  elseif named and word == "const" then
    self.tokens:replace(self:advance(), "local")
    statements["local"](self)
  elseif named and word == "goto" then
    self.at = self.at + 2
  elseif word or self:kind() == "(" then
    self:assignment_or_call()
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
