#include "tool/cli/Commands.h"

int main(int Count, char **Words) {
  std::vector<llvm::StringRef> Arguments(Words + 1, Words + Count);
  return static_cast<int>(smemlint::runCommandLine(Arguments));
}
