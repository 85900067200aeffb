-- A walk over tokens, and the grammar of Luau's types, which are read only to be erased.
-- The expressions and statements are added by other files.

local MAX_NESTING = 180

local Parser = {}
Parser.__index = Parser

-- An `exact` parser takes Luau alone, and rewrites it to give Luau's answers. Any other takes Lua's
-- syntax too, and leaves the operators as the runtime has them.
function Parser.new(tokens, exact)
  local parser = { tokens = tokens, exact = exact, at = 1, depth = 0, outline = {}, tables = {} }
  parser.orders_tables = exact and tokens.source:find("__l[te]%f[^%w_]") ~= nil
  return setmetatable(parser, Parser)
end

function Parser:kind(ahead)
  return self.tokens.kind[self.at + (ahead or 0)]
end

-- The text of a name, for the words that are keywords only in some places.
function Parser:word(ahead)
  return self:kind(ahead) == "name" and self.tokens:text(self.at + (ahead or 0))
end

function Parser:fail(wanted)
  local found = "the end of the file"
  if self:kind() ~= "eof" then
    found = "'" .. self.tokens:text(self.at):match("^[^\n]*") .. "'"
  end
  self.tokens:fail_at(self.tokens.first[self.at], "expected " .. wanted .. ", but found " .. found)
end

function Parser:refuse_in_luau(construct)
  if self.exact then
    local message = construct .. " is Lua, and Luau does not have it"
    self.tokens:fail_at(self.tokens.first[self.at], message)
  end
end

-- Lua reserves `goto`, and Luau does not.
function Parser:at_goto()
  return self.exact and self:word() == "goto"
end

function Parser:variable()
  if self:at_goto() then
    self.tokens:replace(self.at, "__goto")
  end
  return self.tokens:text(self:expect("name"))
end

-- These three give the index of the token that they pass.
function Parser:advance()
  self.at = self.at + 1
  return self.at - 1
end

function Parser:accept(kind)
  return self.tokens.kind[self.at] == kind and self:advance()
end

function Parser:expect(kind, opener)
  if self:kind() ~= kind then
    local wanted = kind == "name" and "a name" or "'" .. kind .. "'"
    if opener then
      local line = self.tokens:place(self.tokens.first[opener])
      wanted = ("%s to close the '%s' of line %d"):format(wanted, self.tokens:text(opener), line)
    end
    self:fail(wanted)
  end
  return self:advance()
end

function Parser:nest(step)
  self.depth = self.depth + step
  if self.depth > MAX_NESTING then
    local message = "the script nests more than " .. MAX_NESTING .. " deep"
    self.tokens:fail_at(self.tokens.first[self.at], message)
  end
end

local closers = { ["("] = ")", ["{"] = "}", ["["] = "]", ["<"] = ">" }

-- Passes a bracket and all that it holds.
function Parser:skip_brackets()
  local opener, open, depth = self.at, self:kind(), 0
  repeat
    local kind = self:kind()
    if kind == "eof" then
      self:expect(closers[open], opener)
    end
    depth = depth + (kind == open and 1 or kind == closers[open] and -1 or 0)
    self:advance()
  until depth == 0
end

function Parser:skip_simple_type()
  self:accept("...")
  if self:kind() == "<" then
    self:skip_brackets()
  end
  if self:kind() == "(" then
    self:skip_brackets()
    if self:accept("->") then
      self:skip_type()
    end
  elseif self:kind() == "{" then
    self:skip_brackets()
  elseif self:word() == "typeof" and self:kind(1) == "(" then
    self:advance()
    self:skip_brackets()
  elseif self:accept("name") then
    if self:accept(".") then
      self:expect("name")
    end
    if self:kind() == "<" then
      self:skip_brackets()
    end
    self:accept("...")
  elseif not (self:accept("nil") or self:accept("true") or self:accept("false")
      or self:accept("string")) then
    self:fail("a type")
  end
end

function Parser:skip_type()
  self:nest(1)
  local _ = self:accept("|") or self:accept("&")
  repeat
    self:skip_simple_type()
    repeat until not self:accept("?")
  until not (self:accept("|") or self:accept("&"))
  self:nest(-1)
end

-- Erases `: Type` or `:: Type`, if that comes next.
function Parser:erase_annotation(mark)
  local first = self:accept(mark)
  if first then
    self:skip_type()
    self.tokens:erase(first, self.at - 1)
  end
end

function Parser:erase_generics()
  local first = self.at
  if self:kind() == "<" then
    self:skip_brackets()
    self.tokens:erase(first, self.at - 1)
  end
end

return Parser
