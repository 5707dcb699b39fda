#include "engine/clang/parse/ProjectText.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace smemlint {

ProjectText::ProjectText(const std::map<std::string, StringRef> &Texts) {
  for (const auto &[Path, Text] : Texts) {
    const auto &[File, Index] = *Indices.try_emplace(Path, Text).first;
    for (const TextDefinition &Each : Index.definitions()) {
      if (Each.Kind == TextDefinition::Function) {
        for (const TextToken &Token : Each.Head)
          Heads.try_emplace({File, Token.Line}, Definitions.size());
        Heads[{File, Each.Name.Line}] = Definitions.size();
      }
      Definitions.push_back({Each, &File});
    }
  }
  markKernels();
  findSharedNames();
}

void ProjectText::markKernels() {
  // #define KERNEL extern "C" __global__ void
  DenseSet<StringRef> Marks = {"__global__"};
  for (const Definition &Each : Definitions)
    if (Each.Kind == TextDefinition::Macro &&
        mentions(Each.Body, "__global__") && !mentions(Each.Body, "{"))
      Marks.insert(Each.Name.Spelling);
  for (Definition &Each : Definitions)
    Each.IsKernel = Each.Kind == TextDefinition::Function &&
                    any_of(Each.Head, [&](const TextToken &Token) {
                      return Marks.contains(Token.Spelling);
                    });
}

void ProjectText::findSharedNames() {
  OtherSharedNames.insert("__shared__");
  for (bool HasGrown = true; std::exchange(HasGrown, false);)
    for (const Definition &Each : Definitions) {
      DenseSet<StringRef> &Names = Each.Kind == TextDefinition::Function
                                       ? SharedFunctions
                                       : OtherSharedNames;
      if (!Each.IsKernel && !Names.contains(Each.Name.Spelling) &&
          usesShared(Each)) {
        Names.insert(Each.Name.Spelling);
        HasGrown = true;
      }
    }
}

const ProjectText::Definition *ProjectText::functionAt(StringRef File,
                                                       unsigned Line) const {
  auto Found = Heads.find({File, Line});
  return Found == Heads.end() ? nullptr : &Definitions[Found->second];
}

bool ProjectText::leadsToShared(ArrayRef<TextToken> Body,
                                size_t Position) const {
  const TextToken &Token = Body[Position];
  if (!Token.IsName)
    return false;
  StringRef Next =
      Position + 1 < Body.size() ? Body[Position + 1].Spelling : "";
  return OtherSharedNames.contains(Token.Spelling) ||
         ((Next == "(" || Next == "<") &&
          SharedFunctions.contains(Token.Spelling));
}

bool ProjectText::usesShared(const Definition &Function) const {
  return any_of(seq(Function.Body.size()), [&](size_t Position) {
    return leadsToShared(Function.Body, Position);
  });
}

std::vector<ProjectText::Use> ProjectText::usesOf(StringRef Name) const {
  std::vector<Use> Uses;
  for (const Definition &Each : Definitions)
    if (Each.Kind != TextDefinition::Class)
      for (const TextToken &Token : Each.Body)
        if (Token.Spelling == Name)
          Uses.push_back({&Each, &Token});
  return Uses;
}

} // namespace smemlint
