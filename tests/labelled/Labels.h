// Holds an analysis to the labels in a case's comments. testdata/README.md
// describes them.

#ifndef SMEMLINT_TESTS_LABELLED_LABELS_H
#define SMEMLINT_TESTS_LABELLED_LABELS_H

#include "engine/analysis/Analysis.h"
#include <map>

namespace smemlint {

struct LabelledCase {
  /// The text of each of its files, by path.
  std::map<std::string, std::string> Files;
  bool IsFaulty = false;
  /// It is parsed with the toolkit's headers, and not the built-in ones.
  bool UsesToolkit = false;
};

/// A paragraph for each way in which \p Result departs from the labels.
/// Empty if they agree.
std::string departuresFromLabels(const LabelledCase &Case,
                                 const AnalysisResult &Result);

} // namespace smemlint

#endif
