smemlint_library(check SOURCES Evidence.cpp
  LINK smemlint_device smemlint_search)
