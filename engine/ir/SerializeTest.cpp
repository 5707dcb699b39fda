#include "engine/ir/Serialize.h"
#include "engine/ir/IR.h"
#include "gtest/gtest.h"

namespace smemlint::ir {
namespace {

Unit sampleUnit() {
  Unit Sample;
  Sample.Path = "/src/a.cu";
  Sample.Strings.emplace_back("with\0nul", 8);
  Sample.Locations.push_back({1, 2, 3, 4, 5, 0, true});
  Function &Kernel = Sample.Functions.emplace_back();
  Kernel.IsKernel = true;
  Kernel.Nodes.emplace_back(Op::Const, Type::I64).set(attr::bits(INT64_MIN));
  Sample.Globals.emplace_back().Extents = {UINT64_MAX};
  return Sample;
}

TEST(Serialize, AUnitSurvives) {
  std::string Bytes = serialize(sampleUnit());
  Unit Back = llvm::cantFail(deserialize<Unit>(Bytes));
  EXPECT_EQ(Back.Strings, sampleUnit().Strings);
  EXPECT_TRUE(Back.Locations.back().InLibrary);
  EXPECT_EQ(Back.Functions[0].Nodes[0].bits(), INT64_MIN);
  EXPECT_EQ(Back.Globals[0].Extents[0], UINT64_MAX);
  EXPECT_EQ(serialize(Back), Bytes);
}

TEST(Serialize, OptionalFieldsKeepTheirState) {
  struct Record {
    std::string Name;
    std::optional<uint64_t> Zero, Absent;
    std::optional<LocalObject> Nested;
  };
  auto Back = llvm::cantFail(deserialize<Record>(
      serialize(Record{"name", 0, std::nullopt, LocalObject{1, 8}})));
  EXPECT_EQ(Back.Zero, 0U);
  EXPECT_FALSE(Back.Absent);
  EXPECT_EQ(Back.Nested->SizeBytes, 8U);
}

TEST(Serialize, RejectsEveryTruncationAndAnyExcess) {
  std::string Bytes = serialize(sampleUnit());
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_TRUE(llvm::errorToBool(
        deserialize<Unit>(Bytes.substr(0, Size)).takeError()));
  EXPECT_TRUE(llvm::errorToBool(deserialize<Unit>(Bytes + "x").takeError()));
}

TEST(Serialize, RejectsAnotherVersion) {
  std::string Bytes = serialize(sampleUnit());
  ++Bytes[0];
  EXPECT_TRUE(llvm::errorToBool(deserialize<Unit>(Bytes).takeError()));
}

} // namespace
} // namespace smemlint::ir
