-- Turns a file's bytes into a function. On Lua 5.4 and LuaJIT, Luau is rewritten first.

local host, split, sources = ...

local runtime = host.module.runtime
local is_luau = runtime == "Luau"

local Parser = host.own("parser")
host.own("expressions", Parser)
host.own("statements", Parser)

local function copy_of(library)
  local copy = {}
  for key, value in pairs(library) do
    copy[key] = value
  end
  return copy
end

local stock = { _G = copy_of(_G) }
for name, library in pairs(stock._G) do
  stock[name] = type(library) == "table" and copy_of(library) or nil
end

local strings = getmetatable("")
local luau_globals = {}

-- A string's methods are Luau's from the first Luau file on, since all strings share them.
local function globals_for(is_named, seed)
  if not luau_globals[is_named] then
    local globals = host.own("globals", host.own, runtime, stock, is_named)
    globals.math.randomseed(seed)
    luau_globals[is_named] = globals
    if is_named then
      strings.__index = setmetatable({}, { __index = function(_, name)
        return globals.string[name] or string[name]
      end })
    end
  end
  return luau_globals[is_named]
end

-- Gives the parser, or nil and what stopped it.
local function parse(source, exact)
  local parser
  local methods = not is_luau and strings.__index
  if methods then
    strings.__index = string
  end
  local ok, problem = pcall(function()
    parser = Parser.new(split(source), exact)
    parser:chunk()
  end)
  if methods then
    strings.__index = methods
  end
  if not ok and type(problem) ~= "table" then
    error(problem, 0)
  end
  return ok and parser or nil, problem
end

local function refuse(file, problem, message)
  local line, cause = (message or ""):match(":(%d+): (.*)")
  -- The parser's messages have a column, but Luau may know syntax that the parser does not.
  if problem and (not is_luau or problem.line == tonumber(line) or message:find("<eof>$")) then
    error(("%s:%d:%d: %s"):format(file, problem.line, problem.column, problem.message), 0)
  end
  error(("%s:%s: %s"):format(file, line or 1, cause or message), 0)
end

-- Text that the game gave no name is Luau if it can be, and may still use Lua's libraries.
local function translate(source, file, settings)
  local is_unnamed = settings.unnamed == file
  if not is_luau and file:lower():find("%.luau$") then
    local parser, problem = parse(source, true)
    if parser then
      local globals = globals_for(not is_unnamed, settings.seed)
      return parser, nil, host.compile(parser.tokens:edited(), file, globals)
    elseif not is_unnamed then
      return nil, problem
    end
  end
  local parser, problem = parse(source, false)
  local chunk, message = host.compile(source, file)
  if parser and not is_luau and not (chunk and runtime == "Lua 5.4") then
    chunk, message = host.compile(parser.tokens:edited(), file)
  end
  return parser, problem, chunk, message
end

return function(bytes, file, settings)
  sources[file] = "" -- so that an error names the file, should it not be text
  local source = string.gsub(host.decode(bytes, file), "^#[^\n]*", "")
  sources[file] = source
  local parser, problem, chunk, message = translate(source, file, settings)
  if not chunk then
    refuse(file, problem, message)
  end
  host.note_file(file, source, parser and parser.outline)
  return chunk
end
