#include "tool/config/CompilerFlags.h"
#include "engine/ir/ArchLimits.h"
#include "tool/base/Failure.h"
#include "tool/base/Files.h"
#include "tool/base/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace smemlint {
namespace {

enum class Meaning : uint8_t {
  Include,
  SystemInclude,
  QuoteInclude,
  ForcedInclude,
  ForcedMacros,
  Define,
  Undefine,
  Standard,
  Arch,
  Code,
  ArchAndCode,
  Language,
  Relocatable,
  Toolkit,
  OptionsFile,
  HostFlags,
  FrontendFlag,
  /// Its value may look like a flag, and is meant for another program.
  Ignored
};

struct FlagWithValue {
  Meaning Means;
  /// Separated by blanks.
  StringLiteral Spellings;
};

constexpr FlagWithValue FlagsWithValues[] = {
    {Meaning::Ignored, "-o --output-file -MF -MT -MQ -ccbin --compiler-bindir "
                       "-Xptxas --ptxas-options -Xlinker --linker-options "
                       "-Xnvlink -Xfatbin -Xcudafe -Xcicc -Xassembler "
                       "-Xcuda-ptxas -mllvm -include-pch"},
    {Meaning::Include, "-I --include-path --include-directory"},
    {Meaning::SystemInclude, "-isystem --system-include -idirafter"},
    {Meaning::QuoteInclude, "-iquote"},
    {Meaning::ForcedInclude, "-include --include --pre-include"},
    {Meaning::ForcedMacros, "-imacros --imacros"},
    {Meaning::Define, "-D --define-macro"},
    {Meaning::Undefine, "-U --undefine-macro"},
    {Meaning::Standard, "-std --std"},
    {Meaning::Arch, "-arch --gpu-architecture --cuda-gpu-arch --offload-arch"},
    {Meaning::Code, "-code --gpu-code"},
    {Meaning::ArchAndCode, "-gencode --generate-code"},
    {Meaning::Language, "-x --x"},
    {Meaning::Relocatable, "-rdc --relocatable-device-code"},
    {Meaning::Toolkit, "--cuda-path"},
    {Meaning::OptionsFile, "-optf --options-file"},
    {Meaning::HostFlags, "-Xcompiler --compiler-options"},
    {Meaning::FrontendFlag, "-Xclang"}};

/// These may be joined to their value without an equals sign.
constexpr StringLiteral JoinedFlags[] = {"-I",       "-D",      "-U",
                                         "-isystem", "-iquote", "-x"};

/// Response files may name each other, and so themselves.
constexpr unsigned MostResponseFiles = 64;

/// nvcc takes "a,b" as two values, except where the comma is quoted or escaped.
/// Brackets protect it too, since in `-DF(a,b)=...` nothing else can be meant.
std::vector<std::string> splitAtCommas(StringRef List) {
  std::vector<std::string> Values(1);
  bool InQuotes = false;
  int Depth = 0;
  for (size_t I = 0; I < List.size(); ++I) {
    char C = List[I];
    InQuotes ^= C == '"';
    Depth += (C == '(' || C == '{') - (C == ')' || C == '}');
    if (List.substr(I).starts_with("\\,"))
      Values.back() += List[++I];
    else if (C == ',' && !InQuotes && Depth == 0)
      Values.emplace_back();
    else
      Values.back() += C;
  }
  return Values;
}

void addNewestFirst(std::vector<uint32_t> &Archs, uint32_t Arch) {
  if (!is_contained(Archs, Arch))
    Archs.insert(upper_bound(Archs, Arch, std::greater<>()), Arch);
}

/// Each sm_NN and compute_NN, as in "[compute_80,sm_86]", to run on itself.
std::vector<VirtualArch> archsIn(StringRef Text) {
  std::vector<VirtualArch> Archs;
  for (StringRef Prefix : {"sm_", "compute_", "lto_"}) {
    for (StringRef Rest = Text; Rest.contains(Prefix);) {
      Rest = Rest.split(Prefix).second;
      uint32_t Number = 0;
      if (Rest.consumeInteger(10, Number))
        continue;
      bool HasSuffix = Rest.starts_with('a') || Rest.starts_with('f');
      Archs.push_back({Number, HasSuffix ? Rest.front() : '\0', {Number}});
    }
  }
  return Archs;
}

bool compilesFor(unsigned ToolkitVersion, unsigned Arch) {
  if (ToolkitVersion >= 13000)
    return Arch >= 75 && Arch != 101;
  if (Arch == 88 || Arch == 110)
    return false;
  unsigned Since = Arch == 103 || Arch == 121 ? 12090
                   : Arch >= 100              ? 12080
                   : Arch >= 89               ? 11080
                                              : 0;
  return ToolkitVersion >= Since;
}

class Translator {
public:
  explicit Translator(StringRef Folder) : Folder(Folder) {}

  Error translate(ArrayRef<std::string> Words) {
    while (!Words.empty())
      if (Error Failed = takeFlag(Words))
        return Failed;
    return Error::success();
  }

  /// Adds the virtual architectures in \p Arch, to run on those in \p Code.
  void addArchs(StringRef Arch, StringRef Code) {
    std::vector<VirtualArch> Virtual = archsIn(Arch), Real = archsIn(Code);
    for (VirtualArch Each : Virtual.empty() ? Real : Virtual) {
      if (!Virtual.empty() && !Real.empty()) {
        Each.RunsOn.clear();
        for (const VirtualArch &Target : Real)
          Each.RunsOn.push_back(Target.Number);
      }
      Result.addArch(Each);
    }
  }

  CompilerFlags Result;
  /// The values of -arch and of -code, which may come in either order.
  std::string ArchValues, CodeValues;
  /// What -Xcompiler and -Xclang pass on, still to be translated.
  std::vector<std::string> HostWords, FrontendWords;

private:
  Error takeFlag(ArrayRef<std::string> &Words) {
    StringRef Word = Words.consume_front();
    if (Word.consume_front("@"))
      return readResponseFile(Word);
    if (!Word.starts_with("-")) {
      noteProgram(Word);
      return Error::success();
    }
    if (is_contained({"-dc", "--device-c", "-fgpu-rdc", "-fcuda-rdc"}, Word))
      return apply(Meaning::Relocatable, "true");

    for (const FlagWithValue &Flag : FlagsWithValues) {
      for (StringRef Spelling : split(Flag.Spellings, ' ')) {
        StringRef Value = Word;
        if (!Value.consume_front(Spelling))
          continue;
        if (Value.empty() && Words.empty())
          return failure("'" + Word + "' needs a value");
        if (Value.empty())
          return applyToList(Flag.Means, Words.consume_front());
        if (Value.consume_front("=") || is_contained(JoinedFlags, Spelling))
          return applyToList(Flag.Means, Value);
      }
    }
    return Error::success();
  }

  /// Launchers, the compiler and the inputs are all just words.
  void noteProgram(StringRef Word) {
    if (path::stem(Word) != "nvcc" || path::extension(Word) == ".cu")
      return;
    IsNvcc = true;
    if (path::is_absolute(Word))
      Result.Toolkit = path::parent_path(path::parent_path(Word));
  }

  Error applyToList(Meaning Means, StringRef List) {
    if ((!IsNvcc && Means != Meaning::HostFlags) ||
        Means == Meaning::ArchAndCode)
      return apply(Means, List);
    for (const std::string &Value : splitAtCommas(List))
      if (Error Failed = apply(Means, Value))
        return Failed;
    return Error::success();
  }

  Error apply(Meaning Means, StringRef Value) {
    if (Value.empty())
      return Error::success();
    switch (Means) {
    case Meaning::Include:
      addIncludeFolder(resolvePath(Folder, Value));
      break;
    case Meaning::SystemInclude:
      add("-isystem", resolvePath(Folder, Value));
      break;
    case Meaning::QuoteInclude:
      add("-iquote", resolvePath(Folder, Value));
      break;
    case Meaning::ForcedInclude:
    case Meaning::ForcedMacros: {
      // A name that is not here is looked for along the include path.
      std::string File = resolvePath(Folder, Value);
      add(Means == Meaning::ForcedInclude ? "-include" : "-imacros",
          sys::fs::exists(File) ? File : Value.str());
      break;
    }
    case Meaning::Define:
      // Bear also records nvcc's own steps, which define the compiler's macros.
      if (!Value.starts_with("__CUDA_ARCH") && !Value.starts_with("__CUDACC") &&
          !Value.starts_with("__NVCC"))
        Result.Flags.push_back(("-D" + Value).str());
      break;
    case Meaning::Undefine:
      Result.Flags.push_back(("-U" + Value).str());
      break;
    case Meaning::Standard:
      if (Value.contains("++"))
        Result.Flags.push_back(("-std=" + Value).str());
      break;
    case Meaning::Arch:
      if (Value == "all" || Value == "all-major")
        Result.Group = Value == "all" ? ArchGroup::All : ArchGroup::AllMajor;
      ArchValues += " " + Value.str();
      break;
    case Meaning::Code:
      CodeValues += " " + Value.str();
      break;
    case Meaning::ArchAndCode:
      addArchs(Value.split("arch=").second.split("code=").first,
               Value.split("code=").second.split("arch=").first);
      break;
    case Meaning::Language:
      if (Value == "cu" || Value == "cuda")
        Result.Flags.emplace_back("-xcuda");
      break;
    case Meaning::Relocatable:
      if (Value == "true" && !is_contained(Result.Flags, "-fgpu-rdc"))
        Result.Flags.emplace_back("-fgpu-rdc");
      break;
    case Meaning::Toolkit:
      Result.Toolkit = resolvePath(Folder, Value);
      break;
    case Meaning::OptionsFile:
      return readResponseFile(Value);
    case Meaning::HostFlags:
      // The value of a host flag may come in the next -Xcompiler.
      append_range(HostWords, splitCommand(Value));
      break;
    case Meaning::FrontendFlag:
      FrontendWords.push_back(Value.str());
      break;
    case Meaning::Ignored:
      break;
    }
    return Error::success();
  }

  void add(StringRef Flag, std::string Value) {
    Result.Flags.push_back(Flag.str());
    Result.Flags.push_back(std::move(Value));
  }

  /// The toolkit's headers are library code however the build names them.
  void addIncludeFolder(const std::string &Path) {
    if (sys::fs::exists(Path + "/crt/host_defines.h") ||
        sys::fs::exists(Path + "/../crt/host_defines.h"))
      add("-isystem", Path);
    else
      Result.Flags.push_back("-I" + Path);
  }

  Error readResponseFile(StringRef Name) {
    if (Result.ResponseFiles.size() >= MostResponseFiles)
      return failure("response file '" + Name + "' includes itself");
    Expected<std::string> Text =
        readFile(Result.ResponseFiles.emplace_back(joinPath(Folder, Name)));
    return Text ? translate(splitCommand(*Text)) : Text.takeError();
  }

  StringRef Folder;
  bool IsNvcc = false;
};

} // namespace

void CompilerFlags::addArch(const VirtualArch &Arch) {
  auto Key = [](const VirtualArch &Each) {
    return std::pair(Each.Number, Each.Suffix);
  };
  auto Known = find_if(VirtualArchs, [&](const VirtualArch &Each) {
    return Key(Each) <= Key(Arch);
  });
  if (Known == VirtualArchs.end() || Key(*Known) != Key(Arch))
    Known = VirtualArchs.insert(Known, {Arch.Number, Arch.Suffix});
  for (uint32_t Real : Arch.RunsOn) {
    addNewestFirst(Known->RunsOn, Real);
    addNewestFirst(Archs, Real);
  }
}

void CompilerFlags::dropUnknownArchs() {
  auto IsUnknown = [](uint32_t Arch) { return !findArch(Arch); };
  erase_if(Archs, IsUnknown);
  for (VirtualArch &Each : VirtualArchs)
    erase_if(Each.RunsOn, IsUnknown);
  erase_if(VirtualArchs,
           [](const VirtualArch &Each) { return Each.RunsOn.empty(); });
}

void CompilerFlags::expandGroup(unsigned ToolkitVersion) {
  assert(Group != ArchGroup::None);
  // all-major has the oldest architecture too, as sm_75 in CUDA 13.
  bool IsOldest = true;
  for (const ArchLimits &Each : knownArchs())
    if (compilesFor(ToolkitVersion ? ToolkitVersion : UINT_MAX, Each.Arch) &&
        (std::exchange(IsOldest, false) || Group == ArchGroup::All ||
         Each.Arch % 10 == 0))
      addArch({Each.Arch, 0, {Each.Arch}});
}

void CompilerFlags::append(const CompilerFlags &Later) {
  append_range(Flags, Later.Flags);
  append_range(ResponseFiles, Later.ResponseFiles);
  if (Later.namesArchs()) {
    Archs = Later.Archs;
    Group = Later.Group;
    VirtualArchs = Later.VirtualArchs;
  }
  if (!Later.Toolkit.empty())
    Toolkit = Later.Toolkit;
}

Expected<CompilerFlags> translateFlags(ArrayRef<std::string> Words,
                                       StringRef Folder) {
  Translator Main(Folder), Host(Folder), Frontend(Folder);
  if (Error Failed = Main.translate(Words))
    return Failed;
  Main.addArchs(Main.ArchValues, Main.CodeValues);
  if (Error Failed = Host.translate(Main.HostWords))
    return Failed;
  if (Error Failed = Frontend.translate(Main.FrontendWords))
    return Failed;
  // Wherever they stand, nvcc puts host flags before its own, and Clang puts
  // those of -Xclang after. So `-DN=1 -Xcompiler -DN=2` makes N 1.
  std::vector<std::string> &Flags = Main.Result.Flags;
  Flags.insert(Flags.begin(), Host.Result.Flags.begin(),
               Host.Result.Flags.end());
  append_range(Flags, Frontend.Result.Flags);
  for (const Translator *Each : {&Host, &Frontend})
    append_range(Main.Result.ResponseFiles, Each->Result.ResponseFiles);
  return std::move(Main.Result);
}

// LLVM's GNU tokenizer drops every backslash, which a shell keeps in quotes.
std::vector<std::string> splitCommand(StringRef Command) {
  std::vector<std::string> Words;
  bool InWord = false;
  char Quote = 0;
  for (size_t I = 0; I < Command.size(); ++I) {
    char C = Command[I];
    if (!Quote && isSpace(C)) {
      InWord = false;
      continue;
    }
    if (!std::exchange(InWord, true))
      Words.emplace_back();
    bool Escapes = C == '\\' && I + 1 < Command.size() && Quote != '\'' &&
                   (!Quote || StringRef("\"\\$`").contains(Command[I + 1]));
    if (Escapes)
      Words.back() += Command[++I];
    else if (Quote ? C == Quote : C == '"' || C == '\'')
      Quote = Quote ? '\0' : C;
    else
      Words.back() += C;
  }
  return Words;
}

} // namespace smemlint
