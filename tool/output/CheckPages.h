// The pages in docs/checks, compiled into the program.

#ifndef SMEMLINT_TOOL_OUTPUT_CHECKPAGES_H
#define SMEMLINT_TOOL_OUTPUT_CHECKPAGES_H

#include "checks/Checks.h"
#include "engine/finding/Finding.h"
#include "llvm/ADT/StringRef.h"

namespace smemlint {

/// In Markdown; empty if the check has no page.
llvm::StringRef checkPage(const Check *One);

/// The page's first paragraph, on one line.
std::string checkIntroduction(const Check *One);

} // namespace smemlint

#endif
