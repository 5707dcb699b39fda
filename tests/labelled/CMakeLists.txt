smemlint_test(labelled SOURCES LabelledCasesTest.cpp
  LINK smemlint_analysis smemlint_parse smemlint_parse_testing)
