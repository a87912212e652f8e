# shaderlang_add_shaders(<target> [PROJECT <shc.toml>] [OUTPUT_DIRECTORY <folder>] [BINDINGS <file>...]
#                        [PACK <file>] [DEFINES <name=value>...] [FLAGS <flag>...])
#
# Makes <target>, an interface library. What links to it is built after the shaders, and has the output folder on its
# include path. BINDINGS names the generated files that it compiles, such as shaders.h. The target's property
# SHADERLANG_OUTPUT_DIRECTORY holds the folder. PACK names the project's `pack`, whose path is then in SHADERLANG_PACK.

if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "shaderlang needs CMake 3.20 or later")
endif()

# The shc of the environment that holds this file is preferred.
find_program(SHADERLANG_SHC shc
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../../../../bin" "${CMAKE_CURRENT_LIST_DIR}/../../../../../Scripts"
  DOC "The compiler of SL shaders" REQUIRED)

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(shaderlang_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "PROJECT;OUTPUT_DIRECTORY;PACK" "BINDINGS;DEFINES;FLAGS")
  if(DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "shaderlang_add_shaders: unknown arguments: ${given_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED given_PROJECT)
    set(given_PROJECT shc.toml)
  endif()
  if(NOT DEFINED given_OUTPUT_DIRECTORY)
    set(given_OUTPUT_DIRECTORY "${target}")
  endif()
  get_filename_component(project "${given_PROJECT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  get_filename_component(out "${given_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${target}.d")
  list(TRANSFORM given_BINDINGS PREPEND "${out}/")
  list(TRANSFORM given_PACK PREPEND "${out}/")
  list(TRANSFORM given_DEFINES PREPEND "-D")

  add_custom_command(
    OUTPUT "${out}/manifest.json"
    BYPRODUCTS ${given_BINDINGS} ${given_PACK}
    COMMAND "${SHADERLANG_SHC}" build "${project}" -o "${out}" --depfile "${depfile}" ${given_DEFINES} ${given_FLAGS}
    DEPENDS "${project}" "${SHADERLANG_SHC}"
    DEPFILE "${depfile}"
    COMMENT "Building the shaders of ${target}"
    VERBATIM)
  add_custom_target(${target}_build ALL DEPENDS "${out}/manifest.json")

  add_library(${target} INTERFACE)
  add_dependencies(${target} ${target}_build)
  target_include_directories(${target} INTERFACE "${out}")
  set_target_properties(${target} PROPERTIES SHADERLANG_OUTPUT_DIRECTORY "${out}" SHADERLANG_PACK "${given_PACK}")
endfunction()

cmake_policy(POP)
