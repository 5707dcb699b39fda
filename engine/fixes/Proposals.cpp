#include "engine/fixes/Proposals.h"
#include "engine/clang/parse/Frontend.h"
#include "engine/fixes/Proposers.h"
#include "engine/ir/Serialize.h"

namespace smemlint {

using namespace repair;

void FixBuilder::offer(const llvm::Twine &Title, Edits Change) {
  if (!Change.IsPossible || Change.List.empty())
    return;
  llvm::stable_sort(Change.List, [](const Edit &A, const Edit &B) {
    return A.Where < B.Where;
  });
  // Editors do not agree on the order of two insertions at one place.
  std::vector<Edit> Joined;
  for (Edit &Each : Change.List) {
    SourceSpan *Last = Joined.empty() ? nullptr : &Joined.back().Where;
    if (!Last ||
        std::tie(Last->File, Last->EndLine, Last->EndColumn) !=
            std::tie(Each.Where.File, Each.Where.Line, Each.Where.Column)) {
      Joined.push_back(std::move(Each));
      continue;
    }
    Last->EndLine = Each.Where.EndLine;
    Last->EndColumn = Each.Where.EndColumn;
    Joined.back().Text += Each.Text;
  }
  if (llvm::none_of(Candidates, [&](const Fix &Earlier) {
        return ir::serialize(Earlier.Edits) == ir::serialize(Joined);
      }))
    Candidates.push_back({Title.str(), std::move(Joined)});
}

using Proposer = void (*)(FixBuilder &);

static Proposer proposerFor(FixKind Cure) {
  switch (Cure) {
  case FixKind::BlockBarrier:
  case FixKind::WarpBarrier:
    return proposeBarriers;
  case FixKind::GiveSize:
    return proposeSize;
  case FixKind::Align:
    return proposeAlignment;
  case FixKind::ScaleSize:
    return proposeScaling;
  case FixKind::OptIn:
    return proposeOptIn;
  case FixKind::None:
    return nullptr;
  }
  llvm_unreachable("every kind of fix has a proposer");
}

std::vector<Fix> proposeFixes(const ParseRequest &Request,
                              const Finding &Found) {
  std::vector<Fix> Candidates;
  if (Proposer Propose = proposerFor(Found.Cure))
    llvm::consumeError(runFrontend(Request, [&](ParsedFile &File) {
      if (File.Which == Pass::Host)
        return;
      CodeIndex Code(File.Context);
      SourceEditor Editor(Code);
      FixBuilder Fixes = {Found, Code, Editor};
      Propose(Fixes);
      Candidates = std::move(Fixes.Candidates);
    }));
  return Candidates;
}

} // namespace smemlint
