#include "engine/ir/Print.h"
#include "engine/ir/Fold.h"
#include "engine/ir/Signature.h"
#include "engine/ir/Syntax.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Format.h"
#include <cmath>

using namespace llvm;

namespace smemlint::ir {
namespace {

std::string quote(StringRef Text) {
  std::string Quoted = "\"";
  raw_string_ostream OS(Quoted);
  printEscapedString(Text, OS);
  return Quoted + '"';
}

std::string quoteUnlessWord(StringRef Text) {
  bool IsWord = !Text.empty() && !isDigit(Text[0]) &&
                all_of(Text, [](char C) { return isAlnum(C) || C == '_'; });
  return IsWord ? Text.str() : quote(Text);
}

/// Gives distinct names: `%i` and then `%i.1`, or `%0` and `%1` for no name.
class Namer {
public:
  explicit Namer(char Sigil) : Sigil(Sigil) {}

  std::string add(StringRef Name) {
    unsigned Earlier = Uses[Name]++;
    if (Name.empty())
      return Sigil + utostr(Earlier);
    return Sigil + quoteUnlessWord(Name) +
           (Earlier ? "." + utostr(Earlier) : "");
  }

private:
  char Sigil;
  StringMap<unsigned> Uses;
};

/// Prints the fields of Syntax.h that differ from their defaults.
struct FieldPrinter {
  void flag(StringRef Name, bool Value, bool Default) {
    if (Value != Default)
      OS << ' ' << Name << (Value ? "" : "=false");
  }
  void number(StringRef Name, uint64_t Value, uint64_t Default) {
    if (Value != Default)
      OS << ' ' << Name << '=' << Value;
  }
  void text(StringRef Name, StringId Value, StringRef Default) {
    if (U.Strings[Value] != Default)
      OS << ' ' << Name << '=' << quote(U.Strings[Value]);
  }

  const Unit &U;
  raw_ostream &OS;
};

/// The constant as a literal, or "" if it is an infinity or a NaN.
std::string literal(Type Ty, int64_t Bits) {
  if (Ty == Type::Bool)
    return Bits ? "true" : "false";
  std::string Text = isSigned(Ty) ? itostr(Bits) : utostr(Bits);
  if (isFloat(Ty)) {
    if (!std::isfinite(toDouble(Ty, Bits)))
      return "";
    Text.clear();
    raw_string_ostream(Text)
        << format(Ty == Type::F32 ? "%.9g" : "%.17g", toDouble(Ty, Bits));
  }
  return Ty == Type::I32 ? Text : Text + ':' + typeName(Ty);
}

/// Prints what is outside functions.
struct UnitPrinter {
  UnitPrinter(const Unit &U, raw_ostream &OS, PrintOptions Options)
      : U(U), OS(OS), Options(Options), Fields{U, OS} {
    Namer Names('@');
    for (const Global &G : U.Globals)
      Globals.push_back(Names.add(U.Strings[G.Name]));
    for (const Function &F : U.Functions)
      Functions.push_back(Names.add(U.Strings[F.Name]));
  }

  bool shows(LocId Loc) const { return Options.Locations && Loc; }

  void printLocation(LocId Loc) {
    if (!shows(Loc))
      return;
    const Location &At = U.Locations[Loc];
    OS << " at(";
    if (U.Strings[At.File] != U.Path)
      OS << quote(U.Strings[At.File]) << ' ';
    OS << At.Line << ':' << At.Column << '-' << At.EndLine << ':'
       << At.EndColumn << (At.InLibrary ? " inLibrary" : "");
    printLocation(At.InMacro);
    OS << ')';
  }

  void printHeader() {
    OS << "unit " << quote(U.Path) << ' ' << U.ParsedArch
       << (U.IsArchSpecific ? " specific" : "");
    if (!U.TargetArchs.empty())
      OS << " for";
    for (uint32_t Arch : U.TargetArchs)
      OS << ' ' << Arch;
    OS << (Options.Locations ? " located\n" : "\n");
  }

  void printInitial(const InitialValue &Scalar) {
    OS << Scalar.OffsetBytes << " = ";
    if (Scalar.Kind != Op::Const) {
      OS << (Scalar.Kind == Op::Global ? Globals : Functions)[Scalar.Value];
      if (Scalar.Ty != Type::Ptr)
        OS << ':' << typeName(Scalar.Ty);
    } else if (std::string Text = literal(Scalar.Ty, Scalar.Value);
               !Text.empty()) {
      OS << Text;
    } else {
      OS << "Const." << typeName(Scalar.Ty) << "[bits=" << Scalar.Value << ']';
    }
  }

  void printGlobal(const Global &G, StringRef Name) {
    StringRef Element = U.Strings[G.ElementType];
    OS << syntax::SpaceNames[static_cast<size_t>(G.Where)] << ' '
       << quoteUnlessWord(Element) << ' ' << Name;
    for (uint64_t Extent : G.Extents)
      OS << '[' << (Extent ? utostr(Extent) : "") << ']';
    syntax::mapGlobal(Fields, G, U.Strings[G.Name], Element);
    printLocation(G.Loc);
    if (G.HasInitial) {
      OS << " = {";
      interleaveComma(G.Initial, OS,
                      [&](const InitialValue &V) { printInitial(V); });
      OS << '}';
    }
    OS << '\n';
  }

  void printLayout(LayoutId Id) {
    OS << "layout " << Id;
    syntax::mapLayout(Fields, U.Layouts[Id]);
    OS << " {";
    interleaveComma(U.Layouts[Id].Members, OS, [&](const Member &M) {
      OS << M.OffsetBytes << " = " << typeName(M.Ty) << ' '
         << quote(U.Strings[M.Name]);
      syntax::mapMember(Fields, M);
    });
    OS << "}\n";
  }

  void printSkipped(const SkippedKernel &Kernel) {
    OS << "skipped " << quoteUnlessWord(U.Strings[Kernel.Name]);
    syntax::mapSkippedKernel(Fields, Kernel);
    printLocation(Kernel.Loc);
    OS << '\n';
  }

  const Unit &U;
  raw_ostream &OS;
  PrintOptions Options;
  FieldPrinter Fields;
  std::vector<std::string> Globals, Functions;
};

class FunctionPrinter {
public:
  FunctionPrinter(UnitPrinter &Outer, const Function &F)
      : Outer(Outer), U(Outer.U), OS(Outer.OS), F(F),
        Registers(std::max<size_t>(F.NumRegisters, F.Params.size())),
        Labels(F.NumLabels) {
    for (auto [P, R] : zip(F.Params, Registers))
      R = {.Name = P.Name, .Ty = P.Ty};
    for (const Node &N : F.Nodes)
      if (N.Kind == Op::Set && N.registerIndex() >= F.Params.size() &&
          !Registers[N.registerIndex()].Name)
        Registers[N.registerIndex()].Name = N.Text;
    Namer Names('&');
    for (const LocalObject &Local : F.Locals)
      Locals.push_back(Names.add(U.Strings[Local.Name]));
  }

  void print() {
    printHeader();
    for (auto [Local, Name] : zip(F.Locals, Locals))
      OS << "\n  local " << Name << '[' << Local.SizeBytes << ']';
    if (F.HasBody) {
      OS << (F.Locals.empty() ? ' ' : '\n');
      if (!isBlock(F.Nodes[F.Body]))
        OS << "= ";
      print(F.Nodes[F.Body]);
    }
    OS << '\n';
  }

private:
  struct Register {
    StringId Name = 0;
    /// As the reader will have it: that of the last Set in the text so far.
    Type Ty = Type::Void;
    std::string Printed;
  };

  // Registers and labels are named as they appear, so that the text does not
  // depend on their numbers.
  StringRef registerName(uint32_t Index) {
    Register &R = Registers[Index];
    if (R.Printed.empty())
      R.Printed = RegisterNames.add(U.Strings[R.Name]);
    return R.Printed;
  }
  StringRef labelName(uint32_t Index) {
    if (Labels[Index].empty())
      Labels[Index] = LabelNames.add("");
    return Labels[Index];
  }

  void printHeader() {
    OS << (F.IsKernel ? "kernel " : "function ")
       << Outer.Functions[&F - U.Functions.data()] << '(';
    ListSeparator Comma;
    for (auto [I, P] : enumerate(F.Params)) {
      OS << Comma << typeName(P.Ty) << ' ' << registerName(I);
      syntax::mapParam(Outer.Fields, P);
    }
    OS << ')';
    if (F.Result != Type::Void)
      OS << " -> " << typeName(F.Result);
    if (F.Result != Type::Void && F.HasBody)
      OS << ' ' << registerName(F.ResultRegister);
    syntax::mapFunction(Outer.Fields, F, U.Strings[F.Name]);
    Outer.printLocation(F.Loc);
  }

  bool hasDefaultType(const Node &N) const {
    if (N.Kind == Op::Get)
      return N.Ty == Registers[N.registerIndex()].Ty;
    SmallVector<Type> Types;
    for (NodeId Operand : F.operands(N))
      Types.push_back(F.Nodes[Operand].Ty);
    return N.Ty == defaultType(N.Kind, Types);
  }
  bool hasDefaultText(const Node &N) const {
    return U.Strings[N.Text] ==
           (N.Kind == Op::Set
                ? StringRef(U.Strings[Registers[N.registerIndex()].Name])
                : syntax::defaultText(N.Kind, N.Ty));
  }
  static bool isBlock(const Node &N) { return N.Kind == Op::Seq && !N.Text; }

  /// \p Precedence is the least that needs no parentheses here.
  void print(const Node &N, unsigned Precedence = 0) {
    if (!printInfix(N, Precedence)) {
      if (isBlock(N))
        printBlock(N);
      else if (N.Text || !printLeaf(N))
        printInFull(N);
      Outer.printLocation(N.Loc);
    }
    if (N.Kind == Op::Set)
      Registers[N.registerIndex()].Ty = N.Ty;
  }

  bool printInfix(const Node &N, unsigned Precedence) {
    const syntax::Infix *Form = find_if(
        syntax::Infixes, [&](const auto &Row) { return Row.Kind == N.Kind; });
    bool IsSet = N.Kind == Op::Set;
    if ((!IsSet && Form == std::end(syntax::Infixes)) || Outer.shows(N.Loc) ||
        !hasDefaultText(N))
      return false;
    bool IsEnclosed = (IsSet ? 0 : Form->Precedence) < Precedence;
    OS << (IsEnclosed ? "(" : "");
    if (IsSet) {
      OS << registerName(N.registerIndex()) << " = ";
      print(F.operand(N, 0));
    } else {
      print(F.operand(N, 0), Form->Precedence);
      OS << ' ' << Form->Token << ' ';
      print(F.operand(N, 1), Form->Precedence + 1);
    }
    OS << (IsEnclosed ? ")" : "");
    return true;
  }

  void printBlock(const Node &N) {
    OS << '{';
    Indent += 2;
    for (NodeId Step : F.operands(N)) {
      (OS << '\n').indent(Indent);
      print(F.Nodes[Step]);
    }
    Indent -= 2;
    if (N.NumOperands)
      (OS << '\n').indent(Indent);
    OS << '}';
    if (N.Ty != Type::Void)
      OS << ':' << typeName(N.Ty);
  }

  /// Prints a literal, or an operation that its one attribute can stand for.
  bool printLeaf(const Node &N) {
    if (N.Kind == Op::Const) {
      std::string Text = literal(N.Ty, N.bits());
      OS << Text;
      return !Text.empty();
    }
    if (!is_contained({Op::Get, Op::Local, Op::Global, Op::Function, Op::Label,
                       Op::Special},
                      N.Kind) ||
        (N.Kind == Op::Special && N.isImplicit()))
      return false;
    Attribute Which = infoOf(N.Kind).Wide;
    OS << attribute(infoOf(Which), N.get(Which));
    if (N.Kind == Op::Label)
      OS << ':';
    else if (!hasDefaultType(N))
      OS << ':' << typeName(N.Ty);
    return true;
  }

  void printInFull(const Node &N) {
    const OpInfo &Info = infoOf(N.Kind);
    OS << opName(N.Kind);
    if (!hasDefaultType(N))
      OS << '.' << typeName(N.Ty);
    SmallVector<std::string, 2> Attributes;
    for (Attribute Which : {Info.Wide, Info.Narrow})
      if (Which != Attribute::None && isWorthPrinting(N, Which))
        Attributes.push_back(attribute(infoOf(Which), N.get(Which)));
    if (!Attributes.empty())
      OS << '[' << join(Attributes, ", ") << ']';
    if (!hasDefaultText(N))
      OS << ' ' << quote(U.Strings[N.Text]);
    if (!Info.MostOperands)
      return;
    OS << '(';
    interleaveComma(F.operands(N), OS, [&](NodeId Id) { print(F.Nodes[Id]); });
    OS << ')';
  }

  static bool isWorthPrinting(const Node &N, Attribute Which) {
    AttributeForm Form = infoOf(Which).Form;
    // An enumerator is named even if it is the first, except for the vote of a
    // barrier that has none.
    return N.get(Which) != syntax::defaultValue(Which) ||
           Form >= AttributeForm::Register ||
           (Form == AttributeForm::Enumerator &&
            (N.Kind != Op::Barrier || N.NumOperands));
  }

  std::string attribute(const AttributeInfo &Info, int64_t Value) {
    switch (Info.Form) {
    case AttributeForm::Bool:
      return Info.Name.str();
    case AttributeForm::Number:
      return (Info.Name + "=" + Twine(Value)).str();
    case AttributeForm::Struct: {
      auto [SizeBytes, AlignBytes] = decode<EnclosingStruct>(Value);
      return (Info.Name + "=" + Twine(SizeBytes) + "/" + Twine(AlignBytes))
          .str();
    }
    case AttributeForm::Enumerator:
      return Info.Spell(Value).str();
    case AttributeForm::Flags: {
      SmallVector<StringRef> Flags;
      for (; Value; Value &= Value - 1)
        Flags.push_back(Info.Spell(Value & -Value));
      return join(Flags, ", ");
    }
    case AttributeForm::Register:
      return registerName(Value).str();
    case AttributeForm::Label:
      return labelName(Value).str();
    case AttributeForm::Local:
      return Locals[Value];
    case AttributeForm::Global:
      return Outer.Globals[Value];
    case AttributeForm::Function:
      return Outer.Functions[Value];
    }
    llvm_unreachable("every form is handled");
  }

  UnitPrinter &Outer;
  const Unit &U;
  raw_ostream &OS;
  const Function &F;
  Namer RegisterNames{'%'}, LabelNames{'^'};
  std::vector<Register> Registers;
  std::vector<std::string> Labels, Locals;
  unsigned Indent = 0;
};

} // namespace

void print(const Unit &U, const Function &F, raw_ostream &OS) {
  UnitPrinter Outer(U, OS, {});
  FunctionPrinter(Outer, F).print();
}

void print(const Unit &U, raw_ostream &OS, PrintOptions Options) {
  UnitPrinter Outer(U, OS, Options);
  Outer.printHeader();
  for (LayoutId Id = 1; Id < U.Layouts.size(); ++Id)
    Outer.printLayout(Id);
  for (auto [G, Name] : zip(U.Globals, Outer.Globals))
    Outer.printGlobal(G, Name);
  for (const Function &F : U.Functions)
    FunctionPrinter(Outer, F).print();
  for (const SkippedKernel &Kernel : U.SkippedKernels)
    Outer.printSkipped(Kernel);
}

} // namespace smemlint::ir
