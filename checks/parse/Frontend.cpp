#include "checks/parse/Frontend.h"
#include "checks/parse/BuiltinHeaders.h"
#include "checks/parse/Compilation.h"
#include "checks/parse/Dialect.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint {

Error runFrontend(const ParseRequest &Request,
                  function_ref<void(ParsedFile &)> Use) {
  auto Memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  addBuiltinHeaders(*Memory);
  for (const auto &[Path, Text] : Request.Overlay)
    Memory->addFile(Path, 0, MemoryBuffer::getMemBuffer(Text));
  auto Files = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
      vfs::createPhysicalFileSystem());
  Files->pushOverlay(Memory);
  std::ignore = Files->setCurrentWorkingDirectory(Request.WorkingDirectory);

  Expected<Dialect> Flags = chooseDialect(Request, Language::Cuda);
  if (!Flags)
    return Flags.takeError();
  Compilation Job{(BuiltinRoot + "prelude/cuda.h").str(), Flags->LibraryFlags,
                  Files};
  std::string Key = clang::getClangFullVersion() +
                    utostr(builtinHeadersHash()) + join(Job.Flags, "\n");
  auto Header = loadOrCompile(Request.PrecompiledDirectory, Key,
                              [&] { return precompile(Job); });
  if (!Header)
    return Header.takeError();
  Job.Precompiled = (BuiltinRoot + "prelude.pch").str();
  Memory->addFile(Job.Precompiled, 0,
                  MemoryBuffer::getMemBuffer(Header->Bytes, "", false));
  Job.Path = Request.Path;
  append_range(Job.Flags, Flags->ProjectFlags);
  return compile(Job, [&](clang::ASTContext &Context, ParseLog &Log) {
    Log.Dependencies.insert(Request.Path);
    Log.Dependencies.insert(Header->Inputs.begin(), Header->Inputs.end());
    ParsedFile File{Context,
                    std::move(Log.Errors),
                    std::move(Log.Problems),
                    {Log.Dependencies.begin(), Log.Dependencies.end()}};
    Use(File);
  });
}

} // namespace smemlint
