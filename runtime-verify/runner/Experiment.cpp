#include "runtime-verify/runner/Experiment.h"
#include "runtime-verify/runner/Observation.h"
#include "runtime-verify/runner/Subprocess.h"
#include "runtime-verify/runner/Text.h"
#include <set>

namespace smemlint::runner {
namespace {

/// The ways to see \p Kind, from the one that changes the kernel least.
std::vector<Method> methodsFor(Fault Kind) {
  if (isAboutLimit(Kind))
    return {Method::Plain};
  if (sanitizerTool(Kind).empty())
    return {Method::Trace, Method::DebugTrace};
  return {Method::Sanitizer, Method::Trace, Method::DebugTrace};
}

class Experiment {
public:
  Experiment(const Workshop &Shop, const Case &Subject, size_t Index)
      : Shop(Shop), Subject(Subject), Index(Index) {
    for (const Variant &Program : Subject.Variants)
      Builders.emplace_back(
          Shop, Subject, Program,
          concat(Index + 1, Builders.empty() ? "-flagged" : "-fixed"));
  }

  std::vector<Run> run() && {
    if (Builders.empty())
      return {};
    Sight Built = prepare(false);
    if (Built == Sight::Fault && hasFix() && prepare(true) == Sight::Blind)
      attempt(true, Method::Plain, Fill::Small);
    if (Built == Sight::Blind)
      search();
    return std::move(Runs);
  }

  std::string buildAll() {
    std::vector<Method> Methods = methodsFor(Subject.Kind);
    Methods.insert(Methods.begin(), Method::Plain);
    for (Builder &Each : Builders)
      for (Method How : Methods)
        if (const Ending &End = Each.build(How).End; !End.succeeded())
          return concat(nameOf(How), ": ", End.Output);
    return Subject.Obstacle;
  }

private:
  bool hasFix() const { return Builders.size() > 1; }

  Sight keep(Run Done) {
    Runs.push_back(std::move(Done));
    return observe(Subject, Runs.back()).Seen;
  }

  /// Builds a variant and runs it plain, unless that is the search's own job.
  Sight prepare(bool Fixed) {
    Sight Built = keep({Fixed, Method::Build, Fill::Small,
                        Builders[Fixed].build(Method::Plain).End});
    if (Built == Sight::Blind && !isAboutLimit(Subject.Kind))
      attempt(Fixed, Method::Plain, Fill::Small);
    return Built;
  }

  /// Tries each kind of data until the fault shows and the fix has an answer.
  void search() {
    std::optional<Sight> FixBuilt;
    for (Fill Data : {Fill::Small, Fill::Real, Fill::Zero, Fill::Random})
      for (Method How : methodsFor(Subject.Kind)) {
        if (Exhausted.count(How) || attempt(false, How, Data) != Sight::Fault)
          continue;
        if (hasFix() && !FixBuilt)
          FixBuilt = prepare(true);
        if (FixBuilt != Sight::Blind)
          return;
        Sight Fixed = attempt(true, How, Data);
        if (Fixed == Sight::Clean && How != Method::Sanitizer &&
            !sanitizerTool(Subject.Kind).empty())
          attempt(true, Method::Sanitizer, Data);
        if (Fixed == Sight::Clean || Fixed == Sight::Fault)
          return;
      }
  }

  std::vector<std::string> command(bool Fixed, Method How, Fill Data,
                                   const Binary &Code) const {
    std::vector<std::string> Words;
    // The finding's race may come after any number of others.
    if (How == Method::Sanitizer)
      Words = {Shop.Sanitizer,
               "--tool",
               std::string(sanitizerTool(Subject.Kind)),
               "--show-backtrace",
               "no",
               "--print-limit",
               Subject.Kind == Fault::Race ? "0" : "8"};
    Words.insert(Words.end(),
                 {Shop.Runner, "--replay", Shop.Bundle, concat(Index),
                  concat(int(Fixed)), nameOf(How), nameOf(Data), Code.Cubin,
                  Code.Kernel, concat(Code.ExtraBytes)});
    return Words;
  }

  Sight attempt(bool Fixed, Method How, Fill Data) {
    if (How == Method::Sanitizer && Shop.Sanitizer.empty())
      return Sight::Blind;
    const Build &Made = Builders[Fixed].build(How);
    Ending End = Made.End.succeeded()
                     ? execute(command(Fixed, How, Data, Made.Code),
                               Shop.Scratch, Shop.Seconds)
                     : Made.End;
    if (!Made.End.succeeded() || (End.TimedOut && How != Method::Plain))
      Exhausted.insert(How);
    return keep({Fixed, How, Data, std::move(End)});
  }

  const Workshop &Shop;
  const Case &Subject;
  size_t Index;
  std::vector<Builder> Builders;
  std::vector<Run> Runs;
  /// Methods that did not build or took too long, and are not tried again.
  std::set<Method> Exhausted;
};

} // namespace

std::vector<Run> runCase(const Workshop &Shop, const Case &Subject,
                         size_t Index) {
  return Experiment(Shop, Subject, Index).run();
}

std::string buildCase(const Workshop &Shop, const Case &Subject, size_t Index) {
  return Experiment(Shop, Subject, Index).buildAll();
}

} // namespace smemlint::runner
