#include "engine/clang/parse/Toolkit.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace smemlint {

bool holdsToolkitHeaders(StringRef Directory) {
  return sys::fs::exists(Directory + "/cuda_runtime_api.h") &&
         sys::fs::exists(Directory + "/crt/host_defines.h");
}

std::string toolkitIncludeDirectory(StringRef Root) {
  if (Root.empty())
    return "";
  // Conda's packages have only the per-target folder.
  bool IsArm = Triple(sys::getProcessTriple()).isAArch64();
  for (StringRef Below : {"/include", IsArm ? "/targets/sbsa-linux/include"
                                            : "/targets/x86_64-linux/include"})
    if (std::string Directory = (Root + Below).str();
        holdsToolkitHeaders(Directory))
      return Directory;
  return "";
}

unsigned toolkitVersion(StringRef Root) {
  std::string Directory = toolkitIncludeDirectory(Root);
  if (Directory.empty())
    return 0;
  auto Header = MemoryBuffer::getFile(Directory + "/cuda_runtime_api.h");
  if (!Header)
    return 0;
  StringRef Value =
      (*Header)->getBuffer().split("#define CUDART_VERSION").second.ltrim();
  unsigned Version = 0;
  return Value.consumeInteger(10, Version) ? 0 : Version;
}

/// The toolkit that \p Place, a root folder or ROOT/bin/nvcc, belongs to.
static std::string toolkitAt(StringRef Place) {
  SmallString<128> Real;
  if (sys::fs::real_path(Place, Real))
    return "";
  StringRef Root = Real;
  if (!sys::fs::is_directory(Root))
    Root = sys::path::parent_path(sys::path::parent_path(Root));
  return toolkitIncludeDirectory(Root).empty() ? "" : Root.str();
}

/// The folders named cuda-VERSION in \p Parent, newest first.
static std::vector<std::string> versionedFolders(StringRef Parent) {
  std::vector<std::string> Folders;
  std::error_code Failure;
  for (sys::fs::directory_iterator It(Parent, Failure), End;
       !Failure && It != End; It.increment(Failure))
    if (sys::path::filename(It->path()).starts_with("cuda-"))
      Folders.push_back(It->path());
  llvm::sort(Folders,
             [](StringRef A, StringRef B) { return A.compare_numeric(B) > 0; });
  return Folders;
}

std::string findToolkit(StringRef Hint) {
  if (!Hint.empty())
    return toolkitAt(Hint);

  std::vector<std::string> Places;
  for (StringRef Name : {"CUDA_PATH", "CUDA_HOME", "CUDAToolkit_ROOT"})
    Places.push_back(sys::Process::GetEnv(Name).value_or(""));
  if (ErrorOr<std::string> Compiler = sys::findProgramByName("nvcc"))
    Places.push_back(*Compiler);
  Places.push_back(sys::Process::GetEnv("CONDA_PREFIX").value_or(""));
  Places.emplace_back("/usr/local/cuda");
  append_range(Places, versionedFolders("/usr/local"));
  // Arch Linux, then Debian, which puts the headers in /usr/include.
  Places.insert(Places.end(), {"/opt/cuda", "/usr"});

  for (const std::string &Place : Places)
    if (std::string Root = toolkitAt(Place); !Root.empty())
      return Root;
  return "";
}

} // namespace smemlint
