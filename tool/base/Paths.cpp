#include "tool/base/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace smemlint {

std::string workingDirectory() {
  SmallString<256> Real;
  return fs::real_path(".", Real) ? "/" : Real.str().str();
}

std::string joinPath(StringRef Folder, StringRef Path) {
  SmallString<256> Joined(path::is_absolute(Path) ? "" : Folder);
  path::append(Joined, Path);
  path::remove_dots(Joined, /*remove_dot_dot=*/true);
  return Joined.str().str();
}

std::string resolvePath(StringRef Folder, StringRef Path) {
  SmallString<256> Joined(path::is_absolute(Path) ? "" : Folder), Real;
  path::append(Joined, Path);
  if (fs::is_directory(Joined) && !fs::real_path(Joined, Real))
    return Real.str().str();
  if (!fs::real_path(path::parent_path(Joined), Real))
    return joinPath(Real, path::filename(Joined));
  return joinPath(Folder, Path);
}

std::string realPath(StringRef Path) {
  SmallString<256> Real;
  return (fs::real_path(Path, Real) ? Path : Real.str()).str();
}

bool isWithin(StringRef Folder, StringRef Path) {
  return Path.consume_front(Folder) &&
         (Path.empty() || Path.front() == '/' || Folder.ends_with("/"));
}

StringRef commonFolder(StringRef First, StringRef Second) {
  while (!First.empty() && !isWithin(First, Second))
    First = path::parent_path(First);
  return First;
}

std::string relativePath(StringRef Folder, StringRef Path) {
  StringRef Common = commonFolder(Folder, Path);
  std::string Way;
  for (; Folder.size() > Common.size(); Folder = path::parent_path(Folder))
    Way += "../";
  Way += Path.drop_front(Common.size()).ltrim('/');
  return Way.empty() ? "." : Way;
}

std::string displayPath(StringRef Folder, StringRef Path) {
  return isWithin(Folder, Path) ? relativePath(Folder, Path) : Path.str();
}

} // namespace smemlint
