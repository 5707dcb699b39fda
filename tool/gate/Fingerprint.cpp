#include "tool/gate/Fingerprint.h"
#include "tool/base/Digest.h"
#include "tool/base/Paths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint {

std::string fingerprint(const Finding &Found, StringRef Root,
                        SourceFiles &Sources) {
  StringRef Line = Sources.line(Found.Where.File, Found.Where.Line);
  std::string Code = Line.split("//").first.str();
  erase_if(Code, isSpace);
  // Which instantiation serves as the witness may change with any launch.
  StringRef Kernel = StringRef(Found.Evidence.Kernel).split('<').first;
  return digest(join_items('\n', Found.CheckName,
                           relativePath(Root, Found.Where.File), Kernel, Code));
}

std::vector<std::string> uniqueFingerprints(ArrayRef<Finding> Findings,
                                            StringRef Root,
                                            SourceFiles &Sources) {
  StringMap<unsigned> Seen;
  std::vector<std::string> Prints;
  for (const Finding &Found : Findings) {
    std::string Print = fingerprint(Found, Root, Sources);
    Prints.push_back(Print + ":" + utostr(++Seen[Print]));
  }
  return Prints;
}

} // namespace smemlint
