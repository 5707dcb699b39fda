smemlint_library(proposals
  SOURCES AlignmentFixes.cpp BarrierFixes.cpp Bounds.cpp CodeIndex.cpp
          Convergence.cpp Footprint.cpp Formula.cpp LaunchEdits.cpp
          LaunchSite.cpp OptInFixes.cpp Proposals.cpp SizeFixes.cpp
          SourceEditor.cpp Splitting.cpp Syntax.cpp Vocabulary.cpp
  LINK smemlint_ir smemlint_parse)

smemlint_test(bounds SOURCES BoundsTest.cpp LINK smemlint_proposals)
