cmake_minimum_required(VERSION 3.20)
project(game C)

execute_process(COMMAND shc build --cmake-dir OUTPUT_VARIABLE shaderlang_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(shaderlang CONFIG REQUIRED)

set(CMAKE_C_STANDARD 11)

shaderlang_add_shaders(shaders PROJECT shc.toml BINDINGS shaders.h)

find_package(Vulkan REQUIRED)
add_executable(scene src/scene.c src/gpu.c)
target_link_libraries(scene PRIVATE shaders Vulkan::Vulkan)

# The sprites' shader is in a pack, so an edit of a function in it compiles no C.
shaderlang_add_shaders(sprite_shaders PROJECT sprites/vulkan.toml BINDINGS shaders.h PACK shaders.pak)
add_executable(sprites src/sprites.c src/gpu.c)
target_compile_definitions(sprites PRIVATE PACK_PATH="$<TARGET_PROPERTY:sprite_shaders,SHADERLANG_PACK>")
target_link_libraries(sprites PRIVATE sprite_shaders Vulkan::Vulkan)

find_package(SDL3 CONFIG QUIET)
if(SDL3_FOUND)
  shaderlang_add_shaders(sdl_shaders PROJECT sprites/sdl.toml BINDINGS shaders.h PACK shaders.pak)
  add_executable(sprites_sdl src/sprites_sdl.c)
  target_compile_definitions(sprites_sdl PRIVATE PACK_PATH="$<TARGET_PROPERTY:sdl_shaders,SHADERLANG_PACK>")
  target_link_libraries(sprites_sdl PRIVATE sdl_shaders SDL3::SDL3)
endif()
