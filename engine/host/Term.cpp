#include "engine/host/Term.h"
#include "engine/ir/Fold.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StableHashing.h"

namespace smemlint {

using ir::Op;
using ir::Type;

/// A deeper term is given up as lost, which bounds all recursion over terms.
constexpr unsigned MaxTermDepth = 400;
/// Arithmetic moves into a choice among at most this many constants.
constexpr unsigned MaxDistributedLeaves = 12;

Term TermPool::intern(TermNode N) {
  N.Depth = 1 + std::max({(*this)[N.A].Depth, (*this)[N.B].Depth,
                          (*this)[N.C].Depth});
  N.InputBits =
      (*this)[N.A].InputBits | (*this)[N.B].InputBits | (*this)[N.C].InputBits;
  if (N.Depth > MaxTermDepth)
    return lost(N.Ty);
  uint64_t Head = uint64_t(N.Kind) << 40 | uint64_t(N.Ty) << 32 | N.A.Id;
  auto [It, IsNew] =
      Interned.try_emplace({Head, uint64_t(N.B.Id) << 32 | N.C.Id, N.Payload},
                           Term{uint32_t(size())});
  if (IsNew)
    Nodes.push_back(N);
  return It->second;
}

Term TermPool::constant(Type Ty, int64_t Bits) {
  return intern(
      {.Ty = Ty, .ConstantLeaves = 1, .Payload = ir::normalize(Ty, Bits)});
}

Term TermPool::input(Type Ty, HostInput Description) {
  Nodes.push_back({.Kind = Op::Input,
                   .Ty = Ty,
                   .Payload = int64_t(Inputs.size()),
                   .InputBits = 1ULL << Inputs.size() % 64});
  Inputs.push_back(std::move(Description));
  return {uint32_t(size() - 1)};
}

bool TermPool::isSmallChoice(Term T) const {
  unsigned Leaves = (*this)[T].ConstantLeaves;
  return Leaves > 1 && Leaves <= MaxDistributedLeaves;
}

/// Simplifies an integer operation with a constant second operand.
Term TermPool::simplify(Op Kind, Term A, int64_t B) {
  const TermNode N = (*this)[A];
  switch (Kind) {
  case Op::Sub:
    return binary(Op::Add, A, constant(N.Ty, -uint64_t(B)));
  case Op::Add:
    if (N.Kind == Op::Add && valueOf(N.B))
      return binary(Op::Add, N.A, constant(N.Ty, uint64_t(*valueOf(N.B)) + B));
    [[fallthrough]];
  case Op::Shl:
  case Op::Shr:
  case Op::BitOr:
  case Op::BitXor:
    return B == 0 ? A : Term();
  case Op::Mul:
    if (B == 0)
      return constant(N.Ty, 0);
    [[fallthrough]];
  case Op::Div:
    return B == 1 ? A : Term();
  case Op::Eq:
    if (N.Ty == Type::Bool)
      return B ? A : negate(A);
    return {};
  default:
    return {};
  }
}

Term TermPool::binary(Op Kind, Term A, Term B) {
  Type Ty = (*this)[A].Ty;
  Type Result = ir::isComparison(Kind) ? Type::Bool : Ty;
  std::optional<int64_t> X = valueOf(A), Y = valueOf(B);
  if (X && Y) {
    std::optional<int64_t> Folded = ir::foldBinary(Kind, Ty, *X, *Y);
    return Folded ? constant(Result, *Folded) : lost(Result);
  }
  const TermNode L = (*this)[A], R = (*this)[B];
  if (Y && isSmallChoice(A))
    return select(L.A, binary(Kind, L.B, B), binary(Kind, L.C, B));
  if (X && isSmallChoice(B))
    return select(R.A, binary(Kind, A, R.B), binary(Kind, A, R.C));
  if (isSmallChoice(A) && isSmallChoice(B) && L.A == R.A)
    return select(L.A, binary(Kind, L.B, R.B), binary(Kind, L.C, R.C));
  if (ir::isFloat(Ty))
    return intern({.Kind = Kind, .Ty = Result, .A = A, .B = B});

  // Only `==` and `<` remain, so that a test and its opposite share a term.
  if (Kind == Op::Ne || Kind == Op::Ge)
    return negate(binary(ir::negate(Kind), A, B));
  if (Kind == Op::Gt || Kind == Op::Le)
    return binary(ir::mirror(Kind), B, A);
  if (X && ir::isCommutative(Kind) && Ty == R.Ty)
    return binary(Kind, B, A);
  if (A == B && (Kind == Op::Eq || Kind == Op::Lt || Kind == Op::Sub))
    return constant(Result, Kind == Op::Eq);
  if (Y)
    if (Term Simpler = simplify(Kind, A, *Y))
      return Simpler;
  return intern({.Kind = Kind, .Ty = Result, .A = A, .B = B});
}

Term TermPool::cast(Type To, Term A) {
  const TermNode N = (*this)[A];
  if (N.Ty == To)
    return A;
  if (N.Kind == Op::Const) {
    std::optional<int64_t> Folded = ir::foldCast(To, N.Ty, N.Payload);
    return Folded ? constant(To, *Folded) : lost(To);
  }
  if (To == Type::Bool)
    return binary(Op::Ne, A, constant(N.Ty, 0));
  if (N.Ty == Type::Bool)
    return select(A, cast(To, boolean(true)), constant(To, 0));
  if (isSmallChoice(A))
    return select(N.A, cast(To, N.B), cast(To, N.C));
  if (N.Kind == Op::Cast && (*this)[N.A].Ty == To && !ir::isFloat(To) &&
      !ir::isFloat(N.Ty) && ir::sizeInBytes(N.Ty) >= ir::sizeInBytes(To))
    return N.A;
  return intern({.Kind = Op::Cast, .Ty = To, .A = A});
}

Term TermPool::math(ir::MathFn Fn, Type To, Term A, Term B) {
  if (valueOf(A) && valueOf(B)) {
    std::optional<int64_t> Folded = ir::foldMath(
        Fn, To, (*this)[A].Ty, *valueOf(A), (*this)[B].Ty, *valueOf(B));
    return Folded ? constant(To, *Folded) : lost(To);
  }
  return intern(
      {.Kind = Op::Math, .Ty = To, .A = A, .B = B, .Payload = int(Fn)});
}

Term TermPool::select(Term Condition, Term Then, Term Else) {
  if (std::optional<int64_t> Holds = valueOf(Condition))
    return *Holds ? Then : Else;
  if ((*this)[Condition].Kind == Op::Not)
    return select((*this)[Condition].A, Else, Then);
  if ((*this)[Then].Kind == Op::If && (*this)[Then].A == Condition)
    Then = (*this)[Then].B;
  if ((*this)[Else].Kind == Op::If && (*this)[Else].A == Condition)
    Else = (*this)[Else].C;
  if (Then == Else)
    return Then;
  Type Ty = (*this)[Then].Ty;
  if (Ty == Type::Bool && (*this)[Else].Ty == Ty)
    return either(both(Condition, Then), both(negate(Condition), Else));
  unsigned Left = (*this)[Then].ConstantLeaves;
  unsigned Right = (*this)[Else].ConstantLeaves;
  uint16_t Leaves = Left && Right ? std::min(Left + Right, 1000U) : 0;
  return intern({Op::If, Ty, 0, Leaves, Condition, Then, Else});
}

Term TermPool::negate(Term Condition) {
  if (std::optional<int64_t> Holds = valueOf(Condition))
    return boolean(!*Holds);
  if ((*this)[Condition].Kind == Op::Not)
    return (*this)[Condition].A;
  return intern({.Kind = Op::Not, .Ty = Type::Bool, .A = Condition});
}

bool TermPool::areOpposite(Term A, Term B) const {
  const TermNode &Later = (*this)[std::max(A, B)];
  return Later.Kind == Op::Not && Later.A == std::min(A, B);
}

Term TermPool::both(Term A, Term B) {
  if (std::optional<int64_t> Holds = valueOf(A))
    return *Holds ? B : A;
  if (valueOf(B))
    return both(B, A);
  if (A == B || areOpposite(A, B))
    return A == B ? A : boolean(false);
  return intern({.Kind = Op::And, .Ty = Type::Bool, .A = A, .B = B});
}

Term TermPool::either(Term A, Term B) {
  if (std::optional<int64_t> Holds = valueOf(A))
    return *Holds ? A : B;
  if (valueOf(B))
    return either(B, A);
  if (A == B || areOpposite(A, B))
    return A == B ? A : boolean(true);
  return intern({.Kind = Op::Or, .Ty = Type::Bool, .A = A, .B = B});
}

void TermPool::import(const TermPool &From, llvm::ArrayRef<Term *> Roots) {
  std::vector<Term> Needed;
  From.walk(llvm::to_vector(llvm::make_pointee_range(Roots)),
            [&](Term T) { Needed.push_back(T); });
  llvm::sort(Needed);
  llvm::DenseMap<uint32_t, Term> Copies(Needed.size());
  for (Term T : Needed) {
    TermNode N = From[T];
    for (Term *Operand : {&N.A, &N.B, &N.C})
      *Operand = Copies.lookup(Operand->Id);
    Copies[T.Id] =
        N.Kind == Op::Input ? input(N.Ty, From.inputOf(T)) : intern(N);
  }
  for (Term *Root : Roots)
    *Root = Copies.lookup(Root->Id);
}

void TermPool::walk(llvm::ArrayRef<Term> Roots,
                    llvm::function_ref<void(Term)> Visit) const {
  llvm::SmallDenseSet<uint32_t, 32> Seen;
  llvm::SmallVector<Term, 32> Work(Roots);
  while (!Work.empty()) {
    Term T = Work.pop_back_val();
    if (!T || !Seen.insert(T.Id).second)
      continue;
    Visit(T);
    Work.append({(*this)[T].A, (*this)[T].B, (*this)[T].C});
  }
}

std::vector<Term> TermPool::inputsOf(llvm::ArrayRef<Term> Roots) const {
  std::vector<Term> Found;
  walk(Roots, [&](Term T) {
    if ((*this)[T].Kind == Op::Input)
      Found.push_back(T);
  });
  llvm::sort(Found);
  return Found;
}

bool TermPool::dependsOnLostValue(llvm::ArrayRef<Term> Roots) const {
  return llvm::any_of(inputsOf(Roots),
                      [&](Term Input) { return inputOf(Input).IsLost; });
}

uint64_t TermPool::formOf(llvm::ArrayRef<Term> Roots) const {
  llvm::SmallVector<uint64_t> Parts;
  for (Term Root : Roots) {
    Parts.push_back(UINT64_MAX);
    walk(Root, [&](Term T) {
      const TermNode &N = (*this)[T];
      Parts.append(
          {uint64_t(N.Kind), N.Kind == Op::Input ? 0 : uint64_t(N.Payload)});
    });
  }
  return llvm::stable_hash_combine(Parts);
}

} // namespace smemlint
