// The text form must carry all that lowering makes.

#include "engine/ir/Print.h"
#include "engine/ir/Read.h"
#include "engine/ir/Serialize.h"
#include "tests/support/TestRequest.h"
#include "llvm/ADT/DenseMap.h"
#include "gtest/gtest.h"

namespace smemlint::ir {
namespace {

/// Renumbers strings, locations, registers and labels in their order of use, so
/// that units which mean the same serialize to the same bytes.
class Renumberer {
public:
  explicit Renumberer(const Unit &Old) : Old(Old), New(Old) {}

  Unit run() {
    New.Strings.clear();
    New.Locations = {Location()};
    for (Layout &L : New.Layouts)
      for (Member &M : L.Members)
        renumber({&M.Name});
    for (Global &G : New.Globals)
      renumber({&G.Symbol, &G.Name, &G.ElementType}, &G.Loc);
    for (SkippedKernel &Kernel : New.SkippedKernels)
      renumber({&Kernel.Name, &Kernel.Reason}, &Kernel.Loc);
    for (Function &F : New.Functions)
      renumber(F);
    return New;
  }

private:
  void renumber(std::initializer_list<StringId *> Ids, LocId *Loc = nullptr) {
    for (StringId *Id : Ids) {
      New.Strings.push_back(Old.Strings[*Id]);
      *Id = New.Strings.size() - 1;
    }
    if (!Loc || !*Loc)
      return;
    Location At = Old.Locations[*Loc];
    renumber({&At.File}, &At.InMacro);
    *Loc = New.Locations.size();
    New.Locations.push_back(At);
  }

  void renumber(Function &F) {
    using Numbering = llvm::DenseMap<uint32_t, uint32_t>;
    Numbering Registers, Labels;
    auto NumberIn = [](Numbering &Seen, uint32_t Index) {
      return Seen.try_emplace(Index, Seen.size()).first->second;
    };
    renumber({&F.Symbol, &F.Name, &F.BaseName}, &F.Loc);
    for (Param &P : F.Params) {
      renumber({&P.Name, &P.Spelling});
      NumberIn(Registers, Registers.size());
    }
    for (LocalObject &Local : F.Locals)
      renumber({&Local.Name});
    if (F.HasBody && F.Result != Type::Void)
      F.ResultRegister = NumberIn(Registers, F.ResultRegister);
    for (Node &N : F.Nodes) {
      renumber({&N.Text}, &N.Loc);
      if (infoOf(N.Kind).Wide == Attribute::RegisterIndex)
        N.set(attr::registerIndex(NumberIn(Registers, N.registerIndex())));
      if (infoOf(N.Kind).Wide == Attribute::Label)
        N.set(attr::label(NumberIn(Labels, N.label())));
    }
    F.NumRegisters = Registers.size();
    F.NumLabels = Labels.size();
  }

  const Unit &Old;
  Unit New;
};

std::string text(const Unit &U, bool Locations) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  print(U, OS, {Locations});
  return Text;
}

void expectRoundTrip(const Unit &U) {
  for (bool Locations : {false, true}) {
    std::string Text = text(U, Locations);
    llvm::Expected<Unit> Back = parseText(Text);
    ASSERT_TRUE(bool(Back)) << toString(Back.takeError());
    EXPECT_EQ(text(*Back, Locations), Text);
    if (Locations)
      EXPECT_TRUE(serialize(Renumberer(*Back).run()) ==
                  serialize(Renumberer(U).run()));
  }
}

TEST(RoundTrip, LoweredCudaIsReadBackUnchanged) {
  ParseRequest Request = testRequest(R"(
    #include <cooperative_groups.h>
    #include <cstdlib>
    #include <vector>
    #define AT(i) tile[(i) % 64]
    struct alignas(16) Pair { volatile int a; unsigned bits : 3; };
    union Stage { float f[8]; Pair p; };
    __device__ int twice(int n) { return 2 * n; }
    __device__ long twice(long n) { return n << 1; }
    __device__ int (*const table[])(int) = {twice};
    __constant__ float limits[] = {-0.f, 1e-7f, __builtin_inff()};
    template <class T> __global__ void unused() { __shared__ T t; }
    template <int N> __global__ void __launch_bounds__(N) k(float *out, Pair p) {
      __shared__ float tile[64];
      __shared__ Stage stage;
      extern __shared__ char rest[];
      for (int i = threadIdx.x; i < N && out; i += blockDim.x) {
        if (i == p.bits) continue;
        int i2 = table[0](i) - (twice(3L) - -i);
        AT(i2) += limits[i] * .1 + __builtin_nanf("");
      }
      stage.p = p;
      cooperative_groups::this_thread_block().sync();
      switch (__syncthreads_count(p.a)) { case 1: return; default: atomicAdd(tile, 1); }
      asm volatile("st.shared.u32 [%0], 1; wgmma.commit_group.sync.aligned;" ::"l"(rest));
      do *out = __shfl_down_sync(~0u, *tile, 1); while (*out < 0);
    }
    int main(int, char **argv) {
      static int n = atoi(argv[1]);
      std::vector<float> v(n + "\"quoted\"\n"[0]);
      absent(n);
      [&] { k<64><<<1, 64, n>>>(v.data(), {}); }();
    })");
  Request.Archs = {90, 80};
  llvm::Expected<ParseResult> Parsed = parse(Request);
  ASSERT_TRUE(bool(Parsed)) << toString(Parsed.takeError());
  expectRoundTrip(Parsed->Unit);
}

} // namespace
} // namespace smemlint::ir
