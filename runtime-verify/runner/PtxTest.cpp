#include "runtime-verify/runner/Instrument.h"
#include "gmock/gmock.h"

using namespace testing;

namespace smemlint::runner {
namespace {

constexpr std::string_view Sample = R"(.version 9.0
.target sm_90, debug
.address_size 64
.entry _Z4scanPi(
  .param .u64 _Z4scanPi_param_0
)
{
  .shared .align 4 .b8 _ZZ4scanPiE4tile[512];
  .loc 1 7 3
  mov.u32 %r1, %ctaid.y; // a comment
  mov.u32 %r2, _ZZ4scanPiE4tile;
  .loc 2 90 1, function_name $L__info_string0, inlined_at 1 7 3
  .loc 3 40 1, function_name $L__info_string1, inlined_at 2 90 1
  @%p1 st.shared.v2.f32 [%r2+-8], {%f1, %f2};
  .loc 1 8 3
  { .reg .pred p; bar.sync 1, 64; ld.shared.u32 %r3, [%r2]; }
}
.entry _Z4scanPf()
{
}
.file 1 "/b/cases/1/flagged/user-sources/gr\303\274n.cu"
.file 2 "/cuda/outer.h"
.file 3 "/cuda/inner.h"
.section .debug_str
{
.b8 95
}
)";

TEST(Ptx, LibraryCodeMovesOutToTheUsersCall) {
  PtxModule Module = readPtx(Sample);
  EXPECT_THAT(Module,
              Contains(FieldsAre(HasSubstr("st.shared"), "gr__n.cu", 7U)));
  EXPECT_THAT(Module, Contains(FieldsAre("bar.sync 1, 64;", "gr__n.cu", 8U)));
  EXPECT_THAT(print(Module),
              Not(AnyOf(HasSubstr("debug"), HasSubstr("inlined_at"))));
}

TEST(Ptx, FindsAStaticKernelAmongItsOverloads) {
  PtxModule Module = readPtx(Sample);
  EXPECT_EQ(findKernel(Module, "_ZL4scanPf"), "_Z4scanPf");
  EXPECT_EQ(findKernel(Module, "_Z4scanPd"), "");
  EXPECT_EQ(findKernel(Module, "other"), "");
}

TEST(Ptx, PinsTheWitnessBlock) {
  PtxModule Module = readPtx(Sample);
  pinBlock(Module, {.Grid = {1, 9, 1}, .BlockIndex = {0, 8, 0}});
  EXPECT_THAT(print(Module), HasSubstr("mov.u32 %r1, 8;"));
}

TEST(Ptx, ProbesOnlyTheFindingsLinesAndPadsItsVariable) {
  PtxModule Module = readPtx(Sample);
  Case TheCase = {.Kind = Fault::Bounds, .Object = "tile", .ReachBytes = 16};
  instrument(Module, {}, TheCase, {.Own = {{{"gr__n.cu", 7, 7}}}}, "_Z4scanPi");
  EXPECT_THAT(print(Module),
              AllOf(HasSubstr("_ZZ4scanPiE4tile[576];"),
                    HasSubstr("mov.u32 %r2, _ZZ4scanPiE4tile+32;"),
                    HasSubstr("@%p1 call smemlintRecord, (1, 1, 7, 8,"),
                    HasSubstr("call smemlintRecord, (5, 0, 8, 0,"),
                    Not(HasSubstr("smemlintRecord, (0,"))));
}

} // namespace
} // namespace smemlint::runner
