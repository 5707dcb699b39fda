smemlint_library(proposals
  SOURCES BarrierFixes.cpp CodeIndex.cpp Convergence.cpp LaunchSite.cpp
          OptInFixes.cpp Proposals.cpp SizeFixes.cpp SourceEditor.cpp
          Splitting.cpp
  LINK smemlint_parse)
