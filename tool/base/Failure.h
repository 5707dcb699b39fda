// Errors that are meant for the user to read.

#ifndef SMEMLINT_TOOL_BASE_FAILURE_H
#define SMEMLINT_TOOL_BASE_FAILURE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace smemlint {

inline llvm::Error failure(const llvm::Twine &Message) {
  return llvm::createStringError(Message);
}

/// Puts "Place: " before the message of \p Cause.
inline llvm::Error failureAt(const llvm::Twine &Place, llvm::Error Cause) {
  return failure(Place + ": " + llvm::toString(std::move(Cause)));
}

/// "unknown KIND 'WORD'", with the closest of \p Known if one is close, or else
/// with all of them if they are few.
llvm::Error unknownWord(llvm::StringRef Kind, llvm::StringRef Word,
                        llvm::ArrayRef<llvm::StringRef> Known);

} // namespace smemlint

#endif
