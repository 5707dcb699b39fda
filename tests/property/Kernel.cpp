#include "tests/property/Kernel.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace smemlint::property {

using llvm::StringRef;
using llvm::utostr;

/// The oracle has its own meaning for these, and for nothing else in the text.
constexpr StringRef CudaPrelude = R"(#ifndef ORACLE
template <typename T> using Pointer = T *;
#define SHARED(T, name, count) __shared__ T name[count]
#define DYNAMIC(name) extern __shared__ int name[]
#define CARVE(T, address) (T *)(address)
#define LAUNCH(kernel, blocks, x, y, bytes, ...) kernel<<<blocks, dim3(x, y), bytes>>>(__VA_ARGS__)
#endif
)";

/// A kernel has its own copy of those it calls, so a line tells the kernel.
constexpr std::pair<StringRef, StringRef> Helpers[] = {
    {"$get(", R"(__device__ int $get(Pointer<int> $p, int $i) {
  return $p[$i];
}
)"},
    {"$put(", R"(__device__ void $put(Pointer<int> $p, int $i, int $w) {
  if ($i < 0)
    return;
  $p[$i] = $w;
}
)"},
    {"$trade(",
     R"(__device__ int $trade(Pointer<int> $p, int $i, int $j, int $w) {
  $p[$i] = $w;
  __syncthreads();
  return $p[$j];
}
)"}};

constexpr StringRef Locals =
    R"(  int $t = threadIdx.y * blockDim.x + threadIdx.x;
  int $g = blockIdx.x * blockDim.x * blockDim.y + $t;
  int $x = $in[$g + 8], $u = $in[blockIdx.x];
  int $v = $x, $k = 0;
)";

static std::string print(const Statement &S, unsigned Depth) {
  std::string Indent(2 * Depth, ' '), Text = Indent + S.Text;
  if (!S.isCompound())
    return Text + "\n";
  Text += " {\n";
  for (const Statement &Inner : S.Body)
    Text += print(Inner, Depth + 1);
  if (!S.Else.empty())
    Text += Indent + "} else {\n";
  for (const Statement &Inner : S.Else)
    Text += print(Inner, Depth + 1);
  return Text + Indent + "}\n";
}

static std::string declareArrays(const Kernel &K) {
  std::string Text;
  if (llvm::any_of(K.Arrays, [](auto &A) { return A.CarvedAt.has_value(); }))
    Text = "  DYNAMIC($d);\n";
  for (const SharedArray &A : K.Arrays)
    Text += A.CarvedAt ? "  Pointer<" + A.Type + "> " + A.Name + " = CARVE(" +
                             A.Type + ", $d + " + utostr(*A.CarvedAt) + ");\n"
                       : "  SHARED(" + A.Type + ", " + A.Name + ", " +
                             utostr(A.NumElements) + ");\n";
  return Text;
}

/// Adds a function that does \p Code to \p Functions, and returns its call.
static std::string outline(const Kernel &K, const std::string &Code,
                           std::string &Functions) {
  std::string Name = "$part" + utostr(Functions.size());
  std::string Parameters = "const int *$in, int *$out, int $n, int $t, int $g, "
                           "int $x, int $u, int &$v, int &$k";
  std::string Arguments = "$in, $out, $n, $t, $g, $x, $u, $v, $k";
  for (const SharedArray &A : K.Arrays) {
    Parameters += ", Pointer<" + A.Type + "> " + A.Name;
    Arguments += ", " + A.Name;
  }
  Functions +=
      "__device__ void " + Name + "(" + Parameters + ") {\n" + Code + "}\n";
  return "  " + Name + "(" + Arguments + ");\n";
}

static std::string printHost(const Kernel &K, const std::string &Name,
                             size_t Number) {
  if (!K.Caller)
    return "void $launch(const int *$in, int *$out, int $n) {\n  LAUNCH(" +
           llvm::join_items(", ", Name, utostr(K.Blocks), utostr(K.Width),
                            utostr(K.Height), utostr(K.DynamicBytes), "$in",
                            "$out", K.Count ? llvm::itostr(*K.Count) : "$n") +
           ");\n}\n";
  std::string Text =
      K.Caller->Helpers + "extern \"C\" void $run" + utostr(Number) +
      "(const int *$in, int *$out, int $rows, int $cols, int $mode) {\n" +
      K.Caller->EntryBody + "}\n";
  return llvm::join(llvm::split(Text, '@'), Name);
}

static std::string print(const Kernel &K, size_t Number, Spelling How) {
  std::string Name = "$kernel" + utostr(Number), Parts, Body;
  for (auto [I, S] : llvm::enumerate(K.Body)) {
    std::string Code = print(S, 1);
    bool IsMoved = How == Spelling::Disguised && (K.Seed + I) % 3 &&
                   !StringRef(Code).contains("return");
    Body += IsMoved ? outline(K, Code, Parts) : Code;
  }
  std::string Text = "namespace $case" + utostr(Number) + "_ {\n";
  for (auto [Call, Definition] : Helpers)
    if (StringRef(Parts + Body).contains(Call))
      Text += Definition;
  Text += Parts + "extern \"C\" __global__ void " + Name +
          "(const int *$in, int *$out, int $n) {\n" + declareArrays(K) +
          Locals.str() + Body + "  $out[$g] += $v;\n}\n";
  return Text + printHost(K, Name, Number) + "}\n";
}

Batch::Batch(llvm::ArrayRef<Kernel> Kernels, Spelling How) : Text(CudaPrelude) {
  unsigned Line = 1 + CudaPrelude.count('\n');
  bool IsPlain = How == Spelling::Plain;
  for (auto [Number, K] : llvm::enumerate(Kernels)) {
    FirstLines.push_back(Line);
    for (char C : print(K, Number, How)) {
      C = C == ' ' && !IsPlain ? '\n' : C;
      Line += C == '\n';
      if (C != '$')
        Text += C;
      else if (!IsPlain)
        Text += "other_";
    }
  }
}

size_t Batch::kernelAt(unsigned Line) const {
  return llvm::upper_bound(FirstLines, Line) - FirstLines.begin() - 1;
}

/// Calls \p Visit with each simpler form of \p List in its place.
static void simplify(std::vector<Statement> &List,
                     llvm::function_ref<void()> Visit) {
  const std::vector<Statement> Whole = List;
  for (auto [I, S] : llvm::enumerate(Whole)) {
    auto Replace = [&](const std::vector<Statement> &With) {
      List.insert(List.erase(List.begin() + I), With.begin(), With.end());
      Visit();
      List = Whole;
    };
    Replace({});
    // A loop's body may need its counter, and has a place for `break`.
    if (S.Text.starts_with("if"))
      for (const std::vector<Statement> *Arm : {&S.Body, &S.Else})
        if (!Arm->empty())
          Replace(*Arm);
    simplify(List[I].Body, Visit);
    simplify(List[I].Else, Visit);
  }
}

std::vector<Kernel> simplifications(const Kernel &Whole) {
  std::vector<Kernel> Simpler;
  Kernel Edited = Whole;
  simplify(Edited.Body, [&] { Simpler.push_back(Edited); });
  return Simpler;
}

} // namespace smemlint::property
