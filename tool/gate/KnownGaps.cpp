#include "tool/gate/KnownGaps.h"
#include "tool/base/Failure.h"
#include "tool/base/Json.h"
#include "tool/base/Paths.h"
#include "tool/gate/GapCauses.h"

using namespace llvm;

namespace smemlint {

static std::string nameOf(StringRef File, StringRef Root) {
  return validUtf8(relativePath(Root, File));
}

json::Object KnownGaps::record(const Report &Whole, StringRef Root) {
  json::Array Kernels, Files;
  for (const KernelCoverage &Kernel : Whole.Kernels)
    if (Kernel.Extent != Coverage::Full)
      Kernels.push_back(json::Object{
          {"file", nameOf(Kernel.Where.File, Root)},
          {"name", validUtf8(Kernel.Name)},
          {"coverage", Kernel.Extent == Coverage::None ? "none" : "partial"}});
  for (const FileReport &File : Whole.Files) {
    json::Array Errors;
    for (const ParseProblem *Problem : rootProblems(File))
      Errors.push_back(validUtf8(Problem->Message));
    if (!Errors.empty())
      Files.push_back(json::Object{{"file", nameOf(File.Path, Root)},
                                   {"errors", std::move(Errors)}});
  }
  return json::Object{{"kernels", std::move(Kernels)},
                      {"files", std::move(Files)}};
}

Expected<KnownGaps> KnownGaps::parse(const json::Object &Top, StringRef Root) {
  const json::Array *Kernels = Top.getArray("kernels"),
                    *Files = Top.getArray("files");
  if (!Kernels || !Files)
    return failure("it lacks the list 'kernels' or 'files'; write it again "
                   "with --write-baseline");
  KnownGaps Known;
  Known.Root = Root;
  for (auto [Position, Value] : enumerate(*Kernels)) {
    std::string Entry = "kernel " + std::to_string(Position + 1);
    json::Path::Root Place;
    json::ObjectMapper Fields(Value, Place);
    std::string File, Name, Extent;
    if (!Fields || !Fields.map("file", File) || !Fields.map("name", Name) ||
        !Fields.map("coverage", Extent))
      return failureAt(Entry, Place.getError());
    if (Extent != "none" && Extent != "partial")
      return failure(Entry + ": its coverage must be 'partial' or 'none'");
    Known.Extents.insert(
        {{File, Name}, Extent == "none" ? Coverage::None : Coverage::Partial});
  }
  for (auto [Position, Value] : enumerate(*Files)) {
    json::Path::Root Place;
    json::ObjectMapper Fields(Value, Place);
    std::string File;
    std::vector<std::string> Errors;
    if (!Fields || !Fields.map("file", File) || !Fields.map("errors", Errors))
      return failureAt("file " + std::to_string(Position + 1),
                       Place.getError());
    Known.FilesWithErrors.insert(File);
    Known.Errors.insert_range(Errors);
  }
  return Known;
}

void KnownGaps::dropKnown(std::vector<const KernelCoverage *> &Gaps) const {
  auto Left = Extents;
  auto Take = [&](const KernelCoverage &Kernel, Coverage Was) {
    auto [Entry, End] = Left.equal_range(
        {nameOf(Kernel.Where.File, Root), validUtf8(Kernel.Name)});
    while (Entry != End && Entry->second != Was)
      ++Entry;
    if (Entry == End)
      return false;
    Left.erase(Entry);
    return true;
  };
  std::erase_if(Gaps, [&](const KernelCoverage *Kernel) {
    return Take(*Kernel, Kernel->Extent);
  });
  std::erase_if(Gaps, [&](const KernelCoverage *Kernel) {
    return Take(*Kernel, Coverage::None);
  });
}

bool KnownGaps::knowsErrorsOf(const FileReport &File) const {
  return FilesWithErrors.contains(nameOf(File.Path, Root)) ||
         all_of(rootProblems(File), [&](const ParseProblem *Problem) {
           return Errors.contains(validUtf8(Problem->Message));
         });
}

} // namespace smemlint
