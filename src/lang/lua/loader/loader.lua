-- Runs a script's text: gives it `require` and `print`, and adds the column, the line and a caret
-- to an error.

-- `host` has the module and the C functions decode, compile, read, print, note_file, call,
-- call_keeping, caller and own, which runs another of these files.
local host = ...

local text_of = tostring
if host.module.runtime ~= "Luau" then
  host.own("library")
  text_of = host.own("values", host.module.runtime).text
end

local sources, main_file = {}, nil
local split = host.own("lexer")
local compile_with = host.own("compiler", host, split, sources)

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
local function run(file, is_named, bytes, seed, take, script, ...)
  local function pass(ok, ...)
    if not ok then
      error(explain(tostring((...))), 0)
    end
    return ...
  end
  local settings = { seed = seed, unnamed = not is_named and file }
  local function compile(text, path)
    return compile_with(text, path, settings)
  end
  main_file = file
  math.randomseed(seed)
  rawset(_G, "require", host.own("modules", host, compile, split)(file))
  local chunk = pass(pcall(compile, bytes, file))
  pass(pcall(take, script, pass(host.call(chunk, ...))))
end

return { run = run, explain = explain }
