-- Build it from a checkout with `luarocks make`. For LÖVE, the Lua version is 5.1.
rockspec_format = "3.0"
package = "stance"
version = "scm-1"
source = { url = "git+file://." }
description = {
  summary = "State machines, animation and rollback for game characters",
  detailed = "The module `state`, for LuaJIT, LÖVE and Lua 5.4. It is built with CMake.",
  license = "MIT",
}
supported_platforms = { "unix" }
dependencies = { "lua >= 5.1, ~= 5.2, ~= 5.3, < 5.5" }
build = {
  type = "command",
  build_command = "cmake -DLUA=$(LUA) -P cmake/Rock.cmake",
  install = { lib = { state = "build/rock/state.so" } },
  copy_directories = {},
}
