// Shows the checks the grids and blocks that the host may compute.
//
// LaunchAnalysis keeps to shapes that CUDA accepts, and to kernels that are
// worth running. This looks at any shape of any kernel, and runs no block.

#ifndef SMEMLINT_ENGINE_ANALYSIS_SHAPEANALYSIS_H
#define SMEMLINT_ENGINE_ANALYSIS_SHAPEANALYSIS_H

#include "engine/analysis/AnalysisInputs.h"

namespace smemlint {

/// Leaves out a fixed shape that no check objects to, and most of the call
/// paths that give one launch the same shape.
std::vector<FoundLaunch>
launchesWorthShapeChecks(const AnalysisInputs &In,
                         llvm::ArrayRef<Exploration> Explored);

std::vector<Finding> analyzeShapes(const AnalysisInputs &In, FoundLaunch Found);

} // namespace smemlint

#endif
