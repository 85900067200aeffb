-- Splits Luau or Lua text into tokens, and keeps the changes that the parser makes to them.
-- The files of this folder are built into the library, and run on all three runtimes.

local keywords = {}
for word in ([[and break do else elseif end false for function if in local nil not or repeat
  return then true until while]]):gmatch("%a+") do
  keywords[word] = true
end

local symbols = {}
for symbol in ("... ..= //= .. // == ~= <= >= += -= *= /= %= ^= -> ::"):gmatch("%S+") do
  symbols[symbol] = true
end

local Tokens = {}
Tokens.__index = Tokens

-- The line and the column, in characters, of a byte. Asked in order, this takes linear time.
function Tokens:place(position)
  if position < self.cursor then
    self.cursor, self.line, self.column = 1, 1, 1
  end
  local passed = self.source:sub(self.cursor, position - 1)
  local from = 1
  for after in passed:gmatch("\n()") do
    self.line, self.column, from = self.line + 1, 1, after
  end
  self.column = self.column + select(2, passed:sub(from):gsub("[^\128-\191]", ""))
  self.cursor = position
  return self.line, self.column
end

function Tokens:fail_at(position, message)
  local line, column = self:place(position)
  error({ line = line, column = column, message = message }, 0)
end

function Tokens:text(index)
  return self.source:sub(self.first[index], self.last[index])
end

function Tokens:replace(index, text)
  self.edits[index] = text
end

function Tokens:wrap(first, last, before, after)
  self.edits[first] = before .. (self.edits[first] or self:text(first))
  self.edits[last] = (self.edits[last] or self:text(last)) .. after
end

-- Every line stays where it was, so that errors point into the text as it was written.
function Tokens:erase(first, last)
  for index = first, last do
    self.edits[index] = " " .. self:text(index):gsub("[^\n]", "")
  end
end

function Tokens:edited()
  local pieces, from = {}, 1
  for index = 1, #self.kind do
    if self.edits[index] then
      pieces[#pieces + 1] = self.source:sub(from, self.first[index] - 1)
      pieces[#pieces + 1] = self.edits[index]
      from = self.last[index] + 1
    end
  end
  pieces[#pieces + 1] = self.source:sub(from)
  return table.concat(pieces)
end

local function long_bracket_end(tokens, at, what)
  local level = tokens.source:match("^%[(=*)%[", at)
  if not level then
    return nil
  end
  local _, last = tokens.source:find("]" .. level .. "]", at + #level + 2, true)
  return last or tokens:fail_at(at, "this " .. what .. " is never closed")
end

-- `stops` is a pattern for a backslash, a line end, and whatever ends the string.
local function string_end(tokens, start, stops)
  local source, at = tokens.source, start + 1
  while true do
    at = source:find(stops, at)
    if not at or source:sub(at, at) == "\n" then
      tokens:fail_at(start, "this string is never closed")
    elseif source:sub(at, at) ~= "\\" then
      return at
    end
    at = source:match("^z%s*()", at + 1) or source:match("^u{%x*}()", at + 1) or at + 2
  end
end

local function skip_blanks(tokens, at)
  local source = tokens.source
  at = source:match("^%s*()", at)
  while source:sub(at, at + 1) == "--" do
    local last = long_bracket_end(tokens, at + 2, "comment") or source:find("\n", at, true)
    at = source:match("^%s*()", (last or #source) + 1)
  end
  return at
end

local function number_end(source, at)
  local after = source:match("^[%w_.]*()", at)
  local exponent = source:find("^0[xX]", at) and "^[pP][+-]" or "^[eE][+-]"
  if source:find(exponent, after - 1) then
    after = source:match("^[%w_]*()", after + 1)
  end
  return after - 1
end

-- `braces` says, for each open brace, whether it belongs to an interpolated string.
local function read_token(tokens, at, braces)
  local source = tokens.source
  local word = source:match("^[%a_][%w_]*", at)
  if word then
    return keywords[word] and word or "name", at + #word - 1
  elseif source:find("^%.?%d", at) then
    return "number", number_end(source, at)
  end
  local symbol = source:sub(at, at)
  if symbol == '"' or symbol == "'" then
    return "string", string_end(tokens, at, "[\\\n" .. symbol .. "]")
  elseif symbol == "`" or (symbol == "}" and table.remove(braces)) then
    local last = string_end(tokens, at, "[\\\n`{]")
    if source:sub(last, last) == "{" then
      braces[#braces + 1] = true
    end
    return symbol == "`" and "template" or "template rest", last
  elseif symbol == "{" then
    braces[#braces + 1] = false
  elseif source:find("^%[=*%[", at) then
    return "string", long_bracket_end(tokens, at, "string")
  elseif source:find("^\226\128[\152\153\156\157]", at) then
    tokens:fail_at(at, "this is a curly quote; strings need straight ones")
  elseif symbol:byte() > 127 then
    tokens:fail_at(at, "outside strings and comments, Lua takes only ASCII characters")
  end
  for size = 3, 2, -1 do
    local longer = source:sub(at, at + size - 1)
    if symbols[longer] then
      return longer, at + #longer - 1
    end
  end
  return symbol, at
end

-- Raises { line, column, message } for text that cannot be split.
return function(source)
  local tokens = { source = source, kind = {}, first = {}, last = {}, edits = {} }
  tokens.cursor, tokens.line, tokens.column = 1, 1, 1
  setmetatable(tokens, Tokens)
  local braces, count, at = {}, 0, skip_blanks(tokens, 1)
  while at <= #source do
    local kind, last = read_token(tokens, at, braces)
    count = count + 1
    tokens.kind[count], tokens.first[count], tokens.last[count] = kind, at, last
    at = skip_blanks(tokens, last + 1)
  end
  local ending = (tokens.last[count] or 0) + 1
  tokens.kind[count + 1], tokens.first[count + 1], tokens.last[count + 1] = "eof", ending, 0
  return tokens
end
