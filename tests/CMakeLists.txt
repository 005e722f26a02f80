add_library(failing_disk MODULE faults/failing_disk.cpp)
target_compile_options(failing_disk PRIVATE -fno-sanitize=all)
target_link_options(failing_disk PRIVATE -fno-sanitize=all)

add_custom_target(tests DEPENDS doorbuster failing_disk)
