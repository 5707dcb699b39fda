// The little text handling that the runner needs. It is built on machines that
// have no LLVM, and so cannot use StringRef.

#ifndef SMEMLINT_RUNTIME_VERIFY_RUNNER_TEXT_H
#define SMEMLINT_RUNTIME_VERIFY_RUNNER_TEXT_H

#include <charconv>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace smemlint::runner {

template <typename... Parts> std::string concat(const Parts &...Each) {
  std::ostringstream Out;
  (Out << ... << Each);
  return Out.str();
}

inline bool startsWith(std::string_view Text, std::string_view Prefix) {
  return Text.substr(0, Prefix.size()) == Prefix;
}

inline bool contains(std::string_view Text, std::string_view Part) {
  return Text.find(Part) != Text.npos;
}

/// Removes \p Prefix from \p Text if it is there.
inline bool consume(std::string_view &Text, std::string_view Prefix) {
  if (!startsWith(Text, Prefix))
    return false;
  Text.remove_prefix(Prefix.size());
  return true;
}

/// Up to the first \p Mark; all of \p Text if there is none.
inline std::string_view before(std::string_view Text, std::string_view Mark) {
  return Text.substr(0, Text.find(Mark));
}

/// From the end of the first \p Mark; empty if there is none.
inline std::string_view after(std::string_view Text, std::string_view Mark) {
  size_t At = Text.find(Mark);
  return At == Text.npos ? "" : Text.substr(At + Mark.size());
}

/// All of \p Text must be the number.
template <typename T> std::optional<T> toNumber(std::string_view Text) {
  T Value{};
  auto [Stop, Problem] =
      std::from_chars(Text.data(), Text.data() + Text.size(), Value);
  if (Problem != std::errc() || Stop != Text.data() + Text.size())
    return std::nullopt;
  return Value;
}

std::string_view trim(std::string_view Text);
/// Cuts at each of the characters \p Separators, and drops empty pieces.
std::vector<std::string_view> split(std::string_view Text,
                                    std::string_view Separators);

/// The last part of \p Path, in characters that every tool prints unchanged.
std::string plainFileName(std::string_view Path);

std::optional<std::string> loadText(const std::string &Path);
/// Replaces the file at once or not at all.
bool saveText(const std::string &Path, std::string_view Text);

} // namespace smemlint::runner

#endif
