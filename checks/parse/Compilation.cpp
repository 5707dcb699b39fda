#include "checks/parse/Compilation.h"
#include "checks/parse/LibraryBodies.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"

using namespace clang;
using llvm::createStringError;

namespace smemlint {
namespace {

class HeaderWriter : public PCHGenerator {
public:
  HeaderWriter(CompilerInstance &Compiler, std::shared_ptr<PCHBuffer> Output)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(),
                     /*OutputFile=*/"", /*isysroot=*/"", std::move(Output),
                     Compiler.getCodeGenOpts(), /*Extensions=*/{},
                     /*AllowASTWithErrors=*/true),
        Compiler(Compiler) {}

  bool shouldSkipFunctionBody(Decl *Function) override {
    return isBodyUnneeded(*Function);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    // Every file would load all these functions, to look for calls across the
    // host-device boundary.
    Compiler.getSema().DeclsToCheckForDeferredDiags.clear();
    PCHGenerator::HandleTranslationUnit(Context);
  }

private:
  CompilerInstance &Compiler;
};

class SourceReader : public ASTConsumer {
public:
  bool shouldSkipFunctionBody(Decl *Function) override {
    return isBodyUnneeded(*Function);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    std::vector<Decl *> Scope;
    for (Decl *Top : Context.getTranslationUnitDecl()->noload_decls())
      if (Top->getLocation().isValid() &&
          !Context.getSourceManager().isInSystemHeader(Top->getLocation()))
        Scope.push_back(Top);
    Context.setTraversalScope(Scope);
  }
};

class Action : public ASTFrontendAction {
public:
  /// With \p Output, precompiles into it.
  Action(ParseLog &Log, std::shared_ptr<PCHBuffer> Output)
      : Log(Log), Output(std::move(Output)) {}

  TranslationUnitKind getTranslationUnitKind() override {
    return Output ? TU_Prefix : TU_Complete;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    logIncludes(Compiler, Log);
    if (Output)
      return std::make_unique<HeaderWriter>(Compiler, Output);
    return std::make_unique<SourceReader>();
  }

private:
  ParseLog &Log;
  std::shared_ptr<PCHBuffer> Output;
};

Expected<std::shared_ptr<CompilerInvocation>>
makeInvocation(const Compilation &Job) {
  // The driver looks for the C++ library near its own path.
  std::vector<const char *> Arguments = {"/usr/bin/clang"};
  for (const std::string &Flag : Job.Flags)
    Arguments.push_back(Flag.c_str());
  Arguments.push_back(Job.Path.c_str());

  TextDiagnosticBuffer Messages;
  DiagnosticOptions Options;
  std::shared_ptr<CompilerInvocation> Invocation = createInvocation(
      Arguments,
      {CompilerInstance::createDiagnostics(*Job.Files, Options, &Messages,
                                           /*ShouldOwnClient=*/false),
       Job.Files});
  if (Messages.err_begin() != Messages.err_end())
    return createStringError(Messages.err_begin()->second);
  if (!Invocation)
    return createStringError("Clang rejects the compiler flags");

  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getFrontendOpts().SkipFunctionBodies = true;
  Invocation->getLangOpts().GPURelocatableDeviceCode = Job.DeviceLaunches;
  Invocation->getLangOpts().PCHInstantiateTemplates = true;
  PreprocessorOptions &Preprocessing = Invocation->getPreprocessorOpts();
  Preprocessing.ImplicitPCHInclude = Job.Precompiled;
  // The store has checked the header, and a project's macros may differ.
  Preprocessing.DisablePCHOrModuleValidation =
      DisableValidationForModuleKind::PCH;
  Preprocessing.AllowPCHWithCompilerErrors = true;
  Preprocessing.WriteCommentListToPCH = false;
  Preprocessing.DisablePragmaDebugCrash = true;
  Preprocessing.SourceDateEpoch = 0;
  return Invocation;
}

llvm::Error firstProblem(const ParseLog &Log) {
  if (Log.Problems.empty())
    return createStringError("Clang could not start");
  const auto &[Where, Message, IsAbsentHeader] = Log.Problems.front();
  if (Where.File.empty())
    return createStringError(Message);
  return createStringError(Where.File + ":" + Twine(Where.Line) + ": " +
                           Message);
}

llvm::Error run(const Compilation &Job, std::shared_ptr<PCHBuffer> Output,
                ParseLog &Log, llvm::function_ref<void(ASTContext &)> Use) {
  auto Invocation = makeInvocation(Job);
  if (!Invocation)
    return Invocation.takeError();
  (*Invocation)->getLangOpts().CompilingPCH = Output != nullptr;
  CompilerInstance Compiler(*Invocation);
  Compiler.setVirtualFileSystem(Job.Files);
  logErrors(Compiler, Log);

  Action Parse(Log, std::move(Output));
  if (!Compiler.createTarget() ||
      !Parse.BeginSourceFile(Compiler, Compiler.getFrontendOpts().Inputs[0]))
    return firstProblem(Log);
  llvm::Error Failure = Parse.Execute();
  if (!Failure)
    Use(Compiler.getASTContext());
  Parse.EndSourceFile();
  return Failure;
}

} // namespace

Expected<CompiledHeader> precompile(const Compilation &Job) {
  ParseLog Log;
  auto Output = std::make_shared<PCHBuffer>();
  if (llvm::Error Failure = run(Job, Output, Log, [](ASTContext &) {}))
    return Failure;
  if (!Log.Problems.empty() || !Output->IsComplete)
    return firstProblem(Log);
  return CompiledHeader{{Output->Data.data(), Output->Data.size()},
                        {Log.Dependencies.begin(), Log.Dependencies.end()}};
}

llvm::Error compile(const Compilation &Job,
                    llvm::function_ref<void(ASTContext &, ParseLog &)> Use) {
  ParseLog Log;
  return run(Job, nullptr, Log,
             [&](ASTContext &Context) { Use(Context, Log); });
}

} // namespace smemlint
