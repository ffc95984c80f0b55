# karst-gpu: Vulkan compute. It loads Vulkan at run time, so it links nothing of it.

find_program(KARST_GLSLANG NAMES glslangValidator glslang REQUIRED)
find_path(KARST_VOLK_FOLDER volk.c PATH_SUFFIXES include REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

# volk keeps each Vulkan function in a variable of the same name, which would capture a host's own calls.
file(READ ${KARST_VOLK_FOLDER}/volk.h volk_header)
string(REGEX MATCHALL " (vk|volk)[A-Z][A-Za-z0-9]*[;(]" volk_names "${volk_header}")
string(REGEX MATCHALL "[A-Za-z0-9]+" volk_names "${volk_names}")
list(REMOVE_DUPLICATES volk_names)
list(TRANSFORM volk_names REPLACE "(.+)" "#define \\1 kst_\\1\n")
list(JOIN volk_names "" renames)
file(CONFIGURE OUTPUT ${generated}/volk_names.h CONTENT "${renames}")
file(CONFIGURE OUTPUT ${generated}/volk_renamed.c CONTENT "#include <volk_names.h>\n#include <volk.c>\n")

# Compiles each shader to the arrays kst_SHADER_LONE_DETAILED_spirv, with 0 or 1 for each case. <spirv.h> only declares
# them, as a linter takes minutes over so many numbers.
foreach(shader picture rays lit paths probes gifts settle)
  foreach(case 0_0 0_1 1_0 1_1)
    string(REGEX REPLACE "(.)_(.)" "-DLONE=\\1;-DDETAILED=\\2" macros ${case})
    set(name ${shader}_${case}_spirv)
    if(name MATCHES "^rays_1|^(gifts|settle)_(1|0_1)")
      continue()
    endif()
    add_custom_command(OUTPUT ${generated}/${name}.h
      COMMAND ${KARST_GLSLANG} --quiet --target-env vulkan1.1 -I${PROJECT_SOURCE_DIR}/src ${macros} --vn kst_${name}
              --depfile ${generated}/${name}.d -o ${generated}/${name}.h ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}.comp
      DEPENDS shaders/${shader}.comp
      DEPFILE ${generated}/${name}.d
      VERBATIM)
    list(APPEND spirv_headers ${generated}/${name}.h)
    string(APPEND spirv_arrays "#include <${name}.h>\nconst size_t kst_${name}_size = sizeof kst_${name};\n")
    string(APPEND spirv_names "extern const uint32_t kst_${name}[];\nextern const size_t kst_${name}_size;\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT ${generated}/spirv.h CONTENT "#include <stddef.h>\n#include <stdint.h>\n${spirv_names}")
file(CONFIGURE OUTPUT ${generated}/spirv.c CONTENT "#include <spirv.h>\n${spirv_arrays}")
add_custom_target(karst-gpu-shaders DEPENDS ${spirv_headers})

file(GLOB gpu_sources CONFIGURE_DEPENDS *.c)
karst_add_library(karst-gpu ${gpu_sources} ${generated}/spirv.c ${generated}/volk_renamed.c)
add_dependencies(karst-gpu karst-gpu-shaders)
target_include_directories(karst-gpu SYSTEM PRIVATE ${generated} ${KARST_VOLK_FOLDER})
target_link_libraries(karst-gpu PUBLIC karst PRIVATE ${CMAKE_DL_LIBS})
