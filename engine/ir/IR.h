// The small structured IR that host and device code are lowered to.
//
// A function is a tree of nodes; Ops.def describes each. Scalars whose address
// is never taken live in registers, and everything else in objects that are
// addressed in bytes. References are pointers. An aggregate is never a value:
// it is passed as the address of a copy that the caller makes, and returned
// through a leading pointer parameter, which comes before `this`.

#ifndef SMEMLINT_ENGINE_IR_IR_H
#define SMEMLINT_ENGINE_IR_IR_H

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <string>
#include <vector>

namespace smemlint::ir {

enum class Op : uint8_t {
#define OP(Name) Name,
#include "engine/ir/Ops.def"
};

enum class Type : uint8_t {
  Void,
  Bool,
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  Ptr,
  F32,
  F64
};

constexpr unsigned sizeInBytes(Type T) {
  constexpr uint8_t Sizes[] = {0, 1, 1, 1, 2, 2, 4, 4, 8, 8, 8, 4, 8};
  return Sizes[static_cast<unsigned>(T)];
}
constexpr bool isFloat(Type T) { return T == Type::F32 || T == Type::F64; }
constexpr bool isSigned(Type T) {
  return T == Type::I8 || T == Type::I16 || T == Type::I32 || T == Type::I64;
}

/// Cuts \p Bits to the width of \p T, and extends them by its sign.
constexpr int64_t normalize(Type T, int64_t Bits) {
  unsigned Spare = (64 - 8 * sizeInBytes(T)) % 64;
  uint64_t High = static_cast<uint64_t>(Bits) << Spare;
  return isSigned(T) ? static_cast<int64_t>(High) >> Spare
                     : static_cast<int64_t>(High >> Spare);
}

enum class MathFn : uint8_t {
  Abs,
  Ceil,
  Floor,
  Round,
  Trunc,
  Sqrt,
  Log,
  Log2,
  Log10,
  Exp,
  Exp2,
  Pow,
  // These work at the width of their operand's type.
  PopCount,
  LeadingZeros,
  FirstSet,
  BitReverse,
  MulHigh,
  /// The operand's bits as the node's type: __float_as_int.
  Reinterpret
};

enum AccessFlags : uint16_t {
  Volatile = 1,
  /// A Store that is the second half of `+=`, `++` and the like.
  Update = 2,
  /// Part of a bit-field access: unwritten private bytes read as zero.
  BitField = 4,
  /// In a packed struct, so any address will do.
  Unaligned = 8
};

/// The struct that a Load or Store takes a field of, packed into its Imm.
struct EnclosingStruct {
  /// 0 if it is not a field.
  uint32_t SizeBytes = 0, AlignBytes = 0;

  int64_t pack() const { return int64_t(AlignBytes) << 32 | SizeBytes; }
  static EnclosingStruct unpack(int64_t Imm) {
    return {uint32_t(Imm), uint32_t(Imm >> 32)};
  }
};

enum Effects : uint16_t {
  /// May have written through any operand that is a pointer or came from one.
  MayStore = 1,
  /// May have written any shared memory.
  MayStoreAnywhere = 2,
  MayBeBarrier = 4,
  /// May have left the function or rejected a launch: a lost guard.
  MayDivert = 8,
  /// A later Exit may be a throw that the program catches and goes on from.
  MayRecover = 16
};

enum class AtomicKind : uint8_t { Update, Exchange, CompareSwap, Load, Store };
/// Only Init and Arrive have a use for their count. Unfollowed is any other way
/// to arrive.
enum class ArrivalKind : uint8_t {
  Init,
  Arrive,
  Wait,
  ArriveAndWait,
  Unfollowed
};
/// A graph's node is launched as it was added, unless it is then replaced.
enum class LaunchKind : uint8_t { Plain, AddsNode, ReplacesNode };
enum class ShuffleKind : uint8_t { Index, Up, Down, Xor };
enum class VoteKind : uint8_t { All, Any, Ballot, Count };

enum class SpecialRegister : uint8_t {
  ThreadX,
  ThreadY,
  ThreadZ,
  BlockX,
  BlockY,
  BlockZ,
  BlockDimX,
  BlockDimY,
  BlockDimZ,
  GridDimX,
  GridDimY,
  GridDimZ,
  Lane,
  ActiveMask,
  DynamicBytes
};

enum class DeviceProperty : uint8_t {
  SharedPerBlock,
  SharedPerBlockOptIn,
  SharedPerMultiprocessor,
  ReservedSharedPerBlock,
  ThreadsPerMultiprocessor,
  Multiprocessors,
  Major,
  Minor,
  /// Not a property: cudaGetLastError, which clears it, and
  /// cudaPeekAtLastError.
  LastError,
  PeekedError
};

using NodeId = uint32_t;
/// Indexes Unit::Locations; 0 is "nowhere".
using LocId = uint32_t;
/// Indexes Unit::Strings; 0 is the empty string.
using StringId = uint32_t;

/// A range of source text. Lines and byte columns count from 1, and the end is
/// just past the last byte. Code from a macro is placed where the user wrote
/// it: in the macro's argument, or else at the whole expansion.
struct Location {
  /// An absolute path with no `..` in it.
  StringId File = 0;
  uint32_t Line = 0, Column = 0, EndLine = 0, EndColumn = 0;
  /// For code from the body of one of the project's macros, its place there.
  LocId InMacro = 0;
  /// In a toolkit or system header. Findings move out to the user's call.
  bool InLibrary = false;
};

struct Node {
  Op Kind = Op::Seq;
  Type Ty = Type::Void;
  uint16_t Aux = 0;
  /// Set on accesses, calls, branches, loops, names and all CUDA operations.
  LocId Loc = 0;
  StringId Text = 0;
  /// A slice of Function::Operands.
  uint32_t FirstOperand = 0, NumOperands = 0;
  int64_t Imm = 0;
};

struct Param {
  StringId Name = 0;
  /// The type in full, as code outside the function could write it.
  StringId Spelling = 0;
  /// Ptr for an aggregate.
  Type Ty = Type::Void;
  /// The size of an aggregate passed by value; 0 for anything else.
  uint32_t AggregateBytes = 0;
  /// The callee may write through it: a pointer or reference to non-const.
  bool MayWrite = false;
};

struct LocalObject {
  StringId Name = 0;
  uint64_t SizeBytes = 0;
};

struct Function {
  /// The mangled name, by which units are linked. A kernel has the same one
  /// in host and device code.
  StringId Symbol = 0;
  /// As the author would write it, with scopes and template arguments.
  StringId Name = 0;
  /// The name in the definition, if there is one.
  LocId Loc = 0;
  bool IsKernel = false;
  bool IsMain = false;
  /// It runs before main, and may give the unit's variables their values.
  bool IsInitializer = false;
  /// Other units may call it.
  bool IsExported = false;
  /// Declared by a toolkit or system header.
  bool InLibrary = false;
  /// It has no body here, and returns the same while its arguments and what
  /// they point to are unchanged: a const method, `strlen`.
  bool IsPure = false;
  bool HasBody = false;
  /// The first argument of __launch_bounds__, or 0.
  uint32_t MaxThreads = 0;
  Type Result = Type::Void;
  /// Argument I arrives in register I.
  std::vector<Param> Params;
  /// Holds the result when the body ends, unless that is Void.
  uint32_t ResultRegister = 0;
  uint32_t NumRegisters = 0;
  uint32_t NumLabels = 0;
  std::vector<LocalObject> Locals;
  NodeId Body = 0;
  /// A node comes after its operands, and is the operand of one node at most.
  std::vector<Node> Nodes;
  std::vector<NodeId> Operands;

  llvm::ArrayRef<NodeId> operands(const Node &N) const {
    return llvm::ArrayRef(Operands).slice(N.FirstOperand, N.NumOperands);
  }
  const Node &operand(const Node &N, unsigned I) const {
    return Nodes[Operands[N.FirstOperand + I]];
  }
};

enum class Space : uint8_t { Host, Device, StaticShared, DynamicShared };

/// One scalar of a global's initial value.
struct InitialValue {
  uint64_t OffsetBytes = 0;
  Type Ty = Type::Void;
  /// Const, Function or Global: how to read Imm.
  Op Kind = Op::Const;
  int64_t Imm = 0;
};

/// A variable with static storage. Each `extern __shared__` declaration is its
/// own global, and so is each instantiation of a function's static.
struct Global {
  StringId Symbol = 0;
  StringId Name = 0;
  LocId Loc = 0;
  Space Where = Space::Host;
  bool IsExported = false;
  bool IsDefined = false;
  bool IsConstant = false;
  /// Declared `__constant__`.
  bool InConstantMemory = false;
  /// Declared in a function. A dynamic initialiser of such a static is lowered
  /// to a store behind a once-flag.
  bool IsFunctionStatic = false;
  /// A static that its function may hand out for others to change. It does not
  /// count as IsFunctionStatic.
  bool IsSingleton = false;
  /// 0 if unknown.
  uint64_t SizeBytes = 0;
  uint32_t AlignBytes = 1;
  /// The array bounds, outermost first (0 for `[]`), and the innermost element.
  std::vector<uint64_t> Extents;
  StringId ElementType = 0;
  uint32_t ElementBytes = 1;
  /// If set, the variable starts as Initial, and zero elsewhere. Otherwise it
  /// starts unknown.
  bool HasInitial = false;
  std::vector<InitialValue> Initial;
};

/// A kernel that the source defines and that has no Function with a body.
struct SkippedKernel {
  StringId Name = 0;
  LocId Loc = 0;
  /// "the template is never instantiated", or the error that broke it.
  StringId Reason = 0;
  /// A template with no instantiation in this unit; another may have one.
  bool IsUninstantiated = false;
  /// Its own text declares shared memory.
  bool MentionsShared = false;
};

/// One translation unit.
struct Unit {
  /// The absolute path of the main file.
  std::string Path;
  /// The architecture that it was parsed for: 80 for sm_80.
  uint32_t ParsedArch = 80;
  /// The architectures that the user or the build named for it, if any.
  std::vector<uint32_t> TargetArchs;
  std::vector<std::string> Strings = {""};
  std::vector<Location> Locations = {Location()};
  std::vector<Function> Functions;
  std::vector<Global> Globals;
  std::vector<SkippedKernel> SkippedKernels;
};

} // namespace smemlint::ir

#endif
