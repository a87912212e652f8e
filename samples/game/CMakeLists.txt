cmake_minimum_required(VERSION 3.20)
project(game C)

execute_process(COMMAND shc build --cmake-dir OUTPUT_VARIABLE shaderlang_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(shaderlang CONFIG REQUIRED)

shaderlang_add_shaders(shaders PROJECT shc.toml BINDINGS shaders.h)

find_package(Vulkan REQUIRED)
add_executable(sprites src/sprites.c src/gpu.c)
target_compile_features(sprites PRIVATE c_std_11)
target_link_libraries(sprites PRIVATE shaders Vulkan::Vulkan)
