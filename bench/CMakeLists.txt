# karst-bench, and the small programs that it starts to measure peak memory.

option(KARST_BENCH_PEERS "Build karst-bench with its peers (needs a C++ compiler, Embree, OpenVDB and ODE)" ON)

find_package(LibLZMA REQUIRED)
find_package(ZLIB REQUIRED)
find_library(KARST_JANSSON_LIBRARY jansson REQUIRED)
find_library(KARST_DEFLATE_LIBRARY deflate REQUIRED)

add_executable(karst-peak-memory peak_memory/main.c harness/land.c harness/support.c)
target_link_libraries(karst-peak-memory PRIVATE karst-codec)
add_executable(karst-peak-load peak_memory/load.c harness/support.c)
target_link_libraries(karst-peak-load PRIVATE karst-io)
foreach(program karst-peak-memory karst-peak-load)
  karst_target_options(${program})
  target_include_directories(${program} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${program} PRIVATE _GNU_SOURCE)
endforeach()

file(GLOB bench_sources CONFIGURE_DEPENDS *.c harness/*.c)
list(FILTER bench_sources EXCLUDE REGEX "/(gpu|light_gpu|card|script|studio|sitting)\\.c$")
add_executable(karst-bench ${bench_sources})
karst_target_options(karst-bench)
set_target_properties(karst-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(karst-bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(karst-bench PRIVATE _GNU_SOURCE PEAK_MEMORY_PROGRAM="$<TARGET_FILE:karst-peak-memory>"
  PEAK_LOAD_PROGRAM="$<TARGET_FILE:karst-peak-load>"
  BENCH_HAS_GPU=$<TARGET_EXISTS:karst-gpu> BENCH_HAS_PEERS=$<BOOL:${KARST_BENCH_PEERS}>)
target_link_libraries(karst-bench PRIVATE karst-io LibLZMA::LibLZMA ZLIB::ZLIB ${KARST_JANSSON_LIBRARY}
  ${KARST_DEFLATE_LIBRARY})
add_dependencies(karst-bench karst-peak-memory karst-peak-load)

if(KARST_BUILD_GPU)
  target_sources(karst-bench PRIVATE gpu.c light_gpu.c harness/card.c)
  target_link_libraries(karst-bench PRIVATE karst-gpu)
else()
  target_sources(karst-bench PRIVATE absent/card.c)
endif()

target_compile_definitions(karst-bench PRIVATE BENCH_HAS_SCRIPT=$<TARGET_EXISTS:karst-script>)
if(TARGET karst-script)
  target_sources(karst-bench PRIVATE script.c)
  target_link_libraries(karst-bench PRIVATE karst-script PkgConfig::KARST_LUA)
endif()

if(TARGET karst-studio)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(bench_input QUIET IMPORTED_TARGET x11 xtst)
endif()
target_compile_definitions(karst-bench PRIVATE BENCH_HAS_STUDIO=$<BOOL:${bench_input_FOUND}>)
if(bench_input_FOUND)
  target_sources(karst-bench PRIVATE studio.c harness/sitting.c)
  target_compile_definitions(karst-bench PRIVATE STUDIO_PROGRAM="$<TARGET_FILE:karst-studio>")
  target_link_libraries(karst-bench PRIVATE PkgConfig::bench_input)
  add_dependencies(karst-bench karst-studio)
endif()

if(KARST_BENCH_PEERS)
  enable_language(CXX)
  find_package(embree 3.13 REQUIRED)
  find_library(KARST_OPENVDB_LIBRARY openvdb REQUIRED)
  find_library(KARST_TBB_LIBRARY tbb REQUIRED)
  find_library(KARST_ODE_LIBRARY ode REQUIRED)
  target_sources(karst-bench PRIVATE peers/embree.c peers/ode.c peers/openvdb.cpp peers/quads.c)
  set_target_properties(karst-bench PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
  target_link_libraries(karst-bench PRIVATE embree ${KARST_ODE_LIBRARY} ${KARST_OPENVDB_LIBRARY} ${KARST_TBB_LIBRARY})

  # The peers' inner loops are compiled here, so they get all that this processor has.
  set_source_files_properties(peers/embree.c peers/openvdb.cpp PROPERTIES
    COMPILE_OPTIONS "-march=native;-ffp-contract=fast")
else()
  target_sources(karst-bench PRIVATE absent/peers.c)
endif()
