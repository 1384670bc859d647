# Both spellings, the version file, and a plugin built with the kit.
cmake_minimum_required(VERSION 3.19)
project(inspect C)

foreach(refused 999 0.0.1...0.0.2 0.0.1...<${VERSION})
  find_package(Yoke ${refused} QUIET)
  if(Yoke_FOUND)
    message(FATAL_ERROR "Yoke ${Yoke_VERSION} passed for ${refused}")
  endif()
endforeach()
find_package(Yoke 0.0.1 REQUIRED)
find_package(yoke ${VERSION} EXACT REQUIRED)

add_library(toy MODULE "${Yoke_PLUGIN_DIR}/../../share/yoke/examples/plugin/toy.c")
set_target_properties(toy PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
target_link_libraries(toy PRIVATE Yoke::kit)
target_link_options(toy PRIVATE -Wl,-z,defs)
