smemlint_library(config
  SOURCES CompilerFlags.cpp ConfigFile.cpp Configuration.cpp Settings.cpp
  LINK smemlint_base smemlint_finding)
