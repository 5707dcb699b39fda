#include "engine/clang/parse/SourceSurvey.h"
#include "engine/clang/text/Lexing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <set>

using namespace llvm;

namespace smemlint {
namespace {

Expected<std::unique_ptr<MemoryBuffer>> readSource(vfs::FileSystem &Files,
                                                   StringRef Path) {
  ErrorOr<vfs::Status> Status = Files.status(Path);
  if (Status && !Status->isRegularFile())
    return createStringError("not a regular file");
  if (Status && Status->getSize() > MaxSourceBytes)
    return createStringError("larger than the limit of " +
                             Twine(MaxSourceBytes >> 20) + " MiB");
  auto Buffer = Files.getBufferForFile(Path);
  if (!Buffer)
    return createStringError("cannot be read: " + Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  if (hasUTF16ByteOrderMark({Text.data(), Text.size()}))
    return createStringError("encoded as UTF-16; save it as UTF-8");
  // Compilers put up with a stray NUL byte, and binary formats have many early.
  if (Text.take_front(256).count('\0') > 1)
    return createStringError("binary data, or UTF-16 with no byte order mark");
  return std::move(*Buffer);
}

class Surveyor {
public:
  Surveyor(vfs::FileSystem &Files, ArrayRef<std::string> Folders)
      : Files(Files), Folders(Folders) {}

  Expected<SourceSurvey> run(StringRef Path) {
    auto Main = readSource(Files, Path);
    if (!Main)
      return Main.takeError();
    scan(Path, (*Main)->getBuffer());
    while (!Pending.empty()) {
      std::string Header = Pending.pop_back_val();
      // Clang reports a bad header, if it turns out to be included.
      if (auto Text = expectedToOptional(readSource(Files, Header)))
        scan(Header, (*Text)->getBuffer());
    }
    return std::move(Result);
  }

private:
  void scan(StringRef Path, StringRef Text) {
    if ((Text.contains("<<<") || Text.contains("threadIdx")) &&
        !Text.contains("__CUDACC__"))
      Result.NeedsCuda = true;
    for (const Directive &Each : directivesOf(Text)) {
      if (Each.Keyword == "define")
        Result.DefinedMacros.insert(Each.Operand);
      else if (!Each.headerName().empty())
        include(sys::path::parent_path(Path), Each);
    }
  }

  void include(StringRef Beside, const Directive &Include) {
    StringRef Name = Include.headerName();
    auto IsIn = [&](StringRef Folder) { return enqueue(Folder + "/" + Name); };
    if ((Include.isAngled() || !IsIn(Beside)) && none_of(Folders, IsIn))
      Result.LibraryHeaders.insert(Name);
  }

  bool enqueue(const Twine &Path) {
    ErrorOr<vfs::Status> Status = Files.status(Path);
    if (!Status || Status->isDirectory())
      return false;
    if (Seen.insert(Status->getUniqueID()).second)
      Pending.push_back(Path.str());
    return true;
  }

  vfs::FileSystem &Files;
  ArrayRef<std::string> Folders;
  SmallVector<std::string> Pending;
  std::set<sys::fs::UniqueID> Seen;
  SourceSurvey Result;
};

} // namespace

Expected<SourceSurvey> surveySource(vfs::FileSystem &Files, StringRef Path,
                                    ArrayRef<std::string> Folders) {
  return Surveyor(Files, Folders).run(Path);
}

} // namespace smemlint
