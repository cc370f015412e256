# mlcomply::mlcomply has the C and the C++ interface. mlcomply::cuda, linked in its place, adds device values.
get_filename_component(_mlcomply_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

function(_mlcomply_import target library)
  if(TARGET ${target} OR NOT EXISTS "${_mlcomply_prefix}/lib/${library}")
    return()
  endif()
  add_library(${target} SHARED IMPORTED)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${_mlcomply_prefix}/lib/${library}"
    IMPORTED_SONAME "${library}"
    INTERFACE_INCLUDE_DIRECTORIES "${_mlcomply_prefix}/include;${_mlcomply_prefix}/include/mlcomply")
  if(CMAKE_CXX_COMPILER_LOADED)
    set_target_properties(${target} PROPERTIES INTERFACE_COMPILE_FEATURES cxx_std_20)
  endif()
endfunction()

_mlcomply_import(mlcomply::mlcomply libmlcomply.so.1)
_mlcomply_import(mlcomply::cuda libmlcomply_cuda.so.1)
