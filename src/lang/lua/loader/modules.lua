-- `require`, by Luau's rules: a path from the calling file, a folder's `init`, or an alias from a
-- `.luaurc`. A bare name is a path from the main script, with dots for slashes.

local host, compile, split = ...

local MOST_FOLDERS_UP = 32

local function folder_of(path)
  return path:match("^.*[/\\]") or ""
end

-- One spelling for each file, so that no module runs twice.
local function normal(path)
  local root, names = path:match("^[/\\]*"), {}
  for name in path:gmatch("[^/\\]+") do
    if name == ".." and #names > 0 and names[#names] ~= ".." then
      names[#names] = nil
    elseif name ~= "." and (name ~= ".." or root == "") then
      names[#names + 1] = name
    end
  end
  return root .. table.concat(names, "/")
end

local function beside(folder, path)
  return normal((path:find("^[/\\]") or path:find("^%a:") or folder == "") and path
    or folder .. "/" .. path)
end

-- A file named `init` stands for its folder.
local function module_of(file)
  local stem = normal(file):gsub("%.luau?$", "")
  return stem:match("[^/]*$") == "init" and normal(folder_of(stem)) or stem
end

-- A `.luaurc` is JSON with comments, whose strings and brackets are Lua's too.
local function read_aliases(path)
  local text = host.read(path)
  if not text then
    return {}
  end
  local ok, tokens = pcall(split, (text:gsub("[^\n]+", function(line)
    local masked = line:gsub("\\.", "__"):gsub('"[^"]*"', function(quoted)
      return ("_"):rep(#quoted)
    end)
    return line:sub(1, (masked:find("//", 1, true) or 0) - 1)
  end)))
  if not ok then
    error(("%s:%d: %s"):format(path, tokens.line, tokens.message), 0)
  end
  local aliases, inside = {}, false
  for index, kind in ipairs(tokens.kind) do
    if kind == "{" or kind == "}" then
      inside = kind == "{" and index > 2 and tokens:text(index - 2) == '"aliases"'
    elseif inside and kind == ":" and tokens.kind[index + 1] == "string" then
      local value = tokens:text(index + 1):sub(2, -2):gsub("\\(.)", "%1")
      aliases[tokens:text(index - 1):sub(2, -2):lower()] = value
    end
  end
  return aliases
end

-- An alias is looked for in `folder` and then in each one above, and may name another.
local function follow_alias(name, folder, followed)
  local alias, rest = name:match("^@([^/]*)(.*)$")
  alias = alias:lower()
  if followed[alias] then
    return nil, ("the alias @%s leads back to itself"):format(alias)
  end
  followed[alias] = true
  for _ = 1, MOST_FOLDERS_UP do
    local value = read_aliases(beside(folder, ".luaurc"))[alias]
    if value and value:find("^@") then
      return follow_alias(value .. rest, folder, followed)
    elseif value then
      return beside(folder, value .. rest)
    end
    folder = beside(folder, "..")
  end
  return nil, ("no .luaurc in the calling file's folder or above has the alias @%s"):format(alias)
end

local function find_stem(name, caller, main_file)
  local module = module_of(caller)
  name = name:gsub("\\", "/")
  if name:find("^%.%.?/") then
    return beside(beside(module, ".."), name)
  elseif (name .. "/"):lower():find("^@self/") then
    return beside(module, "." .. name:sub(#"@self" + 1))
  elseif name:find("^@") then
    return follow_alias(name, beside(module, ".."), {})
  end
  return beside(folder_of(main_file), (name:gsub("%.", "/")))
end

return function(main_file)
  local own_require, loaded, loading = rawget(_G, "require"), {}, {}

  -- Gives what the module returned, in a list.
  local function run_module(stem, path, bytes)
    if loading[stem] then
      error(("the modules require each other in a circle, through %q"):format(path), 3)
    end
    local chunk = compile(bytes, path)
    loading[stem] = true
    local ok, value = host.call_keeping(chunk)
    loading[stem] = nil
    if not ok then
      error(value, 0)
    end
    return { value == nil and not path:find("%.luau$") or value }
  end

  return function(name)
    if type(name) ~= "string" then
      error("require takes the name of a module", 2)
    elseif name == "state" or name == "@state" then
      return host.module
    end
    local stem, problem = find_stem(name, host.caller() or main_file, main_file)
    if not stem then
      error(problem, 2)
    elseif loaded[stem] then
      return loaded[stem][1]
    end
    local found, bytes
    for _, path in ipairs { stem .. ".luau", stem .. ".lua", beside(stem, "init.luau"),
        beside(stem, "init.lua") } do
      local text = host.read(path)
      if text and found and name:find("^[.@]") then
        error(("%q could be %s or %s; rename one"):format(name, found, path), 2)
      elseif text and not found then
        found, bytes = path, text
      end
    end
    if found then
      loaded[stem] = run_module(stem, found, bytes)
      return loaded[stem][1]
    elseif own_require and not name:find("^[.@]") then
      return own_require(name)
    end
    error(("no module named %q: there is no %s.luau or .lua, nor an init in that folder")
      :format(name, stem), 2)
  end
end
