#include "engine/finding/CheckInfo.h"
#include "tool/base/Failure.h"
#include "tool/cli/Commands.h"
#include "tool/output/CheckPages.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace smemlint {

static void listChecks() {
  size_t Width = 0;
  for (Check Id : AllChecks)
    Width = std::max(Width, checkName(Id).size());
  for (Check Id : AllChecks)
    outs() << left_justify(checkName(Id), Width) << "  " << checkSummary(Id)
           << '\n';
}

Expected<ExitCode> runExplain(Arguments Words) {
  if (Words.size() > 1)
    return failure("'explain' takes one check's name, or none to list them");
  if (Words.empty() || is_contained({"--help", "-h"}, Words.front())) {
    listChecks();
    return ExitCode::Clean;
  }
  Expected<Check> Id = parseCheck(Words.front());
  if (!Id)
    return Id.takeError();
  outs() << checkPage(*Id);
  return ExitCode::Clean;
}

} // namespace smemlint
