#include "engine/clang/parse/Guesses.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace smemlint {

static bool suggestsCxx20(const Diagnostic &Info, StringRef Message) {
  switch (Info.getID()) {
  case diag::err_auto_not_allowed:
  case diag::err_lambda_in_invalid_context:
  case diag::err_lambda_unevaluated_operand:
  case diag::err_template_nontype_parm_bad_structural_type:
    return true;
  default:
    break;
  }
  if (Message.contains_insensitive("c++20") || Message.contains(" in 'std::") ||
      Message.contains(" in namespace 'std") ||
      Message.contains(" in namespace 'cuda::std"))
    return true;
  if (Info.getLocation().isInvalid())
    return false;
  const SourceManager &Sources = Info.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedSpellingLoc(Info.getLocation());
  StringRef Text = Sources.getBufferData(File);
  static const llvm::Regex NewWords(
      "<=>|explicit *[(]|(^|[^[:alnum:]_])(concept|requires|consteval|"
      "constinit|char8_t|co_await|co_return|co_yield)($|[^[:alnum:]_])");
  return NewWords.match(
      Text.slice(Text.rfind('\n', Offset) + 1, Text.find('\n', Offset))
          .split("//")
          .first);
}

bool suggestsNewerArch(StringRef Message) {
  static const llvm::Regex Lookup(
      " in namespace '(cuda::device|cuda::ptx|cooperative_groups')|"
      "^use of undeclared identifier '__.*[Cc]luster|"
      "^no matching function for call to 'atomic(Add|CAS|Exch)");
  return Lookup.match(Message);
}

std::optional<Guess> guessFor(const Diagnostic &Info, StringRef Message) {
  if (suggestsNewerArch(Message))
    return Guess::NewerArch;
  if (suggestsCxx20(Info, Message))
    return Guess::Cxx20;
  return std::nullopt;
}

bool mayGuess(const ParseRequest &Request, Guess Which) {
  if (Which == Guess::NewerArch)
    return Request.Archs.empty() && Request.VirtualArchs.empty() &&
           !Request.OnlyFor && !Request.Toolkit.empty();
  return llvm::none_of(
      Request.Flags, [](StringRef Flag) { return Flag.starts_with("-std="); });
}

std::string applyGuess(Guess Which, ParseRequest &To) {
  if (Which == Guess::Cxx20)
    return To.Flags.emplace_back("-std=c++20");
  return "-arch=" + To.VirtualArchs.emplace_back(VirtualArch{90, 'a'}).name();
}

} // namespace smemlint
