#include "checks/parse/Parse.h"
#include "checks/parse/Dialect.h"
#include "checks/parse/Frontend.h"
#include "llvm/ADT/STLExtras.h"

namespace smemlint {

template <typename T>
static void addNew(std::vector<T> &To, std::vector<T> More) {
  llvm::erase_if(More,
                 [&](const T &Item) { return llvm::is_contained(To, Item); });
  llvm::move(More, std::back_inserter(To));
}

llvm::Expected<ParseResult> parse(const ParseRequest &Request) {
  ParseResult Result;
  if (llvm::Error Failure = runFrontend(Request, [&](ParsedFile &File) {
        lower(File.Context, File.Errors, File.Which, Result.Unit);
        addNew(Result.Problems, std::move(File.Problems));
        addNew(Result.Dependencies, std::move(File.Dependencies));
      }))
    return Failure;
  Result.Unit.Path = Request.Path;
  Result.Unit.ParsedArch = parsedArch(Request);
  Result.Unit.TargetArchs = Request.Archs;
  return Result;
}

} // namespace smemlint
