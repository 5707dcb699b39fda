#include "engine/ir/Print.h"
#include "tests/support/TestRequest.h"
#include "llvm/Support/raw_ostream.h"
#include "gmock/gmock.h"

using namespace smemlint;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

namespace {

/// A source file, lowered once and asked many questions.
class Lowered {
public:
  explicit Lowered(llvm::StringRef Source) {
    llvm::Expected<ParseResult> Result = parse(testRequest(Source));
    if (Result)
      Unit = std::move(Result->Unit);
    else
      ADD_FAILURE() << toString(Result.takeError());
  }

  const ir::Function &function(llvm::StringRef Name) const {
    for (const ir::Function &F : Unit.Functions)
      if (Unit.Strings[F.Name] == Name)
        return F;
    ADD_FAILURE() << "no function " << Name.str();
    return Absent;
  }

  /// The printed function.
  std::string operator[](llvm::StringRef Name) const {
    std::string Text;
    llvm::raw_string_ostream OS(Text);
    ir::print(Unit, function(Name), OS);
    return Text;
  }

  std::string all() const {
    std::string Text;
    llvm::raw_string_ostream OS(Text);
    ir::print(Unit, OS);
    return Text;
  }

  const ir::Location &firstPlace(llvm::StringRef Name, ir::Op Kind) const {
    for (const ir::Node &N : function(Name).Nodes)
      if (N.Kind == Kind)
        return Unit.Locations[N.Loc];
    return Unit.Locations.front();
  }

  ir::Unit Unit;

private:
  ir::Function Absent;
};

TEST(Lower, ControlFlow) {
  Lowered L(R"(
    int counted(int n, unsigned step) {
      int sum = 0;
      for (int i = 0; i < n; i++) sum = sum + step;
      return sum;
    }
    int chosen(int n) {
      switch (n) { case 1: n = 5; case 2: break; default: return 7; }
      return n;
    }
    void again(int n) { top: if (--n) goto top; }
    void inside(int n) { if (n) goto in; while (n < 9) { n++; in: n++; } }
    void never();
    void dead() { if (sizeof(int) == 3) never(); do { return; } while (0); }
    int thrown(int n) { if (n < 0) throw 1; return ({ int m = n; m ?: 4; }); })");
  EXPECT_EQ(L["counted"], R"(function counted(i32 n, u32 step) -> i32 r2 {
  Set r3 'sum'(0)
  Set r4 'i'(0)
  Loop(Lt.bool(r4, r0), Set r3 'sum'(Add.i32(r3, Cast.i32(r1))), Set r4 'i'(Add.i32(r4, 1)))
  Set r2(r3)
}
)");
  EXPECT_THAT(L["chosen"], HasSubstr("L2:\n  Set r0 'n'(5)\n  L3:\n  Jump L1"));
  EXPECT_THAT(L["again"], AllOf(HasSubstr("Loop("), Not(HasSubstr("Unmod"))));
  EXPECT_THAT(L["inside"], HasSubstr("a jump into a nested statement"));
  EXPECT_EQ(L["dead"], "function dead() {}\n");
  EXPECT_THAT(L["thrown"], HasSubstr("If(Lt.bool(r0, 0), Exit())"));
}

TEST(Lower, ObjectsAndVariables) {
  Lowered L(R"(
    struct Base { int a = 1; };
    struct Pair : Base { int b; unsigned flag : 3; Pair(int b) : b(b + a) {} };
    Pair make(int n) { return Pair(n); }
    void look(const int &); void change(int &);
    void looked(int n) { look(n); n++; }
    void changed(int n) { change(n); }
    int captured(int n) { return [&, k = 2](auto x) { return x + n * k; }(1); }
    int table[3] = {4, 0, 6};
    int once(int n) { static int first = n; return first; }
    struct Shape { virtual int size(); };
    int unknown(Shape &s) { return s.size(); }
    int fields(Pair p) { constexpr int k[] = {8, 9}; return p.flag + k[p.b] + table[0]; })");
  EXPECT_EQ(L["make"], "function make(ptr result written, i32 n) "
                       "Call(@Pair::Pair, r0, r1)\n");
  EXPECT_THAT(L["Pair::Pair"],
              HasSubstr("Store.i32(Add.ptr(r0, 4:i64), Add.i32(r1, "
                        "Load.i32(r0)))"));
  EXPECT_THAT(L["looked"], HasSubstr("Set r0 'n'(Add.i32(r0, 1))"));
  EXPECT_THAT(L["changed"], HasSubstr("Call(@change, &n#0)"));
  EXPECT_THAT(L["lambda"], HasSubstr("Load.i32(Load.ptr(Add.ptr(r0, 8:i64)))"));
  EXPECT_THAT(L["once"], HasSubstr("If(Not.bool(Load.bool(@first.once))"));
  EXPECT_THAT(L["unknown"], HasSubstr("Call.i32(Load.ptr(Add.ptr(Load.ptr("));
  EXPECT_THAT(L["fields"], AllOf(HasSubstr("p[12]"), HasSubstr("Load.u32/4"),
                                 HasSubstr("Add.ptr(@k, ")));
  EXPECT_THAT(L.all(), HasSubstr("table[3] size 12 align 4 = {0: 4, 8: 6}"));
}

TEST(Lower, Host) {
  Lowered L(R"(
    #include <algorithm>
    #include <cstdlib>
    #include <vector>
    template <int N> __global__ void __launch_bounds__(N) k(int n) {}
    template <class T> __global__ void unused() { __shared__ T t; }
    void sized(char **argv) {
      int n = atoi(argv[1]);
      k<64><<<dim3(2, 3), std::min(n, 64), n * 4>>>(n);
    }
    void unsized() { k<64><<<1, 1>>>(0); }
    void erased(dim3 g, void **args) { cudaLaunchKernel((void *)k<64>, g, g, args, 8, 0); }
    void optIn() {
      int most;
      cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
      cudaFuncSetAttribute(k<64>, cudaFuncAttributeMaxDynamicSharedMemorySize, most);
    }
    size_t counted(int n) { std::vector<float> v(n); return v.size(); })");
  EXPECT_THAT(L["sized"],
              AllOf(HasSubstr("Input.i32 'atoi(argv[1])'"),
                    HasSubstr("Launch(@k<64>, 2:u32, 3:u32, 1:u32, "
                              "Cast.u32(Min.i32(r1, 64)), 1:u32, 1:u32, "
                              "Cast.u64(Mul.i32(r1, 4)), r1)")));
  EXPECT_THAT(L["erased"], ContainsRegex("Launch.*/1.@k<64>.* 8:u64, r1"));
  EXPECT_THAT(L["optIn"], AllOf(HasSubstr("Property.i32#1"),
                                HasSubstr("(@k<64>, 8, Load.i32(&most#0))")));
  EXPECT_THAT(L["counted"], AllOf(HasSubstr("Store.u64(&v#0, r2)"),
                                  HasSubstr("Load.u64(&v#0)")));
  EXPECT_EQ(L.function("k<64>").MaxThreads, 64U);
  ASSERT_EQ(L.Unit.SkippedKernels.size(), 1U);
  EXPECT_TRUE(L.Unit.SkippedKernels[0].IsUninstantiated);
  EXPECT_TRUE(L.Unit.SkippedKernels[0].MentionsShared);

  auto HasWrittenSize = [&](llvm::StringRef Name) {
    const ir::Function &F = L.function(Name);
    return llvm::any_of(F.Nodes, [&](const ir::Node &N) {
      return N.Kind == ir::Op::Launch && F.operand(N, 7).Loc;
    });
  };
  EXPECT_TRUE(HasWrittenSize("sized"));
  EXPECT_FALSE(HasWrittenSize("unsized"));
}

TEST(Lower, Device) {
  Lowered L(R"(
    #include <cooperative_groups.h>
    #include <cuda_fp16.h>
    namespace cg = cooperative_groups;
    extern __shared__ float s[];
    __global__ void plain(int n) {
      float *piece = s + 4;
      piece[0] += __shfl_xor_sync(~0u, 1.f, 2);
      __syncthreads();
      atomicAdd(s, 1);
    }
    __global__ void halves(half x) { __shared__ half h[2]; h[1] += x; }
    __global__ void groups() {
      cg::thread_block block = cg::this_thread_block();
      cg::sync(block);
      cg::tiled_partition<32>(block).sync();
    }
    __global__ void ptx(const void *from) {
      unsigned to = __cvta_generic_to_shared(s), lane;
      asm("mov.u32 %0, %%laneid;" : "=r"(lane));
      asm volatile("cp.async.cg.shared.global [%0+32], [%1], %2;" ::"r"(to), "l"(from), "n"(16));
      asm volatile("{ cp.async.wait_all;\n bar.arrive 1, 64; }");
      asm volatile("barrier.cluster.wait;");
    })");
  EXPECT_THAT(L["plain"],
              AllOf(HasSubstr("Name.ptr 'piece'(Add.ptr(@s, 16:i64))"),
                    HasSubstr("Shuffle.f32#3(4294967295:u32, 1:f32, 2, 32)"),
                    HasSubstr("Store.f32/2(r1, Add.f32(Load.f32(r1), "),
                    HasSubstr("Barrier()"),
                    HasSubstr("Atomic.f32 'float'(@s, 1:f32)")));
  EXPECT_THAT(L["halves"], AllOf(HasSubstr("Load.u16(Add.ptr(@h, 2:i64))"),
                                 HasSubstr("Store.u16/2(Add.ptr(@h, 2:i64)")));
  EXPECT_THAT(L["groups"],
              AllOf(HasSubstr("Barrier()"), HasSubstr("WarpSync(4294967295"),
                    Not(HasSubstr("Call"))));
  EXPECT_THAT(L["ptx"], AllOf(HasSubstr("(lane)"),
                              ContainsRegex("AsyncCopy/16.*32:i64.* 16:u64"),
                              HasSubstr("AsyncWait/1(0:u32)"),
                              HasSubstr("NamedBarrier/1(1:u32, 64:u32)"),
                              HasSubstr("Unmodelled/6 'the PTX instruction "
                                        "'barrier.cluster.wait''")));
}

TEST(Lower, MacrosArePlacedWhereTheUserWroteThem) {
  Lowered L("#define CLEAR(a) a[0] = 0\n"
            "#define RUN(x) x\n"
            "void body(int *p) { CLEAR(p); }\n"
            "void argument(int *p) { RUN(p[1] = 0); }\n");
  const ir::Location &Body = L.firstPlace("body", ir::Op::Store);
  EXPECT_EQ(std::tuple(Body.Line, Body.Column, Body.EndColumn),
            std::tuple(3U, 21U, 29U));
  EXPECT_EQ(L.Unit.Locations[Body.InMacro].Line, 1U);
  const ir::Location &Argument = L.firstPlace("argument", ir::Op::Store);
  EXPECT_EQ(std::tuple(Argument.Line, Argument.Column, Argument.EndColumn),
            std::tuple(4U, 29U, 33U));
  EXPECT_EQ(Argument.InMacro, 0U);
}

TEST(Lower, Errors) {
  Lowered L(R"(
    __global__ void k(float *p, int n) {}
    __global__ void called() { absent_barrier(); }
    __global__ void dropped(int i) { i = = 2; }
    __global__ void intact(int i) {
    #if 0
      disabled();
    #endif
      i++; // a comment; with a semicolon
    }
    template <class T> __global__ void broken(T t) { t.x = 1; }
    int total = 4;
    void global() { total = = 2; }
    void guarded(int n) { ABSENT_ASSERT(n < 4); broken<<<1, 1>>>(n); }
    void extension(absent::Tensor x, int m) {
      TORCH_CHECK(m <= 1024, "too many");
      auto n = x.size(0);
      dim3 block(n, 2);
      k<<<1, block, x.size(0) * 4>>>(x.data(), m);
    })");
  EXPECT_THAT(L["called"], ContainsRegex("Unmodelled.*/6 .*absent_barrier"));
  EXPECT_THAT(L["dropped"], HasSubstr("Set r0 'i'(Unmodelled"));
  EXPECT_THAT(L["global"], HasSubstr("Havoc(@total, "));
  EXPECT_THAT(L["intact"], Not(HasSubstr("Unmodelled")));
  EXPECT_THAT(L["guarded"], ContainsRegex("Unmodelled.*/8 "));
  EXPECT_THAT(L["extension"],
              AllOf(HasSubstr("If(Not.bool(Le.bool(r1, 1024)), Exit())"),
                    HasSubstr("Set r3(Input.i64 'x.size(0)'())"),
                    ContainsRegex("Launch.*Mul.i64.r3, 4:i64"),
                    Not(HasSubstr("Unmodelled"))));
  EXPECT_THAT(L.all(), HasSubstr("skipped broken: member reference"));
}

TEST(Lower, DeepNestingIsCutOff) {
  std::string Sum = "int sum(int n) { return n";
  for (int I = 0; I < 1000; ++I)
    Sum += " + n";
  EXPECT_THAT(Lowered(Sum + "; }")["sum"], HasSubstr("nested too deeply"));
}

} // namespace
