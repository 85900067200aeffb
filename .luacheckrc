-- The Lua files run on Luau, Lua 5.4 and LuaJIT alike, so they keep to what all three have.
std = "min"
max_line_length = 100

files["tests/editor"] = { globals = { "vim" } }
files["tests/lua/scripts"] = {
  read_globals = { "test", "check", "collect", "scratch", "read_file" },
}
files["examples/love"] = { std = "min+love" }
files["tests/lua/love"] = { std = "luajit+love", globals = { "love" } }
