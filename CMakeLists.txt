cmake_minimum_required(VERSION 3.20)
project(water_wall_ros)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB interfaces RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES geometry_msgs std_msgs)

# rosidl has already made this Python package for the messages, so ament_python_install_package would clash.
ament_get_python_install_dir(python_dir)
install(DIRECTORY ${PROJECT_NAME} DESTINATION "${python_dir}" PATTERN __pycache__ EXCLUDE)
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

# Installs a script that calls one function, where `ros2 run` and `ros2 launch` look for it.
function(install_executable name module function arguments)
  configure_file(cmake/executable.py.in "executables/${name}" @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/executables/${name}" DESTINATION lib/${PROJECT_NAME})
endfunction()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_NAME}/app/graph/roles.py)
file(STRINGS ${PROJECT_NAME}/app/graph/roles.py rows REGEX "^ +name=\"[a-z_]+\",$")
foreach(row ${rows})
  string(REGEX REPLACE ".*\"(.*)\".*" "\\1" node "${row}")
  install_executable(${node} nodes.__main__ start "\"${node}\"")
endforeach()
install_executable(water-wall cli.main main "")
install(PROGRAMS "${PROJECT_BINARY_DIR}/executables/water-wall" DESTINATION bin)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
