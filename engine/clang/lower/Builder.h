// Builds the nodes of one function, folding and flattening as it goes.

#ifndef SMEMLINT_ENGINE_CLANG_LOWER_BUILDER_H
#define SMEMLINT_ENGINE_CLANG_LOWER_BUILDER_H

#include "engine/ir/ArchLimits.h"
#include "engine/ir/IR.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace smemlint::lowering {

namespace attr = ir::attr;
using ir::LocId;
using ir::NodeId;
using ir::Op;
using ir::StringId;
using ir::Type;
using llvm::ArrayRef;
using llvm::SmallVector;
using llvm::SmallVectorImpl;
using llvm::StringRef;

/// An empty Seq: no effect and no value. It also stands for "no node".
inline constexpr NodeId Nothing = 0;

/// What device code may do in a callee that we cannot see.
inline constexpr ir::UnknownEffects CallEffects =
    ir::MayStore | ir::MayStoreAnywhere | ir::MayBeBarrier;
inline constexpr ir::UnknownEffects AllEffects = CallEffects | ir::MayDivert;
inline constexpr int64_t FullMask = 0xffffffff;

/// The parts of a node that most operations leave at zero.
struct Fields {
  /// In any order.
  ir::AttributeValue Attrs[2] = {};
  LocId Loc = 0;
  StringId Text = 0;
};

/// Nodes made here may be used any number of times, or never: `finish` copies
/// what the body reaches into a tree. A node is evaluated at each use.
class Builder {
public:
  Builder() : Nodes(1) {}

  NodeId node(Op Kind, Type Ty, llvm::ArrayRef<NodeId> Args = {},
              Fields With = {});
  const ir::Node &operator[](NodeId N) const { return Nodes[N]; }
  Type type(NodeId N) const { return Nodes[N].Ty; }
  /// The value of \p N, if it is a constant that is not floating-point.
  std::optional<int64_t> integer(NodeId N) const;

  uint32_t newRegister() { return NumRegisters++; }
  uint32_t newLabel() { return NumLabels++; }
  /// The address of a new local object.
  NodeId newLocal(StringId Name, uint64_t SizeBytes);

  /// \p Value is converted to \p Ty.
  NodeId constant(Type Ty, int64_t Value);
  NodeId real(Type Ty, double Value);
  NodeId u32(int64_t Value) { return constant(Type::U32, Value); }
  NodeId bytes(uint64_t Count) { return constant(Type::U64, Count); }
  NodeId get(Type Ty, uint32_t Register);
  NodeId set(uint32_t Register, NodeId Value, StringId Name = 0);
  NodeId global(uint32_t Index);
  NodeId function(uint32_t Index);
  NodeId special(ir::SpecialRegister Which);
  NodeId cast(Type Ty, NodeId Value);
  /// Like `cast`, but keeps the bits between integers and floating point.
  NodeId reinterpret(Type Ty, NodeId Value);
  /// Arithmetic or a comparison, on operands converted to \p Ty.
  NodeId binary(Op Kind, Type Ty, NodeId Left, NodeId Right);
  /// The same at the type of \p Left.
  NodeId binary(Op Kind, NodeId Left, NodeId Right) {
    return binary(Kind, type(Left), Left, Right);
  }
  NodeId math(ir::MathFn Fn, Type Ty, llvm::ArrayRef<NodeId> Args);
  NodeId offset(NodeId Address, int64_t Bytes);
  /// The bytes that \p Count elements take up.
  NodeId scale(NodeId Count, uint64_t ElementBytes);
  NodeId negate(NodeId Condition);
  /// And or Or.
  NodeId logical(Op Kind, NodeId Left, NodeId Right, LocId Loc = 0);
  NodeId branch(Type Ty, NodeId Condition, NodeId Then, NodeId Else = Nothing,
                LocId Loc = 0);
  NodeId jump(uint32_t Label, LocId Loc = 0);
  NodeId label(uint32_t Label);
  /// Runs \p Steps and then yields \p Value, if there is one.
  NodeId sequence(llvm::ArrayRef<NodeId> Steps, NodeId Value = Nothing);
  /// What remains of \p N when its value is not wanted.
  NodeId effects(NodeId N);
  NodeId located(NodeId N, LocId Loc);
  /// Whether evaluating \p N again is free of effects and nearly free of cost.
  bool isCheap(NodeId N) const;

  /// Moves \p Body into \p F. A jump that cannot reach its label becomes
  /// Unmodelled, for the reason \p StrayJump.
  void finish(NodeId Body, StringId StrayJump, ir::Function &F) const;

private:
  class TreeCopier;

  llvm::ArrayRef<NodeId> operands(NodeId N) const {
    return llvm::ArrayRef(Operands).slice(Nodes[N].FirstOperand,
                                          Nodes[N].NumOperands);
  }
  void appendEffects(NodeId N, llvm::SmallVectorImpl<NodeId> &Out) const;
  std::optional<NodeId> simplify(Op Kind, Type Ty, NodeId Left, NodeId Right);

  std::vector<ir::Node> Nodes;
  std::vector<NodeId> Operands;
  std::vector<ir::LocalObject> Locals;
  uint32_t NumRegisters = 0, NumLabels = 0;
};

/// The alignment that cp.async needs, which is its size if that is known.
ir::AttributeValue asyncCopyAlignment(std::optional<int64_t> Bytes);

/// Collects nodes that run one after another.
class Steps {
public:
  explicit Steps(Builder &B) : B(B) {}

  void add(NodeId N) { List.push_back(N); }
  /// Evaluates \p Value here, and returns a node that gives it again.
  NodeId save(NodeId Value);
  /// Like `save`, for when no variable changes before the last use.
  NodeId hold(NodeId Value) { return B.isCheap(Value) ? Value : save(Value); }
  NodeId finish(NodeId Value = Nothing) { return B.sequence(List, Value); }

private:
  Builder &B;
  llvm::SmallVector<NodeId, 8> List;
};

} // namespace smemlint::lowering

#endif
