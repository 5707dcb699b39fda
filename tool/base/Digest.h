// Content hashes for cache keys, checksums and fingerprints.

#ifndef SMEMLINT_TOOL_BASE_DIGEST_H
#define SMEMLINT_TOOL_BASE_DIGEST_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace smemlint {

constexpr size_t DigestLength = 32;

/// 128 bits in hexadecimal, the same on every machine.
inline std::string digest(llvm::StringRef Bytes) {
  llvm::XXH128_hash_t Hash =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(Bytes));
  return llvm::utohexstr(Hash.high64, /*LowerCase=*/true, DigestLength / 2) +
         llvm::utohexstr(Hash.low64, /*LowerCase=*/true, DigestLength / 2);
}

} // namespace smemlint

#endif
