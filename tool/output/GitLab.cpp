// GitLab's Code Quality report.

#include "tool/base/Digest.h"
#include "tool/base/Json.h"
#include "tool/base/Paths.h"
#include "tool/gate/Fingerprint.h"
#include "tool/output/Formats.h"

using namespace llvm;

namespace smemlint {

void renderGitLab(const Report &Whole, const RenderContext &Context,
                  raw_ostream &Out) {
  json::Array Issues;
  auto Add = [&](StringRef Name, StringRef Level, const SourceSpan &Where,
                 const std::string &Message, const std::string &Identity) {
    json::Object Place{
        {"path", validUtf8(relativePath(Context.Root, Where.File))},
        {"lines", json::Object{{"begin", std::max(Where.Line, 1U)}}}};
    Issues.push_back(json::Object{{"check_name", Name},
                                  {"description", validUtf8(Message)},
                                  {"fingerprint", digest(Identity)},
                                  {"severity", Level},
                                  {"location", std::move(Place)}});
  };

  constexpr StringLiteral Levels[] = {"info", "major", "critical"};
  for (auto [Found, Print] :
       zip(Whole.Findings,
           uniqueFingerprints(Whole.Findings, Context.Root, Context.Sources)))
    Add(Found.CheckName, Levels[static_cast<size_t>(Found.Level)], Found.Where,
        messageWithNotes(Found, Context.Root), Print);
  for (const FileReport &File : Whole.Files)
    if (!File.Failure.empty())
      Add("smemlint-not-analysed", "blocker", {File.Path},
          "not analysed: " + File.Failure,
          relativePath(Context.Root, File.Path));
  for (const Note &Each : Whole.Errors)
    Add("smemlint-not-analysed", "blocker", Each.Where, Each.Message,
        describePlace(Each.Where, Context.Root) + Each.Message);
  Out << printJson(std::move(Issues));
}

} // namespace smemlint
