#include "engine/clang/parse/Parse.h"
#include "engine/clang/parse/Dialect.h"
#include "engine/clang/parse/Frontend.h"
#include "engine/ir/Verify.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace smemlint {

template <typename T>
static void addNew(std::vector<T> &To, std::vector<T> More) {
  llvm::erase_if(More,
                 [&](const T &Item) { return llvm::is_contained(To, Item); });
  llvm::move(More, std::back_inserter(To));
}

static void addDropped(const DroppedKernel &Kernel, ir::Unit &Unit) {
  auto Intern = [&](std::string Text) -> ir::StringId {
    Unit.Strings.push_back(std::move(Text));
    return Unit.Strings.size() - 1;
  };
  const SourceSpan &At = Kernel.Where;
  Unit.SkippedKernels.push_back(
      {Intern(Kernel.Name), ir::LocId(Unit.Locations.size()),
       Intern("a syntax error in or before it hides it"), false,
       Kernel.MentionsShared});
  Unit.Locations.push_back(
      {Intern(At.File), At.Line, At.Column, At.EndLine, At.EndColumn});
}

llvm::Expected<ParseResult> parse(const ParseRequest &Request,
                                  const Pause *Stop) {
  ParseResult Result;
  bool HasDropped = false;
  auto Lower = [&](ParsedFile &File) {
    lower(File.Context, File.Errors, File.Which, Result.Unit);
    for (const DroppedKernel &Kernel : File.Dropped)
      addDropped(Kernel, Result.Unit);
    HasDropped |= !File.Dropped.empty();
    addNew(Result.Problems, std::move(File.Problems));
    addNew(Result.Dependencies, std::move(File.Dependencies));
  };
  if (llvm::Error Failure = runFrontend(Request, Lower, Stop))
    return Failure;
  if (HasDropped && Result.Unit.Functions.empty()) {
    const ParseProblem &First = Result.Problems.front();
    return llvm::createStringError("none of its code can be parsed: " +
                                   llvm::sys::path::filename(First.Where.File) +
                                   ":" + llvm::Twine(First.Where.Line) + ": " +
                                   First.Message);
  }
  if (llvm::Error Failure = ir::verify(Result.Unit))
    return llvm::createStringError(
        "internal error: it was lowered to invalid IR: " +
        toString(std::move(Failure)));
  Result.Unit.Path = Request.Path;
  Result.Unit.ParsedArch = parsedArch(Request);
  Result.Unit.TargetArchs = Request.Archs;
  return Result;
}

} // namespace smemlint
