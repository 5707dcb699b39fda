#include "engine/clang/parse/Layers.h"

using namespace llvm;

namespace smemlint {

std::vector<StringRef> libraryLayers(const SourceSurvey &Survey,
                                     Language Kind) {
  // A macro that configures a library must be seen before the library is.
  if (Kind == Language::C ||
      any_of(Survey.DefinedMacros.keys(), configuresLibrary))
    return {};
  auto Includes = [&](std::initializer_list<StringRef> Names) {
    return any_of(Names, [&](StringRef Name) {
      return Survey.LibraryHeaders.contains(Name);
    });
  };
  bool IsCuda = Kind == Language::Cuda;
  bool Cub = IsCuda && Includes({"cub/cub.cuh"});
  bool Thrust = IsCuda && Includes({"thrust/device_vector.h", "thrust/sort.h",
                                    "thrust/scan.h", "thrust/reduce.h"});

  std::vector<StringRef> Layers;
  if (Cub || Thrust ||
      Includes({"algorithm", "chrono", "fstream", "iostream", "map", "memory",
                "random", "sstream", "string", "vector"}))
    Layers.emplace_back("standard");
  // CUB and cooperative groups support the half types that precede them.
  if (Cub || (IsCuda &&
              Includes({"cuda_fp16.h", "cuda_bf16.h", "cublas_v2.h", "mma.h"})))
    Layers.emplace_back("half");
  if (Cub || Thrust)
    Layers.emplace_back("cub");
  if (Thrust)
    Layers.emplace_back("thrust");
  if (IsCuda && Includes({"cooperative_groups.h"}))
    Layers.emplace_back("groups");
  if (IsCuda && Includes({"cuda/barrier", "cuda/pipeline"}))
    Layers.emplace_back("async");
  return Layers;
}

} // namespace smemlint
