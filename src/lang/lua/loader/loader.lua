-- Runs a script's text: decodes it, rewrites Luau for the other runtimes, gives it `require` and
-- `print`, and adds the column, the line and a caret to an error.

-- `host` has the C functions decode, compile, read, print, note_file and call, and the module.
local host, split, Parser, text_of = ...

local runtime = host.module.runtime
local is_luau = runtime == "Luau"
local sources, main_file = {}, nil

-- Gives the parser, or nil and what stopped it.
local function parse(source)
  local parser
  local ok, problem = pcall(function()
    parser = Parser.new(split(source))
    parser:chunk()
  end)
  if not ok and type(problem) ~= "table" then
    error(problem, 0)
  end
  return ok and parser or nil, problem
end

local function compile(bytes, file)
  sources[file] = "" -- so that `explain` knows the file, should it not be text
  local source = host.decode(bytes, file):gsub("^#[^\n]*", "")
  sources[file] = source
  local parser, problem = parse(source)
  local chunk, message = host.compile(source, file)
  local is_plain = chunk and runtime == "Lua 5.4" and not file:lower():find("%.luau$")
  if parser and not is_luau and not is_plain then
    chunk, message = host.compile(parser.tokens:edited(), file)
  end
  if chunk then
    host.note_file(file, source, parser and parser.outline)
    return chunk
  end
  local line, cause = message:match(":(%d+): (.*)")
  -- The parser's messages have a column, but Luau may know syntax that the parser does not.
  if problem and (not is_luau or problem.line == tonumber(line) or message:find("<eof>$")) then
    error(("%s:%d:%d: %s"):format(file, problem.line, problem.column, problem.message), 0)
  end
  error(("%s:%s: %s"):format(file, line or 1, cause or message), 0)
end

local function give_require()
  local own_require, loaded, loading = rawget(_G, "require"), {}, {}
  local folders = { main_file:match("^.*[/\\]") or "" }

  local function run_module(path, bytes)
    if loading[path] then
      error(("the modules require each other in a circle, through %q"):format(path), 3)
    end
    local chunk = compile(bytes, path)
    loading[path], folders[#folders + 1] = true, path:match("^.*[/\\]") or ""
    local ok, value = host.call(chunk)
    loading[path], folders[#folders] = nil, nil
    if not ok then
      error(value, 0)
    end
    loaded[path] = value == nil or value
  end

  rawset(_G, "require", function(name)
    if type(name) ~= "string" then
      error("require takes the name of a module", 2)
    elseif name == "state" or name == "@state" then
      return host.module
    end
    local stem = name:find("^%.%.?/") and folders[#folders] .. name:gsub("^%./", "")
      or folders[1] .. name:gsub("%.", "/")
    repeat
      local steps
      stem, steps = stem:gsub("[^/\\]*[^/\\.]/%.%./", "", 1)
    until steps == 0
    for _, path in ipairs { stem .. ".luau", stem .. ".lua" } do
      local bytes = loaded[path] == nil and host.read(path)
      if bytes then
        run_module(path, bytes)
      end
      if loaded[path] ~= nil then
        return loaded[path]
      end
    end
    if own_require then
      return own_require(name)
    end
    error(("no module named %q: there is no %s.luau or .lua"):format(name, stem), 2)
  end)
end

rawset(_G, "print", function(...)
  local values = { ... }
  for index = 1, select("#", ...) do
    values[index] = text_of(values[index])
  end
  host.print(table.concat(values, "\t"))
end)

local function source_line(source, wanted)
  local from = 1
  for _ = 2, wanted do
    from = (source:find("\n", from, true) or #source) + 1
  end
  return source:match("^[^\n]*", from)
end

-- Turns `file:line: cause` into `file:line:column: cause`, the line and a caret.
local function explain(message)
  local head, rest = message:match("^([^\n]*)(.*)$")
  local file, line, tail = head:match("^(.-):(%d+):(.*)$")
  if not sources[file] then
    return main_file .. ":1:1: " .. message
  elseif rest:find("^\n[^\n]*\n%s*%^") then
    return message
  end
  local shown = source_line(sources[file], tonumber(line))
  local column, cause = tail:match("^(%d+):(.*)$")
  column = tonumber(column) or shown:find("%S") or 1
  local indent = shown:gsub("[\128-\191]", ""):sub(1, column - 1):gsub("[^\t]", " ")
  local excerpt = #shown > 0 and #shown <= 500 and "\n" .. shown .. "\n" .. indent .. "^" or ""
  return ("%s:%s:%d:%s"):format(file, line, column, cause or tail) .. excerpt .. rest
end

-- Hands what the script returns to `take`, after `script`. The rest are the script's arguments.
local function run(file, bytes, seed, take, script, ...)
  local function pass(ok, ...)
    if not ok then
      error(explain(tostring((...))), 0)
    end
    return ...
  end
  main_file = file
  math.randomseed(seed)
  give_require()
  local chunk = pass(pcall(compile, bytes, file))
  pass(pcall(take, script, pass(host.call(chunk, ...))))
end

return { run = run, explain = explain }
