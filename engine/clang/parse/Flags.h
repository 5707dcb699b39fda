// Takes apart the flags of a ParseRequest.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_FLAGS_H
#define SMEMLINT_ENGINE_CLANG_PARSE_FLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace smemlint {

/// Each of a ParseRequest's flags, as its name and its value.
inline std::vector<std::pair<llvm::StringRef, llvm::StringRef>>
splitFlags(llvm::ArrayRef<std::string> Words) {
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> Flags;
  for (size_t I = 0; I < Words.size(); ++I) {
    llvm::StringRef Word = Words[I];
    size_t NameLength = Word.starts_with("-std=") ? 5 : 2;
    if (llvm::is_contained({"-isystem", "-iquote", "-include", "-imacros"},
                           Word) &&
        I + 1 < Words.size())
      Flags.emplace_back(Word, Words[++I]);
    else
      Flags.emplace_back(Word.take_front(NameLength), Word.substr(NameLength));
  }
  return Flags;
}

} // namespace smemlint

#endif
