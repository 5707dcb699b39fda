// The parts of the HTML page. Private to this folder.

#ifndef SMEMLINT_TOOL_REPORT_HTMLPARTS_H
#define SMEMLINT_TOOL_REPORT_HTMLPARTS_H

#include "tool/output/Formats.h"
#include "tool/output/Glyphs.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

namespace smemlint {

/// All text that is not the page's own goes through this: names, paths,
/// messages and source.
inline std::string escaped(llvm::StringRef Text) {
  std::string Safe;
  llvm::raw_string_ostream Out(Safe);
  llvm::printHTMLEscaped(printable(Text), Out);
  return Safe;
}

llvm::StringRef styleSheet();

/// Marks only the faults of checks that are among \p Reported, since one
/// scenario alone does not prove a fault.
void writeMemoryMap(llvm::ArrayRef<MappedRegion> Regions,
                    const std::set<FaultKind> &Reported,
                    llvm::raw_ostream &Out);

/// "reduce<<<4, 16x16, 1024>>>"
std::string describeLaunch(const Witness &Launch);

void writeFinding(const Finding &Found, const RenderContext &Context,
                  llvm::raw_ostream &Out);

} // namespace smemlint

#endif
