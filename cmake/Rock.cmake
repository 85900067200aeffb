# For the rockspec: builds only the loadable module for the interpreter LUA, as build/rock/state.so.
execute_process(COMMAND ${LUA} -e "io.write(_VERSION:sub(5))" OUTPUT_VARIABLE version
  COMMAND_ERROR_IS_FATAL ANY)
set(runtime_5.1 luajit)
set(runtime_5.4 lua54)
set(runtime ${runtime_${version}})
if(NOT runtime)
  message(FATAL_ERROR "The state module is for LuaJIT and Lua 5.4, and this is Lua ${version}")
endif()

get_filename_component(source ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
set(folder ${source}/build/rock)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
execute_process(COMMAND ${CMAKE_COMMAND} -S ${source} -B ${folder} -DCMAKE_BUILD_TYPE=Release
  -DSTANCE_LUA=${runtime} -DSTANCE_BUILD_SHARED=OFF -DSTANCE_BUILD_TOOLS=OFF
  -DSTANCE_BUILD_EXAMPLES=OFF -DSTANCE_BUILD_TESTS=OFF -DSTANCE_INSTALL=OFF
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} --build ${folder} --parallel ${cores}
  --target stance_${runtime}_module COMMAND_ERROR_IS_FATAL ANY)
file(COPY ${folder}/lib/lua/${version}/state.so DESTINATION ${folder})
