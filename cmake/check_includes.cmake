# cmake -DFOLDER=src/NAME -DALLOWED=a|b -P check_includes.cmake
file(GLOB_RECURSE sources ${FOLDER}/*.cpp ${FOLDER}/*.h)
foreach(source ${sources})
  file(STRINGS ${source} includes REGEX "^#include \".*/")
  list(FILTER includes EXCLUDE REGEX "^#include \"(${ALLOWED})/")
  if(includes)
    message(SEND_ERROR "${source} may include only from ${ALLOWED}, and has: ${includes}")
  endif()
endforeach()
