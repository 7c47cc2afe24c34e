# Included by setup.py when it builds against the ROS wheels. A colcon build has none of this.

# The wheels hold only rclpy, which never loads a message's C++ form. That is over half of the build.
find_package(rosidl_default_generators REQUIRED)
list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX "^[a-z_]+_cpp:")

function(adjust_targets)
  # Each generated file is small, and spends its time on the same headers. The type descriptions of
  # `rosidl_generator_c` cannot be compiled as one, since their static names clash.
  foreach(part generator_py typesupport_c typesupport_fastrtps_c typesupport_introspection_c)
    set_target_properties(${PROJECT_NAME}__rosidl_${part} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endforeach()

  # CMake refuses the include folders that these targets pass on. The wheels' own name one that does not exist,
  # and ours names numpy's, which lies inside the source when `./run` builds.
  get_directory_property(targets IMPORTED_TARGETS)
  list(FILTER targets INCLUDE REGEX "__rosidl_generator_py$")
  foreach(target IN LISTS targets ITEMS ${PROJECT_NAME}__rosidl_generator_py)
    set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
  endforeach()
endfunction()

cmake_language(DEFER CALL adjust_targets)
