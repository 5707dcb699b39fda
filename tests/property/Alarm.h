// A definite finding, as read from the JSON report, and what would confirm it.

#ifndef SMEMLINT_TESTS_PROPERTY_ALARM_H
#define SMEMLINT_TESTS_PROPERTY_ALARM_H

#include "tests/property/Oracle.h"
#include "llvm/Support/JSON.h"
#include <map>

namespace smemlint::property {

struct Alarm {
  /// \p Fields is a finding, or one that was merged into another.
  explicit Alarm(const llvm::json::Object &Fields);

  /// Whether a run that had the faults \p Seen shows this one.
  bool isConfirmedBy(const std::set<Event> &Seen) const;
  /// Whether the witness names the launch \p Made.
  bool names(const Launch &Made) const;
  /// Its lines, its message and its witness.
  std::string describe() const;

  std::string Check, Message;
  int Line = 0, OtherLine = 0;

  /// Without its namespace.
  std::string Entry;
  std::map<std::string, int64_t> Inputs;
  /// Its Count means nothing unless IsCountKnown.
  Launch Witness = {};
  bool IsCountKnown = false;
};

} // namespace smemlint::property

#endif
