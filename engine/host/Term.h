// The host's values: expressions over the program's unknown inputs.

#ifndef SMEMLINT_ENGINE_HOST_TERM_H
#define SMEMLINT_ENGINE_HOST_TERM_H

#include "engine/ir/IR.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <tuple>

namespace smemlint {

/// Equal terms have equal ids, and a term's id is above its operands'.
struct Term {
  uint32_t Id = 0;

  explicit operator bool() const { return Id != 0; }
  auto operator<=>(const Term &) const = default;
};

struct TermNode {
  /// Const, Input, If, Not, And, Or, Cast, Math or a binary operation.
  ir::Op Kind = ir::Op::Const;
  ir::Type Ty = ir::Type::Void;
  uint16_t Depth = 0;
  /// An If whose leaves are all constants: how many. 1 for a constant.
  uint16_t ConstantLeaves = 0;
  Term A, B, C;
  /// The constant, the MathFn, or the index of the input.
  int64_t Payload = 0;
  /// Has bit `I % 64` set if input I is below it.
  uint64_t InputBits = 0;
};

struct HostInput {
  /// How the entry's caller would write it, as in `job.rows` or `x.size(1)`.
  /// Failing that, the variable that first held it, or where it came from.
  std::string Name;
  /// No variable that holds it later gives it another name.
  bool IsNamedByVariable = false;
  /// The program computes it, but the analysis lost track. It may be tied to
  /// other values in ways unknown, so no particular choice of it proves much.
  bool IsLost = false;
  /// It says that a pointer is not null, which is nearly always so.
  bool IsPresence = false;
};

/// Makes terms, folding and simplifying as it goes.
class TermPool {
public:
  const TermNode &operator[](Term T) const { return Nodes[T.Id]; }
  size_t size() const { return Nodes.size(); }
  HostInput &inputOf(Term T) { return Inputs[Nodes[T.Id].Payload]; }
  const HostInput &inputOf(Term T) const { return Inputs[Nodes[T.Id].Payload]; }
  std::optional<int64_t> valueOf(Term T) const {
    const TermNode &N = Nodes[T.Id];
    return T && N.Kind == ir::Op::Const ? std::optional(N.Payload)
                                        : std::nullopt;
  }

  Term constant(ir::Type Ty, int64_t Bits);
  Term boolean(bool Holds) { return constant(ir::Type::Bool, Holds); }
  Term input(ir::Type Ty, HostInput Description);
  Term lost(ir::Type Ty) { return input(Ty, {.IsLost = true}); }
  Term binary(ir::Op Kind, Term A, Term B);
  Term cast(ir::Type To, Term A);
  Term math(ir::MathFn Fn, ir::Type To, Term A, Term B);
  Term select(Term Condition, Term Then, Term Else);
  Term negate(Term Condition);
  Term both(Term A, Term B);
  Term either(Term A, Term B);

  /// Frees what is needed only to make more terms.
  void freeze() {
    Interned = decltype(Interned)();
    Nodes.shrink_to_fit();
  }

  /// Copies terms of another pool, in their order, and renumbers \p Roots.
  void import(const TermPool &From, llvm::ArrayRef<Term *> Roots);

  /// Calls \p Visit once for each of \p Roots and each term below them.
  void walk(llvm::ArrayRef<Term> Roots,
            llvm::function_ref<void(Term)> Visit) const;
  /// The inputs below \p Roots, oldest first.
  std::vector<Term> inputsOf(llvm::ArrayRef<Term> Roots) const;
  bool dependsOnLostValue(llvm::ArrayRef<Term> Roots) const;
  /// A hash of \p Roots that is blind to which inputs they have, and so can be
  /// compared between pools.
  uint64_t formOf(llvm::ArrayRef<Term> Roots) const;

private:
  Term intern(TermNode N);
  Term simplify(ir::Op Kind, Term A, int64_t B);
  bool isSmallChoice(Term T) const;
  bool areOpposite(Term A, Term B) const;

  std::vector<TermNode> Nodes = {TermNode()};
  std::vector<HostInput> Inputs;
  llvm::DenseMap<std::tuple<uint64_t, uint64_t, uint64_t>, Term> Interned;
};

} // namespace smemlint

#endif
