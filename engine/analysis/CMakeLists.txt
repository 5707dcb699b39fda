smemlint_library(analysis
  SOURCES Analysis.cpp LaunchAnalysis.cpp LaunchQueue.cpp Results.cpp
          ShapeAnalysis.cpp
  LINK smemlint_profile smemlint_verdict)
