# Beside the shared library, where Windows looks for it.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(throng_test_support OBJECT change_checker.c fake_os.c doc_examples.c fake_server.c)
target_compile_definitions(throng_test_support PRIVATE DOCS="${PROJECT_SOURCE_DIR}/../../docs/reference")
target_link_libraries(throng_test_support PUBLIC throng_core)

file(GLOB suites CONFIGURE_DEPENDS test_*.c)
add_executable(throng_tests main.c ${suites})
target_link_libraries(throng_tests PRIVATE throng_test_support throng_core)
add_test(NAME simulated COMMAND throng_tests)

# This program links only if the shared library exports every function in the header.
set(header ${PROJECT_SOURCE_DIR}/include/throng.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} header_text)
string(REGEX MATCHALL "\nTHRONG_API [^(]+" functions "${header_text}")
list(TRANSFORM functions REPLACE "^.*[ *]" "(void (*)(void))")
list(JOIN functions ",\n" functions)
file(CONFIGURE OUTPUT exports.c
     CONTENT "#include <throng.h>\nvoid (*functions[])(void) = {${functions}};\nint main(void) { return !functions[0]; }\n")
add_executable(throng_exports ${CMAKE_CURRENT_BINARY_DIR}/exports.c)
target_link_libraries(throng_exports PRIVATE throng)

add_executable(throng_live live.c change_checker.c)
target_link_libraries(throng_live PRIVATE throng_static)

if(THRONG_SANITIZE)
  add_executable(throng_out_of_memory out_of_memory.c)
  target_link_libraries(throng_out_of_memory PRIVATE throng_test_support throng_core)
  target_link_options(throng_out_of_memory PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
  add_test(NAME out_of_memory COMMAND throng_out_of_memory)

  foreach(fuzzer fuzz_session fuzz_world)
    add_executable(${fuzzer} ${fuzzer}.c)
    target_link_libraries(${fuzzer} PRIVATE throng_test_support throng_core)
    target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
