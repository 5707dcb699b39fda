smemlint_library(config
  SOURCES CompilerFlags.cpp ConfigFile.cpp Configuration.cpp Settings.cpp
  LINK smemlint_base smemlint_checks)

smemlint_test(config SOURCES CompilerFlagsTest.cpp ConfigurationTest.cpp LINK smemlint_config)
