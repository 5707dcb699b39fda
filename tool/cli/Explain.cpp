#include "checks/Checks.h"
#include "tool/base/Failure.h"
#include "tool/cli/Commands.h"
#include "tool/output/CheckPages.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace smemlint {

static void listChecks() {
  size_t Width = 0;
  for (const Check *One : allChecks())
    Width = std::max(Width, One->Name.size());
  for (const Check *One : allChecks())
    outs() << left_justify(One->Name, Width) << "  " << One->Summary << '\n';
}

Expected<ExitCode> runExplain(Arguments Words) {
  if (Words.size() > 1)
    return failure("'explain' takes one check's name, or none to list them");
  if (Words.empty() || is_contained({"--help", "-h"}, Words.front())) {
    listChecks();
    return ExitCode::Clean;
  }
  Expected<const Check *> One = parseCheck(Words.front());
  if (!One)
    return One.takeError();
  outs() << checkPage(*One);
  return ExitCode::Clean;
}

} // namespace smemlint
