// What a launch asks of shared memory, for the checks of its limits.

#ifndef SMEMLINT_CHECKS_SUPPORT_REQUEST_H
#define SMEMLINT_CHECKS_SUPPORT_REQUEST_H

#include "engine/check/Fault.h"

namespace smemlint {

class Request {
public:
  explicit Request(const Evidence &Seen)
      : Seen(Seen), DynamicBytes(Seen.Given.Call.DynamicBytes.value_or(0)) {}

  /// The most that the kernel may declare as static shared memory.
  uint64_t staticLimitBytes() const;
  bool fitsArchitecture() const;
  /// It fits the architecture, but not the limit that its kernel has.
  bool lacksOptIn() const;
  /// The program does opt in before the launch, but to more than there is.
  bool optInFails() const;
  bool mayOptInUnseen() const {
    return Seen.Given.Assumed.affects(Aspect::OptInCalls);
  }

  /// "65536 bytes", or "49152 dynamic plus 1024 static bytes".
  std::string withStaticBytes(uint64_t Bytes) const;
  /// Adds a fault whose message states the request, and goes on with \p Rest.
  Fault &report(const Check &By, const std::string &Rest,
                CheckResults &Found) const;

private:
  void noteAttempt(Finding &F) const;

  const Evidence &Seen;
  uint64_t DynamicBytes;
};

} // namespace smemlint

#endif
