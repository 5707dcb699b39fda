#include "tests/fuzz/Fuzzer.h"
#include "tool/config/ConfigFile.h"

void smemlint::fuzz(llvm::StringRef Input) {
  // An escape in double quotes can spell a slash.
  if (Input.contains('/') || (Input.contains('"') && Input.contains('\\')))
    return;
  if (std::optional<ConfigFile> Config =
          llvm::expectedToOptional(parseConfigFile(
              Input, (AbsentFolder + "/" + ConfigFileNames[0]).str())))
    Config->excludes("src/kernels/scan.gen.cu");
}
