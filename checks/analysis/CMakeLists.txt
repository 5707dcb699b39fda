smemlint_library(analysis
  SOURCES Analysis.cpp LaunchAnalysis.cpp Results.cpp Verdicts.cpp
  LINK smemlint_rules)
