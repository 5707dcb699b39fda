#include "checks/parse/Parse.h"
#include "checks/parse/Dialect.h"
#include "checks/parse/Frontend.h"

namespace smemlint {

llvm::Expected<ParseResult> parse(const ParseRequest &Request) {
  ParseResult Result;
  if (llvm::Error Failure = runFrontend(Request, [&](ParsedFile &File) {
        Result = {lower(File.Context, File.Errors), std::move(File.Problems),
                  std::move(File.Dependencies)};
      }))
    return Failure;
  Result.Unit.Path = Request.Path;
  Result.Unit.ParsedArch = parsedArch(Request);
  Result.Unit.TargetArchs = Request.Archs;
  return Result;
}

} // namespace smemlint
