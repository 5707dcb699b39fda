#include "checks/parse/Frontend.h"
#include "checks/parse/TestRequest.h"
#include "gmock/gmock.h"

namespace smemlint {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> problemsOf(const ParseRequest &Request) {
  std::vector<std::string> Messages;
  if (llvm::Error Failure = runFrontend(Request, [&](ParsedFile &File) {
        for (const ParseProblem &Problem : File.Problems)
          Messages.push_back(Problem.Message);
      }))
    return {"failed: " + toString(std::move(Failure))};
  return Messages;
}

TEST(Frontend, ParsesKernelAndLaunch) {
  EXPECT_THAT(problemsOf(testRequest(R"(
    #include <cooperative_groups.h>
    #include <cub/cub.cuh>
    #include <vector>
    __global__ void k(int *p) { assert(p); p[threadIdx.x] = min(1, *p); }
    void run(int n) { k<<<1, min(n, 32)>>>(nullptr); })")),
              IsEmpty());
}

TEST(Frontend, GoesOnPastAbsentHeader) {
  EXPECT_THAT(problemsOf(testRequest("#include <absent.h>\nint x = y;")),
              ElementsAre("'absent.h' file not found",
                          "use of undeclared identifier 'y'"));
}

} // namespace
} // namespace smemlint
