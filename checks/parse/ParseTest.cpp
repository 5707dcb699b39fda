#include "checks/parse/Parse.h"
#include "checks/parse/TestRequest.h"
#include "llvm/ADT/STLExtras.h"
#include "gtest/gtest.h"

namespace smemlint {
namespace {

TEST(Parse, LowersPastAnAbsentHeader) {
  ParseRequest Request =
      testRequest("#include <absent.h>\n__global__ void k() {}");
  Request.Archs = {80, 90};
  ParseResult Result = llvm::cantFail(parse(Request));

  EXPECT_EQ(Result.Unit.Path, Request.Path);
  EXPECT_EQ(Result.Unit.ParsedArch, 80u);
  EXPECT_EQ(Result.Unit.TargetArchs, Request.Archs);
  EXPECT_TRUE(llvm::any_of(Result.Unit.Functions, [](const ir::Function &F) {
    return F.IsKernel && F.HasBody;
  }));
  ASSERT_EQ(Result.Problems.size(), 1u);
  EXPECT_TRUE(Result.Problems[0].IsAbsentHeader);
  EXPECT_EQ(Result.Problems[0].Where.File, Request.Path);
}

} // namespace
} // namespace smemlint
