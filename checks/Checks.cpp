#include "checks/Checks.h"

namespace smemlint {

#define CHECK(Name) std::unique_ptr<Check> make##Name();
#include "checks/Checks.def"

CheckList allChecks() {
  // They are never freed, since threads may still be using them at exit.
  static const Check *const All[] = {
#define CHECK(Name) make##Name().release(),
#include "checks/Checks.def"
  };
  return All;
}

const Check *findCheck(llvm::StringRef Name) {
  for (const Check *One : allChecks())
    if (One->Name == Name)
      return One;
  return nullptr;
}

} // namespace smemlint
