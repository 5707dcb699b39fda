#include "engine/assumptions/Assumptions.h"
#include "llvm/ADT/STLExtras.h"

namespace smemlint {
namespace {

struct KindInfo {
  Gap When;
  Aspect Affects;
  llvm::StringLiteral Text;
};

using enum Aspect;
constexpr KindInfo KindInfos[] = {
#define ASSUMPTION(Name, When, Affects, Text) {Gap::When, Affects, Text},
#include "engine/assumptions/Assumptions.def"
};
static_assert(std::size(KindInfos) <= 64, "Assumptions::Kinds has 64 bits");

} // namespace

Gap Assumption::gap() const { return KindInfos[What].When; }

bool Assumption::affects(Aspect Any) const {
  return (KindInfos[What].Affects & Any) != Aspect::Nothing;
}

std::string Assumption::text() const {
  auto [Before, After] = KindInfos[What].Text.split("{0}");
  return Before.str() + Detail + After.str();
}

void Assumptions::add(Assumption::Kind What, Place Where,
                      llvm::StringRef Detail) {
  // A loop makes the same assumption on each trip, so the latest comes first.
  if (has(What) && llvm::any_of(llvm::reverse(Made), [&](const Assumption &A) {
        return A.Where == Where && A.What == What && A.Detail == Detail;
      }))
    return;
  SMEMLINT_ASSERT(Detail.empty() || KindInfos[What].Text.contains("{0}"));
  Made.push_back({What, Where, Detail.str()});
  Kinds |= uint64_t(1) << What;
}

void Assumptions::append(const Assumptions &More) {
  for (const Assumption &One : More)
    add(One);
}

bool Assumptions::affects(Aspect Any) const {
  return llvm::any_of(Made,
                      [&](const Assumption &One) { return One.affects(Any); });
}

} // namespace smemlint
