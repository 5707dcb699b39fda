// Stands in for code that has no lowering, or that an error made Clang drop.
//
// What such code may have done is judged from its tokens. Assuming too much
// costs findings; assuming too little invents them.

#include "engine/clang/lower/FunctionLowering.h"
#include "engine/clang/lower/TokenSurvey.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace smemlint::lowering {

/// Whether \p D looks made to receive a result: it starts as nothing, or zero.
static bool awaitsValue(const ValueDecl *D) {
  const auto *VD = dyn_cast<VarDecl>(D);
  if (!VD || isa<ParmVarDecl>(VD) || VD->isInvalidDecl())
    return false;
  const auto *Literal =
      VD->getInit() ? dyn_cast<IntegerLiteral>(VD->getInit()->IgnoreImpCasts())
                    : nullptr;
  return !VD->getInit() || (Literal && Literal->getValue().isZero());
}

NodeId FunctionLowering::clobber(const ValueDecl *D, StringRef Reason,
                                 SourceRange Range) {
  auto It = Variables.find(D);
  if (It == Variables.end())
    return Nothing;
  LValue P = referent(It->second);
  if (P.Ty.isConstant(U.Context) || P.Kind == LValue::Value)
    return Nothing;
  if (P.Kind == LValue::Memory)
    return havoc(P.Node, U.sizeOf(P.Ty), Range);
  return store(P, unmodelled(B.type(P.Node), Reason, ir::NoEffects, Range));
}

/// Whether \p S itself names a shared variable, or what may point to one.
static bool mayNameShared(const Stmt *S) {
  const auto *Ref = dyn_cast<DeclRefExpr>(S);
  return isa<CXXThisExpr>(S) ||
         (Ref && (Ref->getDecl()->hasAttr<CUDASharedAttr>() ||
                  Ref->getDecl()->getType()->hasPointerRepresentation()));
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
  ir::UnknownEffects Effects = ir::NoEffects;
  bool MayLoad = false;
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
    MayLoad |= Runs != Side::Host && mayNameShared(Next);
  }
  if (MayLoad)
    Effects |= ir::MayLoadAnywhere;
  return Result.finish(unmodelled(Ty, Reason, Effects, Range));
}

/// The type of the field \p Name of \p T; null if it has none.
static QualType fieldType(QualType T, StringRef Name) {
  if (const RecordDecl *RD = T->getAsRecordDecl())
    for (const FieldDecl *Field : RD->fields())
      if (Field->getIdentifier() && Field->getName() == Name)
        return Field->getType();
  return {};
}

/// Whether \p Rest, which follows a name of type \p T, picks one number out of
/// it and does not assign to that: `[0]`, `.block.x`.
static bool readsNumber(QualType T, ArrayRef<Word> Rest) {
  while (!T.isNull() && isAggregate(T) && Rest.size() > 1) {
    if (Rest[0].Kind == tok::period) {
      T = fieldType(T, Rest[1].Text);
      Rest = Rest.drop_front(2);
    } else if (Rest[0].Kind == tok::l_square && T->isArrayType() &&
               Rest.size() > 2 && Rest[2].Kind == tok::r_square) {
      T = T->castAsArrayTypeUnsafe()->getElementType();
      Rest = Rest.drop_front(3);
    } else {
      return false;
    }
  }
  return !T.isNull() && T->isArithmeticType() &&
         !TokenSurvey(Rest.take_front()).Stores;
}

/// Whether \p Words use the aggregate \p D only to read numbers that it was
/// given before, as in `padTo(shape[0], columns)`.
static bool onlyReadsNumbers(const ValueDecl *D, ArrayRef<Word> Words) {
  if (const auto *VD = dyn_cast<VarDecl>(D); VD && !isa<ParmVarDecl>(VD)) {
    const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(VD->getInit());
    if (!VD->getInit() || (Construct && !Construct->getNumArgs()))
      return false;
  }
  for (auto [I, W] : llvm::enumerate(Words))
    if (W.Text == D->getName() &&
        !readsNumber(D->getType().getNonReferenceType(),
                     Words.drop_front(I + 1)))
      return false;
  return true;
}

NodeId FunctionLowering::lostText(StringRef Text, Type Ty, SourceRange Range,
                                  ir::UnknownEffects Effects) {
  SmallVector<Word> Words = tokenize(Text, U.Context.getLangOpts());
  TokenSurvey Uses(Words);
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
             ? (Uses.Stores || Uses.Calls) &&
                   !(OnHost && onlyReadsNumbers(D, Words))
             : Uses.Passed.contains(Name) && Uses.Calls &&
                   (OnHost ? awaitsValue(D) : !P.Ty->isPointerType()));
    if (MayChange)
      S.add(clobber(D, Reason, Range));
    else if (OnHost && P.Ty->isObjectPointerType() && Uses.Stores &&
             Uses.Indirects)
      S.add(havoc(load(P), 0, Range));
    if (P.Kind == LValue::Register && !P.Ty->isReferenceType())
      Uses.Assigned.remove(Name);
  }
  // What is assigned and is no local is a global, or a field of this object.
  for (StringRef Name : Uses.Assigned)
    for (const NamedDecl *D : U.Context.getTranslationUnitDecl()->lookup(
             &U.Context.Idents.get(Name)))
      if (const auto *VD = dyn_cast<VarDecl>(D);
          VD && OnHost && !VD->isInvalidDecl() &&
          !VD->getType().isConstQualified())
        S.add(havoc(address(variable(VD, nullptr)), 0, Range));
  if (This.Node != Nothing && !Uses.Assigned.empty())
    S.add(havoc(This.Node, U.sizeOf(This.Ty), Range));
  if (!OnHost) {
    // The text may name a shared array of the file, or reach one by a call.
    if (Uses.Calls ||
        (Uses.Stores && (Uses.Indirects || !Uses.Assigned.empty())))
      Effects |= ir::MayStoreAnywhere;
    if (Uses.Calls || Uses.Syncs)
      Effects |= ir::MayBeBarrier;
    if (Uses.Indirects)
      Effects |= ir::MayLoadAnywhere;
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
                               Text.empty() ? AllEffects : ir::NoEffects)
                    : Nothing;
  }

  // Clang's range for `new T[n]` may end before the brackets.
  if (Text.starts_with("["))
    Text = Text.substr(Text.find(';'));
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
                  IsObscure && HasError ? AllEffects : ir::NoEffects);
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

} // namespace smemlint::lowering
