// A snapshot in the protocol's terms: diagnostics, quick fixes and hovers.

#ifndef SMEMLINT_TOOL_LSP_PRESENTER_H
#define SMEMLINT_TOOL_LSP_PRESENTER_H

#include "tool/lsp/Positions.h"
#include "tool/lsp/Snapshot.h"

namespace smemlint::lsp {

/// What the editor said that it understands.
struct ClientTraits {
  Encoding Units = Encoding::Utf16;
  bool ReadsMarkdown = false, WatchesFiles = false;
};

/// The files that the editor has open, by path.
struct OpenFiles {
  SourceFiles::Overlay Texts;
  /// As the editor spells them, which may be through a link.
  std::map<std::string, std::string> Uris;
};

/// The snapshot must be of the open files as they are now.
class Presenter {
public:
  Presenter(const std::string &File, const Snapshot &Seen,
            const OpenFiles &Open, const ClientTraits &Client)
      : File(File), Seen(Seen), Open(Open), Client(Client),
        Sources(Open.Texts) {}

  /// The findings, and what was not analysed.
  json::Array diagnostics();
  bool hasFindingOn(const Range &Lines);
  json::Array quickFixes(const Range &Lines);
  /// False if a file that a repair edits has changed on disk.
  bool areRepairsCurrent();
  /// Null if there is no launch or kernel at \p Place.
  json::Value hover(Position Place);

private:
  Position positionOf(const std::string &Path, unsigned Line, unsigned Column);
  Range rangeOf(const SourceSpan &Where);
  std::string uriOf(const std::string &Path) const;
  bool isOn(const Finding &Found, const Range &Lines);
  json::Object diagnostic(const SourceSpan &Where, int Level,
                          const llvm::Twine &Text, llvm::ArrayRef<Note> Notes);
  json::Object diagnostic(const Finding &Found);
  void addGaps(json::Array &All);

  const std::string &File;
  const Snapshot &Seen;
  const OpenFiles &Open;
  const ClientTraits &Client;
  SourceFiles Sources;
};

} // namespace smemlint::lsp

#endif
