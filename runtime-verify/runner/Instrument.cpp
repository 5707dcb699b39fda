#include "runtime-verify/runner/Instrument.h"
#include "runtime-verify/runner/Instruction.h"
#include <algorithm>
#include <cctype>
#include <map>

namespace smemlint::runner {
namespace {

constexpr uint64_t MostStaticBytes = 48 << 10, MostZoneBytes = 16 << 10;

/// `.extern .shared .align 16 .b8 name[];`
struct SharedVariable {
  std::string Name;
  uint64_t AlignBytes = 1, SizeBytes = 0;
  bool IsDynamic = false;
  /// The unused bytes on each side; 0 for a variable that stays as it is.
  uint64_t ZoneBytes = 0;
};

std::optional<SharedVariable> declaredIn(std::string_view Text) {
  bool IsDynamic = consume(Text, ".extern ");
  if (!consume(Text, ".visible "))
    consume(Text, ".weak ");
  std::vector<std::string_view> Words = split(Text, " \t[];");
  if (Words.size() < 5 || Words[0] != ".shared" || Words[1] != ".align")
    return std::nullopt;
  uint64_t Bits = toNumber<uint64_t>(Words[3].substr(2)).value_or(8);
  uint64_t Count = toNumber<uint64_t>(Words.back()).value_or(1);
  return SharedVariable{std::string(Words[4]),
                        toNumber<uint64_t>(Words[2]).value_or(1),
                        Bits / 8 * Count, IsDynamic};
}

bool isNameCharacter(char C) {
  return std::isalnum(static_cast<unsigned char>(C)) || C == '_' || C == '$' ||
         C == '%';
}

class Instrumenter {
public:
  Instrumenter(const PtxModule &Module, const Case &TheCase,
               const Variant &Program)
      : TheCase(TheCase), Program(Program) {
    for (const PtxLine &Line : Module)
      if (std::optional<SharedVariable> Found = declaredIn(Line.Text))
        Variables[Found->Name] = *Found;
    bool IsAboutDynamic = false;
    for (auto &[Name, Variable] : Variables)
      if (isObject(Name)) {
        Variable.ZoneBytes = zoneFor(Variable);
        IsAboutDynamic |= Variable.IsDynamic;
      }
    if (!IsAboutDynamic || TheCase.Kind != Fault::Bounds)
      return;
    // All dynamic arrays start at one address, and must move together.
    DynamicZoneBytes = MostZoneBytes;
    for (auto &[Name, Variable] : Variables)
      if (Variable.IsDynamic) {
        Variable.ZoneBytes = DynamicZoneBytes;
        Variable.SizeBytes = Program.DynamicBytes;
      }
  }

  std::string rewrite(const PtxLine &Line) const {
    if (std::optional<SharedVariable> Found = declaredIn(Line.Text))
      return redeclare(Variables.at(Found->Name), Line.Text);
    if (Line.Text[0] == '.')
      return Line.Text;
    std::string Text = Line.Text, Before = moveVariable(Text, Line), After;
    Instruction Step(Text);
    unsigned Roles = rolesOf(Line);
    if (std::optional<EventKind> What = Step.access(); What && Roles)
      Before += probeAccess(Step, *What, Line);
    if (std::optional<EventKind> What = Step.synchronization())
      After = "\n" + probe(Step.Guard, *What, Line, 0, "");
    if (TheCase.Kind == Fault::Divergence && (Roles & OnOrigin) &&
        Step.is("bra") && !Step.Guard.empty())
      Before += probe("", EventKind::Branch, Line, 0,
                      concat(Step.Guard, " mov.u64 %probeValue, 1;\n"));
    return Before + Text + After;
  }

  uint64_t DynamicZoneBytes = 0;

private:
  bool isObject(const std::string &Symbol) const {
    return Symbol == TheCase.Object ||
           contains(Symbol, concat(TheCase.Object.size(), TheCase.Object));
  }

  uint64_t zoneFor(const SharedVariable &Variable) const {
    uint64_t Align = std::max<uint64_t>(Variable.AlignBytes, 1);
    if (Variable.IsDynamic || !TheCase.ReachBytes)
      return 0;
    // The least aligned place that its declaration allows.
    if (TheCase.Kind == Fault::Misaligned)
      return Align;
    if (TheCase.Kind != Fault::Bounds || Program.StaticBytes > MostStaticBytes)
      return 0;
    Align = std::max<uint64_t>(Align, 16);
    uint64_t Room = (MostStaticBytes - Program.StaticBytes) / 2;
    return std::min(TheCase.ReachBytes + Align, Room) / Align * Align;
  }

  static std::string redeclare(const SharedVariable &Variable,
                               const std::string &Text) {
    if (!Variable.ZoneBytes || Variable.IsDynamic)
      return Text;
    return concat(
        ".shared .align ", std::max<uint64_t>(Variable.AlignBytes, 16), " .b8 ",
        Variable.Name, '[', Variable.SizeBytes + 2 * Variable.ZoneBytes, "];");
  }

  /// Moves a use of the finding's variable past its first zone, and returns a
  /// probe of where the variable is.
  std::string moveVariable(std::string &Text, const PtxLine &Line) const {
    for (const auto &[Name, Variable] : Variables) {
      size_t At = Variable.ZoneBytes ? Text.rfind(Name) : std::string::npos;
      if (At == std::string::npos || At == 0 || Text[At - 1] == '.' ||
          isNameCharacter(Text[At - 1]) ||
          isNameCharacter(Text[At + Name.size()]))
        continue;
      Text.insert(At + Name.size(), concat('+', Variable.ZoneBytes));
      return probe("", EventKind::Object, Line, Variable.SizeBytes,
                   concat("cvta.shared.u64 %probeAt, ", Name, '+',
                          Variable.ZoneBytes, ";\nmov.u64 %probeValue, ",
                          Variable.ZoneBytes, ";\n"));
    }
    return "";
  }

  unsigned rolesOf(const PtxLine &Line) const {
    return (Program.Own.hold(Line.File, Line.Line) ? OnOwn : 0) |
           (Program.Other.hold(Line.File, Line.Line) ? OnOther : 0) |
           (Program.Origin.hold(Line.File, Line.Line) ? OnOrigin : 0);
  }

  /// \p SetUp may assign %probeAt and %probeValue.
  std::string probe(std::string_view Guard, EventKind What, const PtxLine &Line,
                    uint64_t SizeBytes, const std::string &SetUp) const {
    return concat("{\n.reg .b64 %probeAt, %probeValue;\n"
                  "mov.u64 %probeAt, 0;\nmov.u64 %probeValue, 0;\n",
                  SetUp, Guard, " call smemlintRecord, (", unsigned(What), ", ",
                  rolesOf(Line), ", ", Line.Line, ", ", SizeBytes,
                  ", %probeAt, %probeValue);\n}\n");
  }

  std::string probeAccess(const Instruction &Step, EventKind What,
                          const PtxLine &Line) const {
    std::string_view Address = before(after(Step.Operands, "["), "]");
    std::string Base(trim(before(Address, "+")));
    std::string Offset(contains(Address, "+") ? after(Address, "+") : "0");
    auto [Type, SizeBytes] = Step.type();
    if (Base.empty() || !SizeBytes || (!Step.has("shared") && Base[0] != '%'))
      return "";

    std::string SetUp = concat("add.s64 %probeAt, ", Base, ", ", Offset, ";\n");
    // cvt takes the low half of a register of either width.
    if (Step.has("shared"))
      SetUp = concat(".reg .b32 %probeLow;\n",
                     Variables.count(Base) ? "mov.u32" : "cvt.u32.u32",
                     " %probeLow, ", Base, ";\nadd.s32 %probeLow, %probeLow, ",
                     Offset, ";\ncvt.u64.u32 %probeAt, %probeLow;\n",
                     "cvta.shared.u64 %probeAt, %probeAt;\n");
    // The same store to a scratch cell gives the bytes, whatever their type.
    if (What == EventKind::Write)
      SetUp += concat(".local .align 32 .b8 probeCell[32];\n"
                      "st.local.u64 [probeCell], %probeValue;\nst.local",
                      Type, " [probeCell]", after(Step.Operands, "]"),
                      ";\nld.local.u64 %probeValue, [probeCell];\n");
    return probe(Step.Guard, What, Line, SizeBytes, SetUp);
  }

  const Case &TheCase;
  const Variant &Program;
  std::map<std::string, SharedVariable> Variables;
};

bool endsHeader(const PtxLine &Line) {
  return startsWith(Line.Text, ".address_size");
}

} // namespace

uint64_t instrument(PtxModule &Module, const PtxModule &Probes,
                    const Case &TheCase, const Variant &Program,
                    std::string_view Kernel) {
  Instrumenter Rewriter(Module, TheCase, Program);
  bool AwaitsBody = false;
  for (PtxLine &Line : Module) {
    if (!entryName(Line).empty())
      AwaitsBody = entryName(Line) == Kernel;
    Line.Text = Rewriter.rewrite(Line);
    if (AwaitsBody && Line.Text == "{") {
      AwaitsBody = false;
      if (TheCase.Kind == Fault::Unwritten)
        Line.Text += "\ncall smemlintPoison, ();";
    }
  }
  auto Own = std::find_if(Module.begin(), Module.end(), endsHeader);
  auto Theirs = std::find_if(Probes.begin(), Probes.end(), endsHeader);
  if (Own != Module.end() && Theirs != Probes.end())
    Module.insert(Own + 1, Theirs + 1, Probes.end());
  return 2 * Rewriter.DynamicZoneBytes;
}

} // namespace smemlint::runner
