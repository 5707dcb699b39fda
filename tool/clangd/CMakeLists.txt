add_executable(smemlint-clangd FlagSupplier.cpp Main.cpp Proxy.cpp)
target_link_libraries(smemlint-clangd PRIVATE smemlint_protocol smemlint_config)
# It runs the smemlint beside it.
add_dependencies(smemlint-clangd smemlint)

smemlint_test(clangd SOURCES ProxyTest.cpp WorkflowTest.cpp LINK smemlint_clang_tools_testing)
