// Takes apart the flags of a ParseRequest.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_FLAGS_H
#define SMEMLINT_ENGINE_CLANG_PARSE_FLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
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

/// Whether defining \p Name changes what the toolkit's or the standard
/// library's headers declare.
inline bool configuresLibrary(llvm::StringRef Name) {
  static constexpr llvm::StringLiteral Prefixes[] = {
      "_GLIBCXX_",   "_CG_",         "_CCCL_",      "CCCL_",
      "LIBCUDACXX_", "_LIBCUDACXX_", "CUB_",        "THRUST_",
      "__CUDA_NO_",  "CUDA_NO_",     "CUDA_FORCE_", "__CUDACC_RDC__"};
  return llvm::any_of(Prefixes, [&](llvm::StringRef Prefix) {
    return Name.starts_with(Prefix);
  });
}

} // namespace smemlint

#endif
