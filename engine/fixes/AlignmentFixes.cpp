// Aligns a declaration, pads its rows, or rounds a carve up.

#include "engine/fixes/LaunchSite.h"
#include "clang/AST/Attr.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace smemlint::repair {
namespace {

/// How many variables and calls a pointer is followed back through.
constexpr unsigned MaxHops = 8;

/// The cast that gave a pointer its type.
struct Carve {
  const ExplicitCastExpr *Cast = nullptr;
  /// The statement that holds it.
  Position Where;
};

const Expr *returnedBy(const FunctionDecl *Function) {
  std::vector<const Expr *> Results;
  walk(Function->getBody(), [&](const Stmt *S) {
    if (const auto *Return = dyn_cast<ReturnStmt>(S))
      Results.push_back(Return->getRetValue());
  });
  return Results.size() == 1 ? Results[0] : nullptr;
}

class AlignmentProposer {
public:
  explicit AlignmentProposer(FixBuilder &Fixes)
      : Fixes(Fixes), Editor(Fixes.Editor), Context(Fixes.Code.context()),
        Evidence(Fixes.Found.Evidence),
        Align(std::to_string(Evidence.AlignBytes)) {}

  void run() {
    CallChain Chain =
        Fixes.Code.chainTo(Fixes.Found.Where, Fixes.Found, Role::Call);
    Variable = sharedVariable();
    if (Chain.empty() || !Variable || Evidence.Accesses.empty() ||
        !Evidence.AlignBytes)
      return;
    if (Evidence.Accesses[0].OffsetBytes % Evidence.AlignBytes == 0)
      Fixes.offer("align '" + Variable->getName() + "' to " + Align + " bytes",
                  alignDeclaration());
    proposePadding();
    Carve Made = carveOf(dyn_cast<Expr>(Chain[0].node()), Chain[0].Function);
    if (!Made.Cast)
      return;
    proposeAlignedField(Made);
    // Moving a piece is right only if its contents come through it.
    if (Evidence.Accesses[0].IsWrite &&
        !placeOf(Fixes.Found, Role::Carve).File.empty())
      proposeRounding(Made);
  }

private:
  const VarDecl *sharedVariable() {
    SourceSpan Wanted = placeOf(Fixes.Found, Role::Declaration);
    const VarDecl *Found = nullptr;
    for (const FunctionDecl *Function : Fixes.Code.functions())
      walk(Function->getBody(), [&](const Stmt *S) {
        const VarDecl *Each = isa<DeclRefExpr>(S) ? variableOf(S) : nullptr;
        if (!Each || !Each->hasAttr<CUDASharedAttr>() ||
            Each->getName() != Evidence.Object)
          return;
        if (holdsLineOf(Fixes.Code.spanOf(Each->getSourceRange()), Wanted))
          Found = Each;
      });
    return Found;
  }

  Edits alignDeclaration() const {
    if (Variable->hasExternalStorage() ||
        Context.getDeclAlign(Variable).getQuantity() >= Evidence.AlignBytes)
      return {};
    return Editor.prepend(Variable->getTypeSpecStartLoc(),
                          "__align__(" + Align + ") ");
  }

  /// Whether no code can depend on the distance between rows: each use picks a
  /// row by a variable, or a single element, and hands on no pitch with it.
  bool isUsedByRows(unsigned Rank) {
    bool IsSafe = true;
    for (const FunctionDecl *Function : Fixes.Code.functions())
      walk(Function, [&](const Position &Use) {
        if (!isa<DeclRefExpr>(Use.node()) || variableOf(Use.node()) != Variable)
          return;
        unsigned Depth = 0;
        bool PicksRow = false;
        Position At = Use.up();
        for (; isa<ImplicitCastExpr, ParenExpr, ArraySubscriptExpr>(At.node());
             At = At.up())
          if (const auto *Element = dyn_cast<ArraySubscriptExpr>(At.node()))
            PicksRow |=
                ++Depth < Rank && !constantOf(Element->getIdx(), Context);
        if (Depth >= Rank && !isa<UnaryOperator>(At.node()))
          return;
        while (isa<CastExpr, ParenExpr, UnaryOperator>(At.node()))
          At = At.up();
        const auto *Call = dyn_cast<CallExpr>(At.node());
        IsSafe &= PicksRow &&
                  !(Call && llvm::any_of(Call->arguments(), [](const Expr *E) {
                      return E->getType()->isIntegerType();
                    }));
      });
    return IsSafe;
  }

  void proposePadding() {
    TypeLoc Written = Variable->getTypeSourceInfo()->getTypeLoc();
    ArrayTypeLoc Row;
    unsigned Rank = 0;
    while (auto Array =
               Written.getUnqualifiedLoc().getAsAdjusted<ArrayTypeLoc>()) {
      Row = Array;
      Written = Array.getElementLoc();
      ++Rank;
    }
    if (Rank < 2 || !Row.getSizeExpr() || !isUsedByRows(Rank))
      return;
    int64_t Elements =
        Evidence.AlignBytes /
        Context.getTypeSizeInChars(Written.getType()).getQuantity();
    std::string Extent = Editor.text(Row.getSizeExpr());
    std::optional<int64_t> Length = constantOf(Row.getSizeExpr(), Context);
    if (Elements < 2 || !Length || *Length % Elements == 0)
      return;
    const auto *Top = dyn_cast<BinaryOperator>(bare(Row.getSizeExpr()));
    if (!Top || !Top->isAdditiveOp())
      Extent = Editor.factor(Row.getSizeExpr());
    std::string Padded = Extent == std::to_string(*Length)
                             ? std::to_string(llvm::alignTo(*Length, Elements))
                             : llvm::formatv("({0} + {1}) / {2} * {2}", Extent,
                                             Elements - 1, Elements)
                                   .str();
    Fixes.offer(
        "pad the rows of '" + Variable->getName() + "' to a multiple of " +
            Align + " bytes",
        alignDeclaration() +
            Editor.replace(Row.getSizeExpr()->getSourceRange(), Padded));
  }

  /// Follows the pointer of an access back through variables and helpers.
  Carve carveOf(const Expr *E, const FunctionDecl *Function) const {
    for (unsigned Hops = 0; E && Hops < MaxHops; ++Hops) {
      E = bare(E);
      if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E)) {
        Carve Made;
        walk(Function, [&](const Position &At) {
          if (At.node() == Cast && Cast->getType()->isPointerType())
            Made = {Cast, At.statement()};
        });
        return Made;
      }
      if (const VarDecl *Pointer = variableOf(E)) {
        E = isUnchanging(Pointer) ? Pointer->getInit() : nullptr;
      } else if (const auto *Copy = dyn_cast<CXXOperatorCallExpr>(E);
                 Copy && Copy->isAssignmentOp()) {
        E = Copy->getArg(Evidence.Accesses[0].IsWrite ? 0 : 1);
      } else if (const FunctionDecl *Callee = definitionCalledBy(E)) {
        Function = Callee;
        E = returnedBy(Callee);
      } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
        E = Element->getBase();
      } else if (isa<UnaryOperator, BinaryOperator, MemberExpr>(E)) {
        E = cast<Expr>(*E->child_begin());
      } else {
        break;
      }
    }
    return {};
  }

  /// The type pointed to, as the cast writes it.
  std::string pointeeOf(const Carve &Made) const {
    std::string Type = Editor.text(
        Made.Cast->getTypeInfoAsWritten()->getTypeLoc().getSourceRange());
    StringRef Pointee = StringRef(Type).rtrim();
    return Pointee.consume_back("*") ? Pointee.rtrim().str() : "";
  }

  void proposeAlignedField(const Carve &Made) {
    const auto *Member =
        dyn_cast<MemberExpr>(Made.Cast->getSubExpr()->IgnoreParenCasts());
    const auto *Field =
        Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
    // In dynamic memory, a larger structure would need a larger launch.
    if (!Field || !Field->getType()->isArrayType() ||
        Variable->hasExternalStorage())
      return;
    auto Offer = [&](const std::string &To) {
      Fixes.offer("declare '" + Field->getName() + "' with alignas(" + To + ")",
                  Editor.prepend(Field->getBeginLoc(), "alignas(" + To + ") "));
    };
    if (std::string Type = pointeeOf(Made);
        !Type.empty() && isa<CXXThisExpr>(bare(Member->getBase())))
      Offer(Type);
    Offer(Align);
  }

  /// Adds the most that rounding can skip to the launch's size, unless the size
  /// allows for alignment already.
  Edits growLaunch() {
    if (!Variable->hasExternalStorage())
      return {};
    std::vector<LaunchSite> Sites = launchSitesOf(Fixes);
    if (Sites.empty() || !Sites[0].Size)
      return Edits::impossible();
    const Expr *Size = Sites[0].Size;
    const VarDecl *Named = variableOf(Size);
    if (contains(Named && Named->hasInit() ? Named->getInit() : Size,
                 isAlignOf))
      return {};
    const auto *Top = dyn_cast<BinaryOperator>(bare(Size));
    bool IsSum = Top && (Top->isAdditiveOp() || Top->isMultiplicativeOp());
    std::string Grown =
        (IsSum ? Editor.text(Size) : Editor.factor(Size)) + " + " + Align;
    return Sites[0].SizeField.empty()
               ? setSize(Editor, Sites[0], Grown)
               : Editor.replace(Size->getSourceRange(), Grown);
  }

  static bool isAlignOf(const Stmt *S) {
    const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(S);
    return Trait && (Trait->getKind() == UETT_AlignOf ||
                     Trait->getKind() == UETT_PreferredAlignOf);
  }

  /// Corrects `alignof(int)` in code that rounds already, for the wrong type.
  Edits correctAlignOf(const Carve &Made, const std::string &Wanted) const {
    llvm::SmallSetVector<const Stmt *, 2> Wrong;
    auto Collect = [&](const Stmt *S) {
      if (isAlignOf(S) &&
          constantOf(cast<Expr>(S), Context) < int64_t(Evidence.AlignBytes))
        Wrong.insert(S);
    };
    walk(Made.Cast, [&](const Stmt *S) {
      Collect(S);
      if (const VarDecl *Part = variableOf(S);
          Part && Part->isLocalVarDecl() && Part->getType().isConstQualified())
        walk(Part->getInit(), Collect);
    });
    Edits Change;
    for (const Stmt *S : Wrong)
      Change += Editor.replace(S->getSourceRange(), Wanted);
    return Change;
  }

  /// In `base + offset` with an offset that moves on, later pieces follow the
  /// offset, so that is what has to be rounded.
  Edits roundCursor(const Carve &Made, const std::string &To) const {
    const auto *Sum = dyn_cast<BinaryOperator>(bare(Made.Cast->getSubExpr()));
    if (!Sum || Sum->getOpcode() != BO_Add ||
        !Sum->getLHS()->getType()->isPointerType() ||
        !Sum->getLHS()->getType()->getPointeeType()->isCharType())
      return {};
    std::string Offset = Editor.text(Sum->getRHS());
    bool Advances = contains(Made.Where.Path.front(), [&](const Stmt *S) {
      const auto *Step = dyn_cast<CompoundAssignOperator>(S);
      return Step && Editor.text(Step->getLHS()) == Offset;
    });
    if (!Advances || Offset.empty())
      return {};
    return Editor.insertBefore(Made.Where, Offset + " = (" + Offset + " + " +
                                               To + " - 1) / " + To + " * " +
                                               To + ";");
  }

  /// Whether a later pointer is made from what the carve was made from, and so
  /// would stay where it is while this piece grows into it.
  bool hasLaterSibling(const Carve &Made) const {
    bool IsPast = false, Found = false;
    walk(Made.Where.Path.front(), [&](const Stmt *S) {
      IsPast |= S == Made.Where.node();
      const auto *Declaration = dyn_cast<DeclStmt>(S);
      if (!IsPast || !Declaration || S == Made.Where.node())
        return;
      for (const Decl *D : Declaration->decls())
        if (const auto *Later = dyn_cast<VarDecl>(D);
            Later && Later->getType()->isPointerType())
          Found |= contains(Later->getInit(), [&](const Stmt *Part) {
            const VarDecl *Source = variableOf(Part);
            return Source && !Source->getType()->isArithmeticType() &&
                   (Source == Variable || mentions(Made.Cast, Source));
          });
    });
    return Found;
  }

  Edits roundAddress(const Carve &Made, const std::string &To) const {
    std::string Address =
        Editor.text(Made.Cast->getSubExprAsWritten()->IgnoreParens());
    std::string Pointer = Editor.text(
        Made.Cast->getTypeInfoAsWritten()->getTypeLoc().getSourceRange());
    if (Address.empty() || hasLaterSibling(Made) ||
        !Made.Cast->getSubExpr()->getType()->isPointerType() ||
        Made.Cast->getType()->getPointeeType().hasQualifiers() ||
        !isa<DeclStmt>(Made.Where.node()))
      return {};
    return Editor.replace(Made.Cast->getSourceRange(),
                          "reinterpret_cast<" + Pointer +
                              ">((reinterpret_cast<size_t>(" + Address +
                              ") + " + To + " - 1) & ~(" + To + " - 1))");
  }

  void proposeRounding(const Carve &Made) {
    std::string Type = pointeeOf(Made);
    if (Type.empty())
      return;
    std::string To = "alignof(" + Type + ")";
    Edits Room = growLaunch() + alignDeclaration();
    for (const Edits &Change : {correctAlignOf(Made, To), roundCursor(Made, To),
                                roundAddress(Made, To)})
      if (!Change.List.empty())
        Fixes.offer("round the start of the piece up to " + To, Change + Room);
  }

  FixBuilder &Fixes;
  const SourceEditor &Editor;
  const ASTContext &Context;
  const Witness &Evidence;
  std::string Align;
  const VarDecl *Variable = nullptr;
};

} // namespace

void proposeAlignment(FixBuilder &Fixes) { AlignmentProposer(Fixes).run(); }

} // namespace smemlint::repair
