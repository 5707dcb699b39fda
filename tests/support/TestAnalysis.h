// Analyses one source with the built-in declarations, for tests.

#ifndef SMEMLINT_TESTS_SUPPORT_TESTANALYSIS_H
#define SMEMLINT_TESTS_SUPPORT_TESTANALYSIS_H

#include "checks/Checks.h"
#include "engine/analysis/Analysis.h"
#include "tests/support/TestRequest.h"

namespace smemlint {

inline AnalysisResult analyzeSource(llvm::StringRef Source,
                                    const AnalysisOptions &Options = {},
                                    std::vector<uint32_t> Archs = {}) {
  ParseRequest Request = testRequest(Source);
  Request.Archs = std::move(Archs);
  Request.Toolkit.clear();
  ir::Unit Unit = llvm::cantFail(parse(Request)).Unit;
  return analyze({&Unit}, allChecks(), Options);
}

} // namespace smemlint

#endif
