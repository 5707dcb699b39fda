// The report's figures in words, for the terminal and the page alike.

#ifndef SMEMLINT_TOOL_REPORT_TABLES_H
#define SMEMLINT_TOOL_REPORT_TABLES_H

#include "engine/analysis/Analysis.h"
#include "llvm/ADT/StringRef.h"

namespace smemlint {

struct Table {
  struct Heading {
    llvm::StringRef Title;
    bool IsNumeric = false;
  };
  std::vector<Heading> Headings;
  std::vector<std::vector<std::string>> Rows;
  /// What the marks in its cells mean, a line each.
  std::vector<std::string> Legend;
};

/// A row for each launch, in order. The last column is the kernel.
Table launchTable(llvm::ArrayRef<LaunchSummary> Launches, llvm::StringRef Root);

/// A row for each load and store whose addresses are known.
Table accessTable(const LaunchProfile &Profile, llvm::StringRef Root);

/// A row for each barrier, with a pair of accesses that it was seen to order.
Table barrierTable(llvm::ArrayRef<BarrierUse> Barriers, llvm::StringRef Root);

} // namespace smemlint

#endif
