// Models of the C++ library's maps and sets whose keys are integers or
// pointers.
//
// The first word is the size, and the second the first of a list of entries. An
// entry is laid out like the library's key-value pair, and the word before it
// points to the next. An iterator is the address of an entry, or null at the
// end. The order of entries is not kept, so a walk over them is not followed.

#include "engine/clang/lower/ContainerModels.h"

using namespace clang;

namespace smemlint::lowering {
namespace {

/// A longer table is data.
constexpr uint64_t MaxListedEntries = 64;

class Map {
public:
  explicit Map(ModelCall &C, QualType Class)
      : C(C), B(C.B), F(C.F), Key(typeArgument(Class, 0)),
        Mapped(className(Class).ends_with("map") ? typeArgument(Class, 1)
                                                 : QualType()) {}

  Modelled lower() {
    if (Key.isNull() || !isKey(Key) ||
        (!Mapped.isNull() && !F.U.sizeOf(Mapped)))
      return std::nullopt;
    Self = F.hold(C.self(), C.S).Node;
    StringRef Method = C.shortName();
    if (sets(C) || Method == "clear")
      return refill();
    if (Method == "size")
      return F.load(size());
    if (Method == "empty")
      return B.negate(F.load(size()));
    if ((Method == "end" || Method == "cend") && C.Args.empty())
      return yieldIterator(null());
    if (Method.ends_with("begin") && !cast<CXXMethodDecl>(C.Callee)->isConst())
      return B.sequence(
          {F.unknownCall({Self}), F.havoc(C.Result, WordBytes, C.range())});
    if (C.Args.empty())
      return std::nullopt;
    if (isKey(C.typeOfArg(0)))
      return withKey(Method);
    if (Method == "insert" && C.Args.size() == 1 &&
        className(C.typeOfArg(0)) == "pair")
      return insertPair();
    return std::nullopt;
  }

private:
  static bool isKey(QualType T) {
    return T->isIntegralOrEnumerationType() || T->isPointerType();
  }

  NodeId null() const { return B.constant(Type::Ptr, 0); }
  LValue size() const {
    return {LValue::Memory, Self, F.U.Context.getSizeType(), C.range()};
  }
  LValue first() const { return pointerAt(C, Self, 1); }
  LValue next(NodeId Entry) const {
    return pointerAt(C, B.offset(Entry, -WordBytes), 0);
  }
  LValue keyOf(NodeId Entry) const {
    return {LValue::Memory, Entry, Key, C.range()};
  }
  LValue valueOf(NodeId Entry) const {
    return {
        LValue::Memory,
        B.offset(Entry, llvm::alignTo(F.U.sizeOf(Key), F.U.alignOf(Mapped))),
        Mapped, C.range()};
  }
  NodeId yieldIterator(NodeId Entry) {
    return F.store(pointerAt(C, C.Result, 0), Entry);
  }

  /// A register that holds the entry with the key \p Wanted, or null.
  NodeId find(NodeId Wanted) {
    uint32_t Register = B.newRegister(), Found = B.newLabel();
    NodeId Entry = B.get(Type::Ptr, Register);
    NodeId Test =
        B.branch(Type::Void, B.binary(Op::Eq, F.load(keyOf(Entry)), Wanted),
                 B.jump(Found));
    C.S.add(B.sequence({B.set(Register, F.load(first())),
                        C.node(Op::Loop, Type::Void,
                               {B.cast(Type::Bool, Entry), Test,
                                B.set(Register, F.load(next(Entry)))}),
                        B.label(Found)}));
    return Entry;
  }

  /// Adds an entry whose value is lost.
  NodeId add(ModelCall &In, NodeId NewKey) {
    NodeId Entry = B.offset(allocateElements(In), WordBytes);
    In.S.add(F.store(next(Entry), F.load(first())));
    In.S.add(F.store(keyOf(Entry), NewKey));
    In.S.add(F.store(first(), Entry));
    In.S.add(F.store(size(), B.binary(Op::Add, F.load(size()), B.bytes(1))));
    return Entry;
  }

  /// The entry with the key \p Wanted. If it is new, \p Fill gives its value.
  NodeId findOrAdd(NodeId Wanted,
                   llvm::function_ref<void(ModelCall &, const LValue &)> Fill) {
    NodeId Entry = find(Wanted), IsNew = C.S.save(B.negate(Entry));
    ModelCall Arm(C, F, C.Name, C.Variant);
    NodeId Added = add(Arm, Wanted);
    if (!Mapped.isNull())
      Fill(Arm, valueOf(Added));
    Arm.S.add(B.set(B[Entry].registerIndex(), Added));
    C.S.add(B.branch(Type::Void, IsNew, Arm.S.finish()));
    if (C.Result != Nothing) {
      C.S.add(yieldIterator(Entry));
      C.S.add(F.store({LValue::Memory, B.offset(C.Result, WordBytes),
                       F.U.Context.BoolTy, C.range()},
                      IsNew));
    }
    return Entry;
  }

  void construct(ModelCall &In, const LValue &To, ArrayRef<const Expr *> Args) {
    if (Args.empty() && To.Ty.isTrivialType(F.U.Context))
      In.S.add(F.zero(To));
    else
      emplace(In, To, Args);
  }

  void copyValue(ModelCall &In, const LValue &To, const LValue &From) {
    if (To.Ty->isScalarType() && From.Ty->isScalarType())
      In.S.add(F.store(To, F.load(From)));
    else if (areAlike(C, To.Ty, From.Ty) && copiesAsBytes(C, To.Ty))
      In.S.add(F.copy(To, From, C.range()));
  }

  Modelled withKey(StringRef Method) {
    bool Adds = llvm::is_contained<StringRef>(
        {"operator[]", "emplace", "try_emplace", "insert"}, Method);
    if ((!Adds && !llvm::is_contained<StringRef>(
                      {"count", "contains", "find", "at"}, Method)) ||
        (Method == "insert" && C.Args.size() > 1))
      return std::nullopt;
    NodeId Wanted = C.S.save(C.arg(0, F.U.typeOf(Key)));
    if (Adds) {
      NodeId Entry = findOrAdd(Wanted, [&](ModelCall &In, const LValue &To) {
        construct(In, To, C.Args.drop_front());
      });
      return Method == "operator[]" ? valueOf(Entry).Node : Nothing;
    }
    NodeId Entry = find(Wanted);
    if (Method == "find")
      return yieldIterator(Entry);
    if (Method != "at")
      return B.cast(Type::Bool, Entry);
    C.S.add(
        B.branch(Type::Void, B.negate(Entry), C.node(Op::Exit, Type::Void)));
    return valueOf(Entry).Node;
  }

  Modelled insertPair() {
    LValue Pair = F.hold(F.lvalue(C.Args[0]), C.S);
    std::optional<LValue> First = C.field(Pair, "first"),
                          Second = C.field(Pair, "second");
    if (!First || !Second || !isKey(First->Ty))
      return std::nullopt;
    findOrAdd(
        C.S.save(B.cast(F.U.typeOf(Key), F.load(*First))),
        [&](ModelCall &In, const LValue &To) { copyValue(In, To, *Second); });
    return Nothing;
  }

  /// Empty, or with the entries of a braced list.
  Modelled refill() {
    const auto *List =
        C.Args.empty() ? nullptr
                       : dyn_cast<CXXStdInitializerListExpr>(unwrap(C.Args[0]));
    const ConstantArrayType *Array =
        List ? F.U.Context.getAsConstantArrayType(List->getSubExpr()->getType())
             : nullptr;
    if (!C.Args.empty() && (!Array || Array->getZExtSize() > MaxListedEntries))
      return std::nullopt;
    C.S.add(F.store(size(), B.bytes(0)));
    C.S.add(F.store(first(), null()));
    if (!Array)
      return Self;
    NodeId Items = C.S.save(F.address(List->getSubExpr()));
    // Backwards, so that the first of two equal keys is the one that is found.
    for (uint64_t I = Array->getZExtSize(); I-- > 0;) {
      NodeId Item = B.offset(Items, I * F.U.sizeOf(Array->getElementType()));
      NodeId Entry = add(C, F.load(keyOf(Item)));
      if (!Mapped.isNull())
        copyValue(C, valueOf(Entry), valueOf(Item));
    }
    return Self;
  }

  ModelCall &C;
  Builder &B;
  FunctionLowering &F;
  QualType Key;
  /// Null for a set.
  QualType Mapped;
  NodeId Self = Nothing;
};

} // namespace

Modelled models::map(ModelCall &C) {
  if (!constructs(C) && !C.Object)
    return std::nullopt;
  return Map(C, withoutPointer((C.Object ? C.Object : C.Whole)->getType()))
      .lower();
}

static bool isMapIterator(QualType T) {
  StringRef Name = className(T);
  return (Name.starts_with("_Rb_tree_") || Name.starts_with("_Node_")) &&
         Name.contains("iterator");
}

Modelled models::mapIterator(ModelCall &C) {
  if (!llvm::all_of(C.Args, [](const Expr *Arg) {
        return isMapIterator(Arg->getType());
      }))
    return std::nullopt;
  auto EntryAt = [&](NodeId Iterator) {
    return C.F.load(pointerAt(C, Iterator, 0));
  };
  StringRef Method = C.shortName();
  if (C.Args.size() == 2 && (Method == "operator==" || Method == "operator!="))
    return C.B.binary(Method == "operator==" ? Op::Eq : Op::Ne,
                      EntryAt(C.F.address(C.Args[0])),
                      EntryAt(C.F.address(C.Args[1])));
  if (constructs(C) && C.Args.size() == 1)
    return C.F.store(pointerAt(C, C.Result, 0),
                     EntryAt(C.F.address(C.Args[0])));
  if (C.Object && (Method == "operator->" || Method == "operator*"))
    return EntryAt(C.self().Node);
  return std::nullopt;
}

} // namespace smemlint::lowering
