smemlint_library(protocol
  SOURCES Channel.cpp ChildServer.cpp Message.cpp Positions.cpp
  LINK smemlint_base)

smemlint_library(lsp
  SOURCES BackgroundJob.cpp Presenter.cpp RelatedUnits.cpp Server.cpp
          Snapshot.cpp SocketBroker.cpp StandbyParser.cpp Workspace.cpp
  LINK smemlint_protocol smemlint_pipeline)

smemlint_test(lsp SOURCES ProtocolTest.cpp ServerTest.cpp StandbyParserTest.cpp
  LINK smemlint_lsp_testing)
