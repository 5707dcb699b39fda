smemlint_library(report
  SOURCES Html.cpp HtmlFinding.cpp HtmlMap.cpp HtmlStyle.cpp Tables.cpp Text.cpp
  LINK smemlint_output)

smemlint_test(report SOURCES ReportTest.cpp LINK smemlint_cli_testing)
