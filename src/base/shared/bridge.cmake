# Writes NAME-bridge.c, the tables and stubs that bridge.h describes, from the symbols of the static library ARCHIVE.
# It leaves NAME.offers for the libraries above, and reads that of each in LOWER.
cmake_minimum_required(VERSION 3.21)

execute_process(COMMAND ${NM} --extern-only --portability ${ARCHIVE} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)

# The private symbols whose kind, in nm's letters, matches a pattern.
function(private_symbols kind out)
  string(REGEX MATCHALL "\nkst_[A-Za-z0-9_]+ ${kind}" names "${symbols}")
  list(TRANSFORM names REPLACE "\n(.+) ." "\\1")
  list(REMOVE_DUPLICATES names)
  list(SORT names)
  set(${out} ${names} PARENT_SCOPE)
endfunction()

private_symbols(T offers)
private_symbols([^U] defined)
private_symbols(U missing)
list(REMOVE_ITEM missing ${defined})
file(WRITE ${NAME}.offers "${offers}")

foreach(name IN LISTS offers)
  string(APPEND declarations "bridge_fn ${name};\n")
  string(APPEND offer_rows "    {\"${name}\", ${name}},\n")
endforeach()

foreach(library IN LISTS LOWER)
  file(READ ${library}.offers lower_offers)
  foreach(name IN LISTS missing)
    if(name IN_LIST lower_offers)
      list(REMOVE_ITEM missing ${name})
      string(APPEND declarations "BRIDGE_STUB(${name});\n")
      string(APPEND need_rows "    {\"lib${library}.so.${ABI_VERSION}\", \"${name}\", &${name}_slot},\n")
    endif()
  endforeach()
endforeach()
if(missing)
  message(FATAL_ERROR "${NAME} uses ${missing} of another library, but only functions can be shared")
endif()

file(WRITE ${NAME}-bridge.c "#include \"base/shared/bridge.h\"\n\n${declarations}
const bridge_offer kst_bridge_offers[] = {\n${offer_rows}};
const size_t kst_bridge_offer_count = sizeof kst_bridge_offers / sizeof *kst_bridge_offers;
const bridge_need kst_bridge_needs[] = {\n${need_rows}    {NULL, NULL, NULL},\n};\n")
