// Random host code for a kernel: a launcher with free inputs, guards on them,
// and calls that can never run. The guards keep a launch small enough for the
// oracle.

#include "tests/property/Kernel.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"
#include <random>

namespace smemlint::property {
namespace {

using Patterns = std::initializer_list<const char *>;

// In these, {0} is the width that the kernel was written for, {1} its height,
// {2} its threads, {3} its blocks, {4} its dynamic bytes and {5} its count.

constexpr Patterns Widths = {
    "int $width = {0};",
    "if ($cols != {0}) return;\n  int $width = $cols;",
    "if ($cols < 1 || $cols > {0}) return;\n  int $width = $cols;",
    "if ($cols < 8 || $cols > 2 * {0} || $cols % 8) return;\n"
    "  int $width = $cols;",
    "if ($cols < 1 || $cols > {0} / 8) return;\n  int $width = 8 * $cols;",
    "if ($cols < 8) return;\n  int $width = $cols < {0} ? $cols : {0};",
    "int $width = $cols > 100 ? {0} : {0} / 2;",
    "int $width;\n  switch ($mode) {{\n  case 0: $width = {0}; break;\n"
    "  case 2: $width = {0} / 2; break;\n  case 5: $width = 2 * {0}; break;\n"
    "  default: return;\n  }"};

constexpr Patterns Grids = {
    "int $blocks = {3};",
    "if ($rows < 1 || $rows > 3 * {2}) return;\n"
    "  int $blocks = ($rows + {2} - 1) / {2};",
    "if ($rows < {2} || $rows > 4 * {2} || $rows % {2}) return;\n"
    "  int $blocks = $rows / {2};",
    "if ($rows < 1) return;\n  int $blocks = $rows > 2 ? 2 : $rows;"};

constexpr Patterns Sizes = {"int $bytes = {4};", "int $bytes = {4};",
                            "int $bytes = {4} + 4 * ($mode & 3);",
                            "int $bytes = $mode == 2 ? {4} / 2 : {4};",
                            "int $bytes = {4} / {0} * $width;"};

constexpr Patterns Counts = {"int $n = {5};", "int $n = $rows;",
                             "int $n = $rows / 2 + 1;", "int $n = $width;"};

constexpr Patterns Launches = {
    "LAUNCH(@, $blocks, $width, {1}, $bytes, $in, $out, $n);",
    "$start($in, $out, $blocks, $width, $bytes, $n);",
    "$dispatch(1, $in, $out, $blocks, $width, $bytes, $n);",
    "if ($mode == 3)\n    $start($in, $out, 1, {0} + 8, $bytes, $n);\n  else\n"
    "    $start($in, $out, $blocks, $width, $bytes, $n);"};

/// None of these holds after the guards above.
constexpr Patterns DeadTests = {"$width > 2 * {0}",
                                "$blocks < 1",
                                "$mode > 5 && $mode < 3",
                                "($rows & 1) && $rows % 2 == 0",
                                "sizeof(int) == 8",
                                "$bytes > {4} + 12",
                                "$isEnabled()"};

/// Each launches far more threads than the arrays hold, with no dynamic memory.
constexpr Patterns DeadCalls = {
    "LAUNCH(@, 1, 4 * {0}, {1}, 0, $in, $out, 1);", "$wide($in, $out);",
    "$start($in, $out, 1, 4 * {0}, 0, 1);",
    "$dispatch(2, $in, $out, 1, {0}, 0, 1);", "$wider($in, $out, $cols);"};

/// By the text that calls each. One comes after those that it calls.
constexpr std::pair<const char *, const char *> Helpers[] = {
    {"$isEnabled(", "bool $isEnabled() {{ return false; }\n"},
    {"$start(",
     "void $start(const int *$in, int *$out, int $blocks, int $width, "
     "int $bytes, int $n) {{\n"
     "  LAUNCH(@, $blocks, $width, {1}, $bytes, $in, $out, $n);\n}\n"},
    {"$wide(", "void $wide(const int *$in, int *$out) {{\n"
               "  LAUNCH(@, 1, 4 * {0}, {1}, 0, $in, $out, 1);\n}\n"},
    {"$wider(", "void $wider(const int *$in, int *$out, int $cols) {{\n"
                "  if ($cols > 0) $wide($in, $out);\n}\n"},
    {"$dispatch(",
     "void $dispatch(int $kind, const int *$in, int *$out, int $blocks, "
     "int $width, int $bytes, int $n) {{\n  switch ($kind) {{\n"
     "  case 1: $start($in, $out, $blocks, $width, $bytes, $n); break;\n"
     "  case 2: $wide($in, $out); break;\n  }\n}\n"}};

} // namespace

Host generateHost(const Kernel &K) {
  std::mt19937_64 Random(~K.Seed);
  auto Pick = [&](Patterns Options) -> std::string {
    return Options.begin()[Random() % Options.size()];
  };
  std::string Body;
  for (Patterns Options : {Widths, Grids, Sizes, Counts})
    Body += "  " + Pick(Options) + "\n";
  for (unsigned Left = Random() % 3; Left; --Left) {
    Body += "  if (" + Pick(DeadTests) + ")\n";
    Body += "    " + Pick(DeadCalls) + "\n";
  }
  Body += "  " + Pick(Launches) + "\n";
  if (Random() % 4 == 0)
    Body += "  return;\n  " + Pick(DeadCalls) + "\n";

  // A helper that nothing calls would be an entry itself.
  std::string Functions;
  for (auto [Call, Definition] : llvm::reverse(Helpers))
    if (llvm::StringRef(Functions + Body).contains(Call))
      Functions.insert(0,
                       std::string(Random() % 2 ? "static " : "") + Definition);
  auto Fill = [&](const std::string &Pattern) {
    return llvm::formatv(/*Validate=*/false, Pattern.c_str(), K.Width, K.Height,
                         K.threads(), K.Blocks, K.DynamicBytes,
                         K.Count.value_or(7))
        .str();
  };
  return {Fill(Functions), Fill(Body)};
}

} // namespace smemlint::property
