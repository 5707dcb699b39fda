#include "tool/project/Instantiators.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace smemlint {

Instantiators::FileIndex::FileIndex(StringRef Text) : Whole(Text) {
  for (const TextDefinition &Each : Whole.definitions()) {
    if (Each.Kind == TextDefinition::Class)
      continue;
    if (Each.IsTemplate && mentions(Each.Head, "__global__"))
      KernelTemplates.push_back(Each.Name.Spelling);
    for (const TextToken &Token : Each.Body)
      if (Token.IsName)
        Users[Token.Spelling].push_back(&Each);
  }
}

const Instantiators::FileIndex &Instantiators::indexOf(StringRef File) {
  return Indices.try_emplace(File, Sources.text(File).value_or(""))
      .first->second;
}

bool Instantiators::instantiates(const SourceUnit &Unit, StringRef Header) {
  if (!is_contained(Unit.Reads, Header))
    return false;
  SetVector<StringRef> Names(from_range, indexOf(Header).KernelTemplates);
  for (size_t I = 0; I < Names.size(); ++I)
    for (StringRef File : Unit.Reads)
      for (const TextDefinition *User : indexOf(File).Users.lookup(Names[I])) {
        if (!User->IsTemplate && User->Kind == TextDefinition::Function)
          return true;
        Names.insert(User->Name.Spelling);
      }
  return false;
}

} // namespace smemlint
