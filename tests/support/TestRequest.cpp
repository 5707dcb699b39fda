#include "tests/support/TestRequest.h"
#include "engine/clang/parse/Toolkit.h"

namespace smemlint {

ParseRequest testRequest(llvm::StringRef Source, llvm::StringRef Name) {
  ParseRequest Request;
  Request.WorkingDirectory = "/test";
  Request.Path = ("/test/" + Name).str();
  Request.Overlay[Request.Path] = Source;
  Request.Toolkit = findToolkit();
  Request.PrecompiledDirectory = SMEMLINT_TEST_PRECOMPILED;
  return Request;
}

} // namespace smemlint
