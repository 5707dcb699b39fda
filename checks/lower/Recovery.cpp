// Stands in for code that has no lowering, or that an error made Clang drop.
//
// What such code may have done is judged from its tokens. Assuming too much
// costs findings; assuming too little invents them.

#include "checks/lower/FunctionLowering.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace smemlint::lowering {
namespace {

struct Word {
  tok::TokenKind Kind = tok::unknown;
  StringRef Text;
};

/// The tokens of \p Text, less directives and the code that they may disable.
SmallVector<Word> tokenize(StringRef Text, const LangOptions &Language) {
  SmallVector<Word> Words;
  // The lexer wants a terminated buffer.
  std::string Buffer = Text.str();
  const char *Begin = Buffer.c_str();
  Lexer Raw(SourceLocation(), Language, Begin, Begin, Begin + Buffer.size());
  bool InDirective = false, AfterHash = false;
  unsigned Conditionals = 0;
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);) {
    StringRef Spelling = Text.substr(
        Raw.getBufferLocation() - Begin - T.getLength(), T.getLength());
    if (AfterHash && Spelling == "endif")
      Conditionals -= Conditionals != 0;
    else if (AfterHash && (Spelling.starts_with("if") ||
                           (Spelling.starts_with("el") && !Conditionals)))
      ++Conditionals;
    AfterHash = T.isAtStartOfLine() && T.is(tok::hash);
    InDirective = AfterHash || (InDirective && !T.isAtStartOfLine());
    if (!InDirective && !Conditionals)
      Words.push_back({T.getKind(), Spelling});
  }
  return Words;
}

bool containsAny(StringRef Name, std::initializer_list<StringRef> Parts) {
  return llvm::any_of(
      Parts, [&](StringRef Part) { return Name.contains_insensitive(Part); });
}

bool isAssignment(tok::TokenKind Kind) {
  return llvm::is_contained({tok::equal, tok::plusequal, tok::minusequal,
                             tok::starequal, tok::slashequal, tok::percentequal,
                             tok::ampequal, tok::pipeequal, tok::caretequal,
                             tok::lesslessequal, tok::greatergreaterequal,
                             tok::plusplus, tok::minusminus},
                            Kind);
}

/// How a piece of lost text uses its names.
struct Survey {
  llvm::SmallSetVector<StringRef, 8> Named, Assigned, Passed;
  bool Calls = false, Stores = false, Syncs = false, Leaves = false,
       Checks = false, Compares = false, Indirects = false;

  explicit Survey(ArrayRef<Word> Words) {
    for (size_t I = 0; I < Words.size(); ++I) {
      Stores |= isAssignment(Words[I].Kind);
      Indirects |= llvm::is_contained(
          {tok::l_square, tok::star, tok::arrow, tok::period}, Words[I].Kind);
      Compares |= llvm::is_contained({tok::less, tok::lessequal, tok::greater,
                                      tok::greaterequal, tok::equalequal,
                                      tok::exclaimequal},
                                     Words[I].Kind);
      if (Words[I].Kind == tok::raw_identifier)
        addName(Words, I);
    }
  }

private:
  void addName(ArrayRef<Word> Words, size_t I) {
    auto KindAt = [&](size_t At) {
      return At < Words.size() ? Words[At].Kind : tok::unknown;
    };
    StringRef Name = Words[I].Text;
    tok::TokenKind Before = KindAt(I - 1), After = KindAt(I + 1);
    Syncs |= containsAny(Name, {"sync", "barrier"}) || Name == "asm";
    Leaves |= llvm::is_contained<StringRef>({"return", "throw", "goto", "break",
                                             "continue", "exit", "abort",
                                             "cudaFuncSetAttribute"},
                                            Name);
    if (After == tok::l_paren || After == tok::less)
      Checks |= containsAny(
          Name, {"assert", "check", "require", "ensure", "enforce", "verify"});
    Calls |=
        (After == tok::l_paren &&
         !llvm::is_contained<StringRef>(
             {"if", "for", "while", "switch", "sizeof", "return"}, Name)) ||
        (Before == tok::less && After == tok::greater) ||
        After == tok::coloncolon;
    if (Before == tok::period || Before == tok::arrow)
      return;
    Named.insert(Name);
    bool StartsItem = llvm::is_contained({tok::l_paren, tok::comma, tok::equal},
                                         KindAt(I - 2));
    if (isAssignment(After) || Before == tok::plusplus ||
        Before == tok::minusminus || Before == tok::greatergreater ||
        (Before == tok::amp && (StartsItem || KindAt(I - 2) == tok::r_paren)))
      Assigned.insert(Name);
    else if (llvm::is_contained({tok::l_paren, tok::comma}, Before) &&
             llvm::is_contained({tok::r_paren, tok::comma}, After))
      Passed.insert(Name);
  }
};

/// Whether \p D looks made to receive a result: it starts as nothing, or zero.
bool awaitsValue(const ValueDecl *D) {
  const auto *VD = dyn_cast<VarDecl>(D);
  if (!VD || isa<ParmVarDecl>(VD) || VD->isInvalidDecl())
    return false;
  const auto *Literal =
      VD->getInit() ? dyn_cast<IntegerLiteral>(VD->getInit()->IgnoreImpCasts())
                    : nullptr;
  return !VD->getInit() || (Literal && Literal->getValue().isZero());
}

/// The callee's name and the arguments of a call that did not resolve.
std::pair<StringRef, SmallVector<const Expr *>> unresolvedCall(const Expr *E) {
  SmallVector<const Expr *> Parts;
  if (isa<RecoveryExpr, CallExpr>(E))
    for (const Stmt *Child : E->children())
      Parts.push_back(cast_or_null<Expr>(Child));
  const auto *Callee = Parts.empty()
                           ? nullptr
                           : dyn_cast_or_null<UnresolvedLookupExpr>(Parts[0]);
  if (!Callee || !Callee->getName().isIdentifier())
    return {};
  Parts.erase(Parts.begin());
  return {Callee->getName().getAsIdentifierInfo()->getName(), Parts};
}

} // namespace

NodeId FunctionLowering::clobber(const ValueDecl *D, StringRef Reason,
                                 SourceRange Range) {
  auto It = Variables.find(D);
  if (It == Variables.end())
    return Nothing;
  Place P = referent(It->second);
  if (P.Ty.isConstant(U.Context) || P.Kind == Place::Value)
    return Nothing;
  if (P.Kind == Place::Memory)
    return forget(P.Node, U.sizeOf(P.Ty), Range);
  return store(P, unmodelled(B.type(P.Node), Reason, 0, Range));
}

NodeId FunctionLowering::unsupported(const Stmt *S, Type Ty, StringRef What) {
  std::string Reason = What.str();
  if (const auto *E = dyn_cast<Expr>(S);
      Reason.empty() && E && E->containsErrors())
    Reason = U.whyBroken(S->getSourceRange());
  if (Reason.empty())
    Reason = "the construct '" + U.Sources.excerpt(S->getSourceRange()) + "'";
  SourceRange Range = S->getSourceRange();
  Steps Result(B);
  uint16_t Effects = 0;
  VariableSet Seen;
  // No recursion, for this also stands in for what is nested too deeply.
  for (SmallVector<const Stmt *> Work{S}; !Work.empty();) {
    const Stmt *Next = Work.pop_back_val();
    if (!Next)
      continue;
    llvm::append_range(Work, Next->children());
    const auto *E = dyn_cast<Expr>(Next);
    if (isa<CallExpr, AsmStmt, AtomicExpr, ReturnStmt, IndirectGotoStmt>(Next))
      Effects |= AllEffects;
    else if (E && modifiedOperand(E))
      Effects |= ir::MayStoreAnywhere;
    if (const auto *Ref = dyn_cast<DeclRefExpr>(Next);
        Ref && Effects && Seen.insert(Ref->getDecl()).second)
      Result.add(clobber(Ref->getDecl(), Reason, Range));
  }
  return Result.finish(unmodelled(Ty, Reason, Effects, Range));
}

NodeId FunctionLowering::lostText(StringRef Text, Type Ty, SourceRange Range,
                                  uint16_t Effects) {
  Survey Uses(tokenize(Text, U.Context.getLangOpts()));
  std::string Reason = U.whyBroken(Range);
  bool OnHost = Runs == Side::Host;
  Steps S(B);
  bool NamesNumber = false;
  const auto Assigned = Uses.Assigned;
  for (const auto &[D, P] : Variables) {
    if (!D->getIdentifier() || !Uses.Named.contains(D->getName()))
      continue;
    StringRef Name = D->getName();
    NamesNumber |= !D->isInvalidDecl() && P.Ty->isIntegerType();
    // Host code passes its sizes to every library; few of those change them.
    bool MayChange =
        Assigned.contains(Name) ||
        (isAggregate(P.Ty.getNonReferenceType())
             ? Uses.Stores || Uses.Calls
             : Uses.Passed.contains(Name) && Uses.Calls &&
                   (OnHost ? awaitsValue(D) : !P.Ty->isPointerType()));
    if (MayChange)
      S.add(clobber(D, Reason, Range));
    else if (OnHost && P.Ty->isObjectPointerType() && Uses.Stores &&
             Uses.Indirects)
      S.add(forget(load(P), 0, Range));
    if (P.Kind == Place::Register && !P.Ty->isReferenceType())
      Uses.Assigned.remove(Name);
  }
  // What is assigned and is no local is a global, or a field of this object.
  for (StringRef Name : Uses.Assigned)
    for (const NamedDecl *D : U.Context.getTranslationUnitDecl()->lookup(
             &U.Context.Idents.get(Name)))
      if (const auto *VD = dyn_cast<VarDecl>(D);
          VD && OnHost && !VD->isInvalidDecl() &&
          !VD->getType().isConstQualified())
        S.add(forget(address(variable(VD, nullptr)), 0, Range));
  if (This.Node != Nothing && !Uses.Assigned.empty())
    S.add(forget(This.Node, U.sizeOf(This.Ty), Range));
  if (!OnHost) {
    // The text may name a shared array of the file, or reach one by a call.
    if (Uses.Calls ||
        (Uses.Stores && (Uses.Indirects || !Uses.Assigned.empty())))
      Effects |= ir::MayStoreAnywhere;
    if (Uses.Calls || Uses.Syncs)
      Effects |= ir::MayBeBarrier;
  }
  if (Uses.Leaves || (Uses.Checks && (Uses.Compares || NamesNumber)))
    Effects |= ir::MayDivert;
  return S.finish(unmodelled(Ty, Reason, Effects, Range));
}

NodeId FunctionLowering::lostBetween(SourceLocation After,
                                     SourceLocation Before) {
  if (After.isInvalid() || Before.isInvalid())
    return Nothing;
  const SourceManager &SM = U.Context.getSourceManager();
  const LangOptions &Language = U.Context.getLangOpts();
  // Find a file, or a macro's body or argument, that holds both tokens.
  SourceLocation From = SM.getExpansionRange(After).getEnd();
  SourceLocation To = SM.getExpansionLoc(Before);
  bool InMacro = !(From < To);
  if (InMacro) {
    From = SM.getFileLoc(After);
    To = SM.getFileLoc(Before);
  }
  if (!(From < To)) {
    From = SM.getSpellingLoc(After);
    To = SM.getSpellingLoc(Before);
  }
  From = Lexer::getLocForEndOfToken(From, 0, SM, Language);
  StringRef Text;
  if (From.isValid() && From < To && SM.isWrittenInSameFile(From, To))
    Text = Lexer::getSourceText(CharSourceRange::getCharRange(From, To), SM,
                                Language);
  if (!InMacro && Text.ltrim(" \t\r\n;").empty())
    return Nothing;

  if (InMacro) {
    // The text between two tokens of a macro is only a guess, so it takes an
    // error to believe that something is missing.
    bool HasError = llvm::any_of(U.Errors, [&](const RecoveredError &Error) {
      return llvm::any_of(Error.Places, [&](SourceLocation Place) {
        return SM.getExpansionLoc(Place) == SM.getExpansionLoc(Before) &&
               SM.isBeforeInTranslationUnit(After, Place) &&
               SM.isBeforeInTranslationUnit(Place, Before);
      });
    });
    return HasError ? lostText(Text, Type::Void, {After, Before},
                               Text.empty() ? AllEffects : 0)
                    : Nothing;
  }

  // A statement that uses a broken declaration is dropped with no new error.
  Text = Text.ltrim(" \t\r\n;");
  SourceRange Gap(To.getLocWithOffset(-static_cast<int>(Text.size())),
                  To.getLocWithOffset(-1));
  SmallVector<Word> Words = tokenize(Text, Language);
  bool HasStatement = llvm::any_of(Words, [](const Word &W) {
    return W.Kind == tok::semi || W.Kind == tok::r_brace;
  });
  bool HasError = !U.errorIn(Gap).empty();
  if (!HasStatement && !HasError)
    return Nothing;
  if (!Words.empty())
    Gap.setBegin(Gap.getBegin().getLocWithOffset(
        HasError ? 0 : Words[0].Text.data() - Text.data()));
  // Code under an #if is not surveyed, and a macro may hide anything.
  bool IsObscure = Text.contains("#if") || Text.contains("#el");
  return lostText(Text, Type::Void, Gap,
                  IsObscure && HasError ? AllEffects : 0);
}

NodeId FunctionLowering::lostAt(const NullStmt *Null) {
  // Clang puts an empty statement where one arm of an `if` was dropped.
  const SourceManager &SM = U.Context.getSourceManager();
  SourceLocation Begin = Null->getSemiLoc();
  if (Begin.isInvalid())
    return Nothing;
  auto [File, Offset] = SM.getDecomposedSpellingLoc(Begin);
  StringRef Text = SM.getBufferData(File).substr(Offset).take_until(
      [](char C) { return C == ';'; });
  if (Text.empty())
    return Nothing;
  return lostText(
      Text, Type::Void,
      {Begin, Begin.isFileID() ? Begin.getLocWithOffset(Text.size()) : Begin});
}

std::optional<NodeId> FunctionLowering::brokenQuery(StringRef Text,
                                                    SourceRange Range) {
  // `tensor.size(0)`, `tensor.sizes()[1]`: a name, and then no variables.
  SmallVector<Word> Words = tokenize(Text, U.Context.getLangOpts());
  if (Runs != Side::Host || Words.size() < 3 ||
      Words[0].Kind != tok::raw_identifier ||
      !llvm::is_contained({tok::period, tok::arrow}, Words[1].Kind))
    return std::nullopt;
  std::string Key = Words[0].Text.str();
  for (auto [Previous, W] : llvm::zip(Words, llvm::drop_begin(Words))) {
    bool IsMember = Previous.Kind == tok::period || Previous.Kind == tok::arrow;
    bool IsNegative = W.Kind == tok::minus && Previous.Kind == tok::l_paren;
    if (!IsMember && !IsNegative &&
        !llvm::is_contained({tok::period, tok::arrow, tok::l_paren,
                             tok::r_paren, tok::l_square, tok::r_square,
                             tok::numeric_constant},
                            W.Kind))
      return std::nullopt;
    Key += W.Text;
  }
  // A valid object's failed method may well have changed it.
  for (const auto &[D, P] : Variables)
    if (D->getIdentifier() && D->getName() == Words[0].Text &&
        !D->isInvalidDecl() && isAggregate(P.Ty.getNonReferenceType()))
      return std::nullopt;
  auto [It, IsNew] = Queries.try_emplace(Key);
  if (IsNew)
    It->second = Prologue.save(input(Type::I64, Key, Range));
  return It->second;
}

std::optional<NodeId> FunctionLowering::brokenGuard(const Expr *E) {
  auto [Name, Args] = unresolvedCall(E);
  if (Args.empty() || !Args[0] ||
      !llvm::is_contained<StringRef>({"TORCH_CHECK", "TORCH_INTERNAL_ASSERT",
                                      "TORCH_CHECK_VALUE", "STD_TORCH_CHECK",
                                      "AT_ASSERT", "AT_ASSERTM", "AT_CHECK"},
                                     Name))
    return std::nullopt;
  return B.branch(Type::Void, B.negate(value(Args[0])),
                  B.node(Op::Exit, Type::Void, {}, {.Loc = loc(E)}), Nothing,
                  loc(Args[0]));
}

std::optional<NodeId> FunctionLowering::brokenDimensions(const Place &To,
                                                         const Expr *E) {
  if (className(To.Ty) != "dim3")
    return std::nullopt;
  SmallVector<const Expr *, 3> Axes;
  if (isa<ParenListExpr, InitListExpr, CXXUnresolvedConstructExpr>(E))
    for (const Stmt *Child : E->children())
      Axes.push_back(cast<Expr>(Child));
  else if (isa<BinaryOperator>(E) ||
           (isa<RecoveryExpr>(E) &&
            U.Sources.text(E->getSourceRange()).find_first_of("(,{") ==
                StringRef::npos))
    Axes.push_back(E);
  if (Axes.empty() || llvm::any_of(Axes, [](const Expr *Axis) {
        return isAggregate(Axis->getType());
      }))
    return std::nullopt;
  Steps S(B);
  for (size_t I = 0; I < 3; ++I)
    S.add(store({Place::Memory, B.offset(To.Node, 4 * I),
                 U.Context.UnsignedIntTy, To.Range},
                I < Axes.size() ? value(Axes[I]) : B.u32(1)));
  return S.finish();
}

NodeId FunctionLowering::broken(const Expr *E) {
  SourceRange Range = E->getSourceRange();
  if (std::optional<NodeId> Guard = brokenGuard(E))
    return *Guard;
  SmallVector<const Expr *> Parts;
  for (const Stmt *Child : E->children())
    if (const auto *Part = dyn_cast_or_null<Expr>(Child))
      Parts.push_back(Part);
  if (const auto *Ref = dyn_cast<DeclRefExpr>(Parts.size() == 1 ? Parts[0] : E);
      Ref && Ref->getSourceRange() == Range && !isAggregate(Ref->getType()))
    return load(variable(Ref->getDecl(), Ref));
  // `int n = broken` wraps the initialiser once more; so does a cast.
  if (Parts.size() == 1 && Parts[0]->isTypeDependent() &&
      (Parts[0]->getSourceRange() == Range || isa<CastExpr>(E)))
    return value(Parts[0]);
  StringRef Text = U.Sources.text(Range);
  // Of a use of a broken variable, Clang may keep only the place.
  for (const auto &[D, P] : llvm::reverse(Variables))
    if (D->getIdentifier() && D->getName() == Text &&
        !isAggregate(P.Ty.getNonReferenceType()))
      return load(variable(D, E));
  if (std::optional<NodeId> Query = brokenQuery(Text, Range))
    return *Query;

  Steps S(B);
  for (const Expr *Part : Parts) {
    const Expr *Inner = unwrap(Part);
    const auto *Lambda = dyn_cast<LambdaExpr>(Inner);
    if (Lambda && unresolvedCall(E).first.contains("DISPATCH") &&
        takesNothing(Lambda->getLambdaClass()))
      S.add(invoke(Lambda));
    else if (Lambda)
      S.add(escapeLambda(Inner));
    else if (!isa<InitListExpr, ParenListExpr>(Inner) &&
             !Inner->isTypeDependent() && !Inner->hasPlaceholderType())
      S.add(discard(Inner));
  }
  Type Ty = isAggregate(E->getType()) ? Type::Void : U.typeOf(E->getType());
  // The text of a macro's use says little about what its body does.
  bool IsHidden = Runs != Side::Host && Range.getBegin().isMacroID();
  // An element of a broken array may be the target of an assignment around it.
  uint16_t Effects = IsHidden ? ir::MayStoreAnywhere | ir::MayBeBarrier
                     : Runs != Side::Host && Text.contains('[')
                         ? ir::MayStoreAnywhere
                         : 0;
  return S.finish(lostText(Text, Ty, Range, Effects));
}

NodeId FunctionLowering::brokenDeclaration(const VarDecl *VD,
                                           SourceRange Statement) {
  // To Clang, `unknown::function(x);` declares x.
  StringRef Head = U.Sources.text({Statement.getBegin(), VD->getLocation()});
  if (VD->getIdentifier() &&
      Head.drop_back(std::min(Head.size(), VD->getName().size()))
          .rtrim()
          .ends_with("("))
    return lostText(U.Sources.text(Statement), Type::Void, Statement);
  StringRef Text = U.Sources.text({VD->getLocation(), Statement.getEnd()});
  Text = Text.drop_while([](char C) { return !StringRef("=({").contains(C); });
  Text.consume_front("=");
  Text = Text.trim(" \t\r\n;");
  if (VD->hasAttr<CUDASharedAttr>() || isAggregate(VD->getType()))
    return lostText(Text, Type::Void, Statement);

  Place P{Place::Register, B.get(Type::I64, B.newRegister()),
          U.Context.LongLongTy, VD->getLocation(), VD};
  if (InMemory.contains(VD))
    P = {Place::Memory, temporary(P.Ty), P.Ty, P.Range, VD};
  NodeId Value = Nothing;
  if (std::optional<NodeId> Query = brokenQuery(Text, Statement))
    Value = *Query;
  else if (VD->getInit() && !isAggregate(VD->getInit()->getType()))
    Value = value(VD->getInit());
  else
    Value = lostText(Text, Type::I64, Statement);
  if (!VD->isInvalidDecl() && Variables.contains(VD))
    P = Variables[VD];
  Variables[VD] = P;
  return store(P, Value);
}

} // namespace smemlint::lowering
