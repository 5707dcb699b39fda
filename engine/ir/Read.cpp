// Reads the declarations of a unit.

#include "engine/ir/Read.h"
#include "engine/ir/Reader.h"
#include "engine/ir/Verify.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace smemlint::ir::syntax {

StringId ReadContext::intern(StringRef Text) {
  if (Text.empty())
    return 0;
  auto [It, IsNew] = Strings.try_emplace(Text, U.Strings.size());
  if (IsNew)
    U.Strings.emplace_back(Text);
  return It->second;
}

Type ReadContext::readType() {
  std::optional<Type> Ty = typeNamed(In.peek().Text);
  if (!Ty)
    In.failExpecting("a type");
  In.take();
  return Ty.value_or(Type::I32);
}

std::optional<LocId> ReadContext::readLocation() {
  // Each location holds the next, its place in a macro.
  LocId Outermost = U.Locations.size();
  while (In.continuesLine() && In.accept("at")) {
    In.expect("(");
    if (U.Locations.size() > Outermost)
      U.Locations.back().InMacro = U.Locations.size();
    Location &At = U.Locations.emplace_back();
    At.File = intern(In.at(TokenKind::String) ? In.take().Value : U.Path);
    At.Line = In.expectInteger(UINT32_MAX);
    In.expect(":");
    At.Column = In.expectInteger(UINT32_MAX);
    In.expect("-");
    At.EndLine = In.expectInteger(UINT32_MAX);
    In.expect(":");
    At.EndColumn = In.expectInteger(UINT32_MAX);
    At.InLibrary = In.accept("inLibrary");
  }
  if (U.Locations.size() == Outermost)
    return std::nullopt;
  for (size_t I = Outermost; I < U.Locations.size(); ++I)
    In.expect(")");
  return Outermost;
}

LocId ReadContext::locate(const Token &First) {
  if (IsLocated)
    return 0;
  const Token &Last = In.previous();
  U.Locations.push_back(
      {intern(U.Path), First.Line, First.Column, Last.Line,
       static_cast<uint32_t>(Last.Column + Last.Text.size())});
  return U.Locations.size() - 1;
}

namespace {

/// Reads the `name` and `name=value` on the rest of a line, and gives them or
/// their defaults to the fields of Syntax.h.
class FieldReader {
public:
  explicit FieldReader(ReadContext &Context)
      : Context(Context), In(Context.In) {
    while (In.at(TokenKind::Word) && In.continuesLine() &&
           !is_contained<StringRef>({"at", "local"}, In.peek().Text)) {
      Field &Next = Fields.emplace_back(Field{In.take()});
      // With a space before it, `=` starts a body or an initial value.
      if (In.peek().Text.begin() == Next.Name.Text.end() && In.accept("="))
        Next.Value = In.take();
    }
  }

  void rejectUnused() {
    if (!Fields.empty())
      In.fail(Fields[0].Name, "unexpected field '" + Fields[0].Name.Text + "'");
  }

  void flag(StringRef Name, bool &To, bool Default) {
    std::optional<Field> Given = take(Name);
    To = Given ? Given->Value.Text != "false" : Default;
    if (Given &&
        !is_contained<StringRef>({"", "true", "false"}, Given->Value.Text))
      In.fail(Given->Name, "'" + Name + "' takes true or false");
  }
  template <typename Integer>
  void number(StringRef Name, Integer &To, uint64_t Default) {
    To = Default;
    if (std::optional<Field> Given = take(Name);
        Given && Given->Value.Text.getAsInteger(0, To))
      In.fail(Given->Name, "'" + Name + "' takes an integer");
  }
  void text(StringRef Name, StringId &To, StringRef Default) {
    std::optional<Field> Given = take(Name);
    To = Context.intern(Given ? Given->Value.Value : Default);
    if (Given && Given->Value.Kind != TokenKind::String)
      In.fail(Given->Name, "'" + Name + "' takes a string");
  }

private:
  struct Field {
    Token Name, Value;
  };

  std::optional<Field> take(StringRef Name) {
    Field *It = find_if(Fields, [&](Field &F) { return F.Name.Text == Name; });
    if (It == Fields.end())
      return std::nullopt;
    Field Found = std::move(*It);
    Fields.erase(It);
    return Found;
  }

  ReadContext &Context;
  Lexer &In;
  SmallVector<Field, 2> Fields;
};

class UnitReader {
public:
  explicit UnitReader(StringRef Text)
      : Context(Text), In(Context.In), U(Context.U) {}

  Expected<Unit> read() {
    U.Path = "/test.ir";
    if (In.accept("unit"))
      readHeader();
    while (!In.at(TokenKind::End))
      readDeclaration();
    resolveSymbols();
    if (Error Failure = In.error())
      return Failure;
    if (Error Failure = verify(U))
      return Failure;
    return std::move(U);
  }

private:
  /// A `@name` in a function's node, or in a global's initial value.
  struct PendingUse {
    bool InFunction;
    size_t Owner;
    SymbolUse Use;
  };

  void readHeader() {
    U.Path = In.expect(TokenKind::String, "a path").Value;
    if (In.at(TokenKind::Number))
      U.ParsedArch = In.expectInteger(UINT32_MAX);
    U.IsArchSpecific = In.accept("specific");
    if (In.accept("for"))
      while (In.at(TokenKind::Number))
        U.TargetArchs.push_back(In.expectInteger(UINT32_MAX));
    Context.IsLocated = In.accept("located");
  }

  void readDeclaration() {
    if (In.accept("kernel") || In.accept("function"))
      return readFunction(In.previous().Text == "kernel");
    if (In.accept("skipped"))
      return readSkipped();
    if (In.accept("layout"))
      return readLayout();
    for (auto [I, Name] : enumerate(SpaceNames))
      if (In.accept(Name))
        return readGlobal(static_cast<Space>(I));
    In.failExpecting("a declaration");
  }

  Token declare(Op Kind, uint32_t Index) {
    Token Name = In.expectName('@');
    if (!Context.Symbols.try_emplace(Name.Text, Kind, Index).second)
      In.fail(Name, "'" + Name.Text + "' is declared twice");
    return Name;
  }

  void readFields(function_ref<void(FieldReader &)> Map) {
    FieldReader Fields(Context);
    Map(Fields);
    Fields.rejectUnused();
  }

  Token readWordOrString(const Twine &What) {
    return In.at(TokenKind::String) ? In.take()
                                    : In.expect(TokenKind::Word, What);
  }

  void readGlobal(Space Where) {
    Global G{.Where = Where};
    Token Element = readWordOrString("an element type");
    G.ElementType = Context.intern(Element.Value);
    Token Name = declare(Op::Global, U.Globals.size());
    G.Name = Context.intern(Name.Value);
    G.Loc = Context.locate(Name);
    while (In.accept("[")) {
      G.Extents.push_back(In.at(TokenKind::Number) ? In.expectInteger() : 0);
      In.expect("]");
    }
    readFields([&](FieldReader &Fields) {
      mapGlobal(Fields, G, Name.Value, Element.Value);
    });
    G.Loc = Context.readLocation().value_or(G.Loc);
    G.HasInitial = In.accept("=");
    if (G.HasInitial)
      readInitial(G);
    U.Globals.push_back(std::move(G));
  }

  void readInitial(Global &G) {
    In.expect("{");
    while (!In.closes("}")) {
      if (!G.Initial.empty())
        In.expect(",");
      uint64_t OffsetBytes = In.expectInteger();
      In.expect("=");
      Token First = In.peek();
      Function Scratch;
      ExpressionReader Reader(Context, Scratch);
      NodeId Root = Reader.read();
      const Node &N = Scratch.Nodes[Root];
      if (N.Kind != Op::Const && N.Kind != Op::Global)
        In.fail(First, "expected a constant or a '@name'");
      for (SymbolUse &Use : Reader.takeSymbolUses())
        Pending.push_back({false,
                           U.Globals.size(),
                           {static_cast<NodeId>(G.Initial.size()), Use.Name}});
      G.Initial.push_back(
          {OffsetBytes, N.Ty, N.Kind, N.Kind == Op::Const ? N.bits() : 0});
    }
  }

  void readLayout() {
    Token Number = In.peek();
    if (In.expectInteger(UINT32_MAX) != U.Layouts.size())
      In.fail(Number, "layouts are numbered in order, from 1");
    Layout &L = U.Layouts.emplace_back();
    readFields([&](FieldReader &Fields) { mapLayout(Fields, L); });
    In.expect("{");
    while (!In.closes("}")) {
      if (!L.Members.empty())
        In.expect(",");
      Member &M = L.Members.emplace_back();
      M.OffsetBytes = In.expectInteger(UINT32_MAX);
      In.expect("=");
      M.Ty = Context.readType();
      M.Name = Context.intern(In.expect(TokenKind::String, "a name").Value);
      readFields([&](FieldReader &Fields) { mapMember(Fields, M); });
    }
  }

  void readParameters(Function &F, ExpressionReader &Body) {
    In.expect("(");
    while (!In.closes(")")) {
      if (!F.Params.empty())
        In.expect(",");
      Param &P = F.Params.emplace_back();
      P.Ty = Context.readType();
      Token Name = In.expectName('%');
      P.Name = Context.intern(Name.Value);
      Body.addParameter(Name, P.Ty);
      readFields([&](FieldReader &Fields) { mapParam(Fields, P); });
    }
  }

  void readFunction(bool IsKernel) {
    Function F{.IsKernel = IsKernel};
    ExpressionReader Body(Context, F);
    Token Name = declare(Op::Function, U.Functions.size());
    F.Name = Context.intern(Name.Value);
    F.Loc = Context.locate(Name);
    readParameters(F, Body);
    if (In.accept("->"))
      F.Result = Context.readType();
    bool NamesResult = F.Result != Type::Void && In.atName('%');
    if (NamesResult)
      F.ResultRegister = Body.registerNamed(In.take());
    readFields(
        [&](FieldReader &Fields) { mapFunction(Fields, F, Name.Value); });
    F.Loc = Context.readLocation().value_or(F.Loc);
    while (In.accept("local")) {
      Token Local = In.expectName('&');
      In.expect("[");
      Body.addLocal(Local, In.expectInteger());
      In.expect("]");
    }
    F.HasBody = In.peek().Text == "{" || In.accept("=");
    if (F.HasBody && F.Result != Type::Void && !NamesResult)
      In.fail(Name, "name the register that holds the result: '-> i32 %r'");
    if (F.HasBody)
      F.Body = Body.read();
    for (SymbolUse &Use : Body.takeSymbolUses())
      Pending.push_back({true, U.Functions.size(), std::move(Use)});
    U.Functions.push_back(std::move(F));
  }

  void readSkipped() {
    Token Name = readWordOrString("a kernel's name");
    SkippedKernel Kernel{Context.intern(Name.Value), Context.locate(Name)};
    readFields([&](FieldReader &Fields) { mapSkippedKernel(Fields, Kernel); });
    Kernel.Loc = Context.readLocation().value_or(Kernel.Loc);
    U.SkippedKernels.push_back(Kernel);
  }

  void resolveSymbols() {
    for (const auto &[InFunction, Owner, Use] : Pending) {
      auto It = Context.Symbols.find(Use.Name.Text);
      if (It == Context.Symbols.end())
        return In.fail(Use.Name, "'" + Use.Name.Text + "' is not declared");
      auto [Kind, Index] = It->second;
      if (InFunction) {
        Node &N = U.Functions[Owner].Nodes[Use.Id];
        N.Kind = Kind;
        N.set({infoOf(Kind).Wide, Index});
      } else {
        InitialValue &Scalar = U.Globals[Owner].Initial[Use.Id];
        Scalar.Kind = Kind;
        Scalar.Value = Index;
      }
    }
  }

  ReadContext Context;
  Lexer &In;
  Unit &U;
  std::vector<PendingUse> Pending;
};

} // namespace
} // namespace smemlint::ir::syntax

llvm::Expected<smemlint::ir::Unit> smemlint::ir::parseText(StringRef Text) {
  return syntax::UnitReader(Text).read();
}
