# The front door, on the boards of ../bus.
foreach(name test_cable_meeting test_cable_waiting test_cable_requests test_cable_restarts
    test_cable_rivals test_cable_storms)
  board_test(${name})
endforeach()
huddle_test(test_cable_setup boards_host)

arduino_sketch(Echo avr/Echo LIBRARIES ${libraries} DEPENDS ${library_files})
add_library(presses STATIC presses.c)
target_include_directories(presses PUBLIC .. ../bus ../emulator)
target_compile_definitions(presses PRIVATE BUILD_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(presses PUBLIC fast_rig PkgConfig::cmocka)
add_dependencies(presses Echo)
huddle_test(test_presses presses)
add_executable(bench_presses bench_presses.c)
target_link_libraries(bench_presses PRIVATE presses)
