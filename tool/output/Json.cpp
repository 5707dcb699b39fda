#include "tool/base/Json.h"
#include "engine/finding/Names.h"
#include "engine/ir/Print.h"
#include "tool/base/Paths.h"
#include "tool/gate/Fingerprint.h"
#include "tool/output/Formats.h"

using namespace llvm;

namespace smemlint {
namespace {

/// Changes when a key goes or changes its meaning, not when one is added.
constexpr int FormatVersion = 1;

class JsonWriter {
public:
  JsonWriter(const RenderContext &Context, raw_ostream &Out)
      : Context(Context), Json(Out, /*IndentSize=*/2) {}

  void write(const Report &Whole) {
    Prints = uniqueFingerprints(Whole.Findings, Context.Root, Context.Sources);
    Json.object([&] {
      put("version", FormatVersion);
      put("toolVersion", SMEMLINT_VERSION);
      put("findings", Whole.Findings);
      put("kernels", Whole.Kernels);
      put("files", Whole.Files);
      put("hidden", Whole.Hidden);
      put("errors", Whole.Errors);
    });
  }

private:
  template <typename T> void put(StringRef Key, const T &Value) {
    Json.attributeBegin(Key);
    write(Value);
    Json.attributeEnd();
  }

  template <typename T> void write(const T &Value) {
    if constexpr (std::is_convertible_v<T, StringRef>)
      Json.value(validUtf8(Value));
    else
      Json.value(Value);
  }
  template <typename T> void write(const std::vector<T> &Values) {
    Json.array([&] {
      for (const T &Value : Values)
        write(Value);
    });
  }
  template <typename T> void write(const std::optional<T> &Value) {
    Value ? write(*Value) : Json.value(nullptr);
  }

  void write(const Dim3 &Shape) {
    Json.rawValue([&](raw_ostream &Out) {
      Out << '[' << Shape.X << ", " << Shape.Y << ", " << Shape.Z << ']';
    });
  }

  void write(const SourceSpan &Where) {
    if (Where.File.empty())
      return Json.value(nullptr);
    Json.object([&] {
      put("file", displayPath(Context.Root, Where.File));
      put("line", Where.Line);
      put("column", Where.Column);
      put("endLine", Where.EndLine);
      put("endColumn", Where.EndColumn);
    });
  }

  void write(const Note &Each) {
    Json.object([&] {
      put("role", roleName(Each.Why));
      put("message", Each.Message);
      put("location", Each.Where);
    });
  }

  void write(const ArgumentField &Field) {
    Json.object([&] {
      put("offsetBytes", Field.OffsetBytes);
      put("type", ir::typeName(Field.Ty));
      put("bits", Field.Bits);
      put("buffer", Field.Buffer);
    });
  }

  void write(const Argument &Each) {
    Json.object([&] {
      put("name", Each.Name);
      put("type", Each.TypeSpelling);
      put("sizeBytes", Each.SizeBytes);
      put("fields", Each.Fields);
    });
  }

  void write(const WitnessAccess &Access) {
    Json.object([&] {
      put("thread", Access.Thread);
      put("isWrite", Access.IsWrite);
      put("offsetBytes", Access.OffsetBytes);
      put("sizeBytes", Access.SizeBytes);
    });
  }

  void write(const WitnessInput &Input) {
    Json.object([&] {
      put("name", Input.Name);
      put("value", Input.Value);
    });
  }

  void write(const Witness &Evidence) {
    Json.object([&] {
      put("kernel", Evidence.Kernel);
      put("kernelDefinition", Evidence.KernelDefinition);
      put("unit", displayPath(Context.Root, Evidence.UnitPath));
      put("entry", Evidence.Entry.empty() ? std::nullopt
                                          : std::optional(Evidence.Entry));
      put("inputs", Evidence.Inputs);
      put("launch", Evidence.Launch);
      put("arch", Evidence.Arch ? std::optional(Evidence.Arch) : std::nullopt);
      put("grid", Evidence.Grid);
      put("block", Evidence.Block);
      put("staticBytes", Evidence.StaticBytes);
      put("dynamicBytes", Evidence.DynamicBytes);
      put("optInBytes", Evidence.OptInBytes);
      put("neededBytes", Evidence.NeededBytes);
      put("arguments", Evidence.Arguments);
      put("blockIndex", Evidence.BlockIndex);
      put("object", Evidence.Object);
      put("elementType", Evidence.ElementType);
      put("elementBytes", Evidence.ElementBytes);
      put("alignBytes", Evidence.AlignBytes);
      put("accesses", Evidence.Accesses);
    });
  }

  void write(const Edit &Each) {
    Json.object([&] {
      put("location", Each.Where);
      put("text", Each.Text);
    });
  }

  void write(const Fix &Repair) {
    Json.object([&] {
      put("title", Repair.Title);
      put("edits", Repair.Edits);
    });
  }

  void write(const Finding &Found) {
    Json.object([&] {
      put("check", Found.CheckName);
      put("severity", severityName(Found.Level));
      put("possible", Found.IsPossible);
      put("message", Found.Message);
      put("location", Found.Where);
      put("fingerprint", Prints[Written++]);
      put("notes", Found.Notes);
      put("witness", Found.Evidence);
      put("fix", Found.Repair);
      Json.attributeArray("merged", [&] {
        for (const Finding &Each : Found.Merged)
          writeMerged(Each);
      });
    });
  }

  void writeMerged(const Finding &Found) {
    Json.object([&] {
      put("check", Found.CheckName);
      put("message", Found.Message);
      put("location", Found.Where);
      put("notes", Found.Notes);
      put("witness", Found.Evidence);
    });
  }

  void write(const KernelCoverage &Kernel) {
    constexpr StringLiteral Extents[] = {"full", "partial", "none"};
    Json.object([&] {
      put("name", Kernel.Name);
      put("location", Kernel.Where);
      put("usesShared", Kernel.UsesShared);
      put("coverage", Extents[static_cast<size_t>(Kernel.Extent)]);
      put("reasons", Kernel.Reasons);
    });
  }

  void write(const ParseProblem &Problem) {
    Json.object([&] {
      put("message", Problem.Message);
      put("location", Problem.Where);
      put("absentHeader", Problem.IsAbsentHeader);
    });
  }

  void write(const FileReport &File) {
    Json.object([&] {
      put("file", displayPath(Context.Root, File.Path));
      put("failure",
          File.Failure.empty() ? std::nullopt : std::optional(File.Failure));
      put("builtinDeclarations", File.UsedBuiltins);
      put("inferredFlags", File.InferredFlags);
      put("problems", File.Problems);
    });
  }

  void write(const HiddenFindings &Hidden) {
    Json.object([&] {
      put("possible", Hidden.Possible);
      put("nolint", Hidden.NoLint);
      put("baseline", Hidden.Baseline);
      put("disabled", Hidden.Disabled);
      put("excluded", Hidden.Excluded);
    });
  }

  const RenderContext &Context;
  json::OStream Json;
  std::vector<std::string> Prints;
  size_t Written = 0;
};

} // namespace

void renderJson(const Report &Whole, const RenderContext &Context,
                raw_ostream &Out) {
  JsonWriter(Context, Out).write(Whole);
  Out << '\n';
}

} // namespace smemlint
