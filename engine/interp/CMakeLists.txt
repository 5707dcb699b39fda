# The interpreter is all templates, so it has no library.
smemlint_test(interp SOURCES InterpreterTest.cpp LINK smemlint_ir_testing)
