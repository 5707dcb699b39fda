#include "tool/base/Failure.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint {

constexpr size_t MostWordsListed = 12;

Error unknownWord(StringRef Kind, StringRef Word, ArrayRef<StringRef> Known) {
  StringRef Closest;
  size_t Least = Word.size() / 3 + 2;
  for (StringRef Candidate : Known) {
    // People leave out a common prefix: "race" for "cuda-smem-race".
    size_t Distance = Word.size() > 3 && Candidate.ends_with(Word)
                          ? 1
                          : Word.edit_distance_insensitive(Candidate);
    if (Distance < Least) {
      Least = Distance;
      Closest = Candidate;
    }
  }
  std::string Message = ("unknown " + Kind + " '" + Word + "'").str();
  if (!Closest.empty())
    return failure(Message + "; did you mean '" + Closest + "'?");
  if (Known.size() <= MostWordsListed)
    return failure(Message + "; expected one of " + join(Known, ", "));
  return failure(Message);
}

} // namespace smemlint
