# Included by setup.py when it builds against the ROS wheels. Their *__rosidl_generator_py targets name an
# include folder that does not exist, which CMake refuses.
function(clear_missing_include_folders)
  get_directory_property(targets IMPORTED_TARGETS)
  list(FILTER targets INCLUDE REGEX "__rosidl_generator_py$")
  foreach(target IN LISTS targets)
    set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
  endforeach()
endfunction()

cmake_language(DEFER CALL clear_missing_include_folders)
