// A parsed file as the main process holds it: serialised, with enough beside it
// to tell which units belong together.

#ifndef SMEMLINT_TOOL_PROJECT_PARSEDUNIT_H
#define SMEMLINT_TOOL_PROJECT_PARSEDUNIT_H

#include "tool/project/Project.h"
#include "llvm/ADT/IntEqClasses.h"

namespace smemlint {

/// Hashes of the names by which a unit is tied to others.
struct Linkage {
  std::vector<uint64_t> Provides, Needs;
  /// The files that its kernels are written in.
  std::vector<uint64_t> KernelFiles;
};

/// What a parse worker returns.
struct PackedUnit {
  /// A serialised ir::Unit.
  std::string Bytes;
  std::vector<ParseProblem> Problems;
  std::vector<std::string> Dependencies;
  Linkage Links;
  std::vector<Guess> Guesses;
  ParseGaps Gaps;
};

struct ParsedUnit {
  SourceUnit Source;
  /// Why it could not be parsed; empty if it could.
  std::string Failure;
  PackedUnit Packed;
  /// The other ways in which the file is compiled; see Variants.h.
  std::vector<ParsedUnit> Variants;
};

PackedUnit pack(ParseResult Parsed);

/// With what the user said to assume for any of \p Units.
AnalysisOptions optionsFor(llvm::ArrayRef<const ParsedUnit *> Units);

/// Joins the position of each unit with those of the units that define a
/// function or variable which it uses.
llvm::IntEqClasses groupBySymbols(llvm::ArrayRef<ParsedUnit> Units);

/// Splits the units that were parsed into programs: sets that share no symbol
/// and no kernel with the rest, and so can be analysed and cached apart.
std::vector<std::vector<const ParsedUnit *>>
splitIntoPrograms(llvm::ArrayRef<ParsedUnit> Units);

} // namespace smemlint

#endif
