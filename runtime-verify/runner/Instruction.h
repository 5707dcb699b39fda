// What one PTX instruction does to memory and to other threads.

#ifndef SMEMLINT_RUNTIME_VERIFY_RUNNER_INSTRUCTION_H
#define SMEMLINT_RUNTIME_VERIFY_RUNNER_INSTRUCTION_H

#include "runtime-verify/runner/Event.h"
#include "runtime-verify/runner/Text.h"
#include <algorithm>

namespace smemlint::runner {

/// `@%p1 ld.shared.v2.f32 {%f1, %f2}, [%r3+8];`
struct Instruction {
  explicit Instruction(std::string_view Text) {
    auto Take = [&] {
      std::string_view Word = Text.substr(0, Text.find_first_of(" \t;"));
      Text = trim(Text.substr(Word.size()));
      return Word;
    };
    if (Text.back() != ';')
      return;
    if (Text[0] == '@')
      Guard = Take();
    Parts = split(Take(), ".");
    Operands = before(Text, ";");
  }

  bool is(std::string_view Name) const {
    return !Parts.empty() && Parts[0] == Name;
  }
  bool has(std::string_view Prefix) const {
    return std::any_of(Parts.begin(), Parts.end(), [&](std::string_view Part) {
      return startsWith(Part, Prefix);
    });
  }

  /// ".v2.f32", and the bytes that it stands for.
  std::pair<std::string, unsigned> type() const {
    std::string_view Scalar = Parts.back();
    size_t Digits = std::min(Scalar.find_first_of("0123456789"), Scalar.size());
    unsigned Bits =
        toNumber<unsigned>(before(Scalar.substr(Digits), "x")).value_or(0);
    unsigned Bytes = Bits / 8 * (contains(Scalar, "x2") ? 2 : 1);
    for (unsigned Count : {2, 4, 8})
      if (has(concat('v', Count)))
        return {concat(".v", Count, '.', Scalar), Bytes * Count};
    return {concat('.', Scalar), Bytes};
  }

  std::optional<EventKind> access() const {
    if (has("global") || has("local") || has("param") || has("const") ||
        !contains(Operands, "["))
      return std::nullopt;
    if (is("ld"))
      return EventKind::Read;
    if (is("st"))
      return EventKind::Write;
    return is("atom") || is("red") ? std::optional(EventKind::Atomic)
                                   : std::nullopt;
  }

  std::optional<EventKind> synchronization() const {
    if (is("mbarrier") || is("membar") || is("fence") || has("acquire") ||
        has("acq_rel"))
      return EventKind::OtherSync;
    if (!is("bar") && !is("barrier"))
      return std::nullopt;
    if (has("warp"))
      return EventKind::WarpSync;
    // One more operand is a count of threads.
    bool IsWhole = split(Operands, ",").size() == (has("red") ? 3U : 1U);
    return IsWhole ? EventKind::Barrier : EventKind::OtherSync;
  }

  std::string_view Guard, Operands;
  std::vector<std::string_view> Parts;
};

} // namespace smemlint::runner

#endif
