smemlint_test(labelled SOURCES LabelledCasesTest.cpp Labels.cpp LabelsTest.cpp
  LINK smemlint_analysis smemlint_checks smemlint_parse smemlint_parse_testing)
