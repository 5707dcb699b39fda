#include "runtime-verify/runner/GpuVerdict.h"
#include "runtime-verify/runner/Observation.h"
#include "tests/fuzz/Fuzzer.h"

/// The input is what a run printed, and also a bundle's plan and its results.
void smemlint::fuzz(llvm::StringRef Input) {
  using namespace runner;
  Case Subject = {.Object = "tile"};
  Variant &Flagged = Subject.Variants.emplace_back();
  Flagged.Own = {{{"faults.cu", 12, 12}}};
  Flagged.Other = Flagged.Origin = {{{"faults.cu", 9, 9}}};
  for (size_t Kind = 0; Kind < Names<Fault>::All.size(); ++Kind) {
    Subject.Kind = Fault(Kind);
    for (Method How : {Method::Plain, Method::Sanitizer, Method::Trace})
      observe(Subject, {.How = How, .End = {.Output = Input.str()}});
  }

  auto [PlanText, ResultsText] = Input.split("\n%%\n");
  Plan Whole;
  Results Seen;
  if (parse(PlanText, Whole).empty() && parse(ResultsText, Seen).empty() &&
      mismatch(Whole, Seen).empty())
    printTable(Whole, Seen);
}
