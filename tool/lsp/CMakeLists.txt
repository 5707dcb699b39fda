smemlint_library(protocol
  SOURCES Channel.cpp ChildServer.cpp Message.cpp Positions.cpp
  LINK smemlint_base)

smemlint_library(lsp
  SOURCES BackgroundJob.cpp Companions.cpp Presenter.cpp Server.cpp
          Snapshot.cpp Standby.cpp Switchboard.cpp Workspace.cpp
  LINK smemlint_protocol smemlint_pipeline)

if(SMEMLINT_TESTS)
  smemlint_library(lsp_testing SOURCES TestEditor.cpp
    LINK smemlint_protocol smemlint_cli_testing GTest::gmock)
  target_compile_options(smemlint_lsp_testing PRIVATE -O0)
endif()

smemlint_test(lsp SOURCES ProtocolTest.cpp ServerTest.cpp StandbyTest.cpp
  LINK smemlint_lsp_testing)
