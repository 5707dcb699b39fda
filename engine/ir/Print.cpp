#include "engine/ir/Print.h"
#include "engine/ir/Fold.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace smemlint::ir {
namespace {

constexpr const char *OpNames[] = {
#define OP(Name, ...) #Name,
#include "engine/ir/Ops.def"
};
constexpr const char *TypeNames[] = {"void", "bool", "i8",  "u8",  "i16",
                                     "u16",  "i32",  "u32", "i64", "u64",
                                     "ptr",  "f32",  "f64"};
constexpr const char *SpecialNames[] = {
    "threadIdx.x", "threadIdx.y", "threadIdx.z", "blockIdx.x", "blockIdx.y",
    "blockIdx.z",  "blockDim.x",  "blockDim.y",  "blockDim.z", "gridDim.x",
    "gridDim.y",   "gridDim.z",   "lane",        "activeMask", "dynamicBytes"};
constexpr const char *SpaceNames[] = {"host", "device", "shared",
                                      "extern shared"};

template <typename Enum, size_t N>
const char *nameOf(const char *const (&Names)[N], Enum Value) {
  auto Index = static_cast<size_t>(Value);
  return Index < N ? Names[Index] : "?";
}

void printConst(Type Ty, int64_t Bits, raw_ostream &OS) {
  if (isFloat(Ty))
    OS << format("%g", toDouble(Ty, Bits));
  else
    OS << Bits;
  if (Ty != Type::I32)
    OS << ':' << nameOf(TypeNames, Ty);
}

class FunctionPrinter {
public:
  FunctionPrinter(const Unit &U, const Function &F, raw_ostream &OS)
      : U(U), F(F), OS(OS) {}

  void print(const Node &N, unsigned Indent) {
    if (printLeaf(N))
      return;
    if (N.Kind == Op::Seq) {
      OS << '{';
      for (NodeId Id : F.operands(N)) {
        (OS << '\n').indent(Indent + 2);
        print(F.Nodes[Id], Indent + 2);
      }
      if (N.NumOperands)
        (OS << '\n').indent(Indent);
      OS << '}';
      return;
    }
    printHead(N);
    OS << '(';
    ListSeparator Comma;
    for (NodeId Id : F.operands(N)) {
      OS << Comma;
      print(F.Nodes[Id], Indent);
    }
    OS << ')';
  }

private:
  bool printLeaf(const Node &N) {
    switch (N.Kind) {
    case Op::Const:
      printConst(N.Ty, N.bits(), OS);
      return true;
    case Op::Get:
      OS << 'r' << N.registerIndex();
      return true;
    case Op::Local:
      OS << '&' << U.Strings[F.Locals[N.localIndex()].Name] << '#'
         << N.localIndex();
      return true;
    case Op::Global:
      OS << '@' << U.Strings[U.Globals[N.globalIndex()].Name];
      return true;
    case Op::Function:
      OS << '@' << U.Strings[U.Functions[N.functionIndex()].Name];
      return true;
    case Op::Special:
      OS << nameOf(SpecialNames, N.specialRegister());
      return true;
    case Op::Jump:
      OS << "Jump L" << N.label();
      return true;
    case Op::Label:
      OS << 'L' << N.label() << ':';
      return true;
    default:
      return false;
    }
  }

  void printHead(const Node &N) {
    auto ValueOf = [&](Attribute Which) {
      return Which == Attribute::None ? 0 : N.get(Which);
    };
    int64_t Wide = ValueOf(infoOf(N.Kind).Wide),
            Narrow = ValueOf(infoOf(N.Kind).Narrow);
    OS << nameOf(OpNames, N.Kind);
    if (N.Kind == Op::Set || N.Kind == Op::Declare) {
      OS << " r" << N.registerIndex();
    } else {
      if (N.Ty != Type::Void)
        OS << '.' << nameOf(TypeNames, N.Ty);
      if (Wide && N.Kind != Op::Load && N.Kind != Op::Store)
        OS << '#' << Wide;
    }
    if (Narrow)
      OS << '/' << Narrow;
    // The type of an access is already plain from its head.
    if (N.Text && N.Kind != Op::Load && N.Kind != Op::Store)
      OS << " '" << U.Strings[N.Text] << '\'';
  }

  const Unit &U;
  const Function &F;
  raw_ostream &OS;
};

void printGlobal(const Unit &U, const Global &G, raw_ostream &OS) {
  OS << nameOf(SpaceNames, G.Where) << ' ' << U.Strings[G.ElementType] << ' '
     << U.Strings[G.Name];
  for (uint64_t Extent : G.Extents)
    OS << '[' << Extent << ']';
  OS << " size " << G.SizeBytes << " align " << G.AlignBytes;
  if (G.HasInitial) {
    OS << " = {";
    ListSeparator Comma;
    for (const InitialValue &V : G.Initial) {
      OS << Comma << V.OffsetBytes << ": ";
      if (V.Kind == Op::Const)
        printConst(V.Ty, V.Value, OS);
      else
        OS << '@'
           << U.Strings[V.Kind == Op::Global ? U.Globals[V.Value].Name
                                             : U.Functions[V.Value].Name];
    }
    OS << '}';
  }
  OS << '\n';
}

} // namespace

const char *typeName(Type Ty) { return nameOf(TypeNames, Ty); }

void print(const Unit &U, const Function &F, raw_ostream &OS) {
  OS << (F.IsKernel ? "kernel " : "function ") << U.Strings[F.Name] << '(';
  ListSeparator Comma;
  for (const Param &P : F.Params) {
    OS << Comma << nameOf(TypeNames, P.Ty) << ' ' << U.Strings[P.Name];
    if (P.AggregateBytes)
      OS << '[' << P.AggregateBytes << ']';
    if (P.MayWrite)
      OS << " written";
  }
  OS << ')';
  if (F.Result != Type::Void)
    OS << " -> " << nameOf(TypeNames, F.Result);
  if (F.Result != Type::Void && F.HasBody)
    OS << " r" << F.ResultRegister;
  if (F.MaxThreads)
    OS << " bounds " << F.MaxThreads;
  if (F.IsPure)
    OS << " pure";
  if (F.HasBody)
    FunctionPrinter(U, F, OS << ' ').print(F.Nodes[F.Body], 0);
  OS << '\n';
}

void print(const Unit &U, raw_ostream &OS) {
  for (const Global &G : U.Globals)
    printGlobal(U, G, OS);
  for (const Function &F : U.Functions)
    print(U, F, OS);
  for (const SkippedKernel &K : U.SkippedKernels)
    OS << "skipped " << U.Strings[K.Name] << ": " << U.Strings[K.Reason]
       << '\n';
}

} // namespace smemlint::ir
