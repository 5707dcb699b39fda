// Both files are lines of "key value" in a fixed order. A list is its length
// and then its items, and text of several lines is a list of lines.

#include "runtime-verify/runner/Plan.h"
#include "runtime-verify/runner/Text.h"
#include <algorithm>

namespace smemlint::runner {

bool Lines::hold(std::string_view File, unsigned Line) const {
  return std::any_of(Ranges.begin(), Ranges.end(), [&](const LineRange &R) {
    return R.File == File && R.First <= Line && Line <= R.Last;
  });
}

namespace {

constexpr unsigned FormatVersion = 1;
/// What CUDA allows for all the arguments of a kernel.
constexpr uint32_t MostParameterBytes = 32764;

template <typename IO> void describe(IO &Map, LineRange &R) {
  Map("file", R.File)("first", R.First)("last", R.Last);
}
template <typename IO> void describe(IO &Map, Shape &S) {
  Map("x", S[0])("y", S[1])("z", S[2]);
}
template <typename IO> void describe(IO &Map, Field &F) {
  Map("offset", F.OffsetBytes)("size", F.SizeBytes);
  Map("kind", F.Kind)("bits", F.Bits);
}
template <typename IO> void describe(IO &Map, Parameter &P) {
  Map("name", P.Name)("size", P.SizeBytes)("fields", P.Fields);
}
template <typename IO> void describe(IO &Map, Variant &V) {
  Map("folder", V.Folder)("symbol", V.Symbol);
  Map("grid", V.Grid)("block", V.Block)("block-index", V.BlockIndex);
  Map("static-bytes", V.StaticBytes)("dynamic-bytes", V.DynamicBytes);
  Map("opt-in-bytes", V.OptInBytes)("parameters", V.Parameters);
  Map("own-lines", V.Own.Ranges)("other-lines", V.Other.Ranges);
  Map("origin-lines", V.Origin.Ranges);
}
template <typename IO> void describe(IO &Map, Case &C) {
  Map("check", C.Check)("place", C.Place)("kernel", C.Kernel);
  Map("fault", C.Kind)("object", C.Object)("reach-bytes", C.ReachBytes);
  Map("target-arch", C.TargetArch)("source-arch", C.SourceArch);
  Map("flags", C.Flags)("obstacle", C.Obstacle)("variants", C.Variants);
}
template <typename IO> void describe(IO &Map, Plan &P) {
  Map("identity", P.Identity)("cases", P.Cases);
}
template <typename IO> void describe(IO &Map, Run &R) {
  Map("fixed", R.IsFixed)("method", R.How)("fill", R.Data);
  Map("status", R.End.Status)("timed-out", R.End.TimedOut);
  Map("output", R.End.Output);
}
template <typename IO> void describe(IO &Map, Results &R) {
  Map("identity", R.Identity)("device", R.Device)("arch", R.DeviceArch);
  Map("compiler", R.Compiler)("sanitizer", R.Sanitizer)("cases", R.Runs);
}

class RecordWriter {
public:
  template <typename T> RecordWriter &operator()(const char *Key, T &Value) {
    if constexpr (std::is_enum_v<T>) {
      put(Key, nameOf(Value));
    } else if constexpr (std::is_integral_v<T>) {
      put(Key, std::to_string(Value));
    } else {
      put(Key, "");
      ++Depth;
      describe(*this, Value);
      --Depth;
    }
    return *this;
  }

  RecordWriter &operator()(const char *Key, std::string &Value) {
    for (size_t Start = 0; Start <= Value.size(); Key = "|") {
      size_t End = std::min(Value.find('\n', Start), Value.size());
      put(Key, Value.substr(Start, End - Start));
      Start = End + 1;
    }
    return *this;
  }

  template <typename T>
  RecordWriter &operator()(const char *Key, std::vector<T> &Items) {
    put(Key, std::to_string(Items.size()));
    ++Depth;
    for (T &Item : Items)
      (*this)("-", Item);
    --Depth;
    return *this;
  }

  std::string Text;

private:
  void put(const char *Key, const std::string &Value) {
    Text.append(Depth, ' ').append(Key);
    Text += (Value.empty() ? "" : " ") + Value + "\n";
  }

  unsigned Depth = 0;
};

class RecordReader {
public:
  explicit RecordReader(std::string_view Text) : Rows(split(Text, "\n")) {}

  template <typename T> RecordReader &operator()(const char *Key, T &Value) {
    std::string_view Text = take(Key);
    if constexpr (std::is_enum_v<T>)
      assign(Value, named<T>(Text));
    else if constexpr (std::is_same_v<T, bool>)
      assign(Value, toNumber<uint8_t>(Text));
    else if constexpr (std::is_integral_v<T>)
      assign(Value, toNumber<T>(Text));
    else
      describe(*this, Value);
    return *this;
  }

  RecordReader &operator()(const char *Key, std::string &Value) {
    Value = take(Key);
    while (Problem.empty() && nextKey() == "|")
      Value.append("\n").append(take("|"));
    return *this;
  }

  template <typename T>
  RecordReader &operator()(const char *Key, std::vector<T> &Items) {
    size_t Count = 0;
    (*this)(Key, Count);
    for (size_t I = 0; I < Count && Problem.empty(); ++I)
      (*this)("-", Items.emplace_back());
    return *this;
  }

  std::string finish() const {
    if (Problem.empty() && Next < Rows.size())
      return concat("line ", Next + 1, ": expected the end of the file");
    return Problem;
  }

private:
  std::string_view nextRow() const {
    std::string_view Row = Next < Rows.size() ? Rows[Next] : "";
    return Row.substr(std::min(Row.find_first_not_of(' '), Row.size()));
  }
  std::string_view nextKey() const { return before(nextRow(), " "); }

  std::string_view take(const char *Key) {
    if (Problem.empty() && nextKey() != Key)
      Problem = concat("line ", Next + 1, ": expected '", Key, "'");
    if (!Problem.empty())
      return "";
    std::string_view Value = after(nextRow(), " ");
    ++Next;
    return Value;
  }

  template <typename T, typename U>
  void assign(T &Target, std::optional<U> Value) {
    if (Value)
      Target = static_cast<T>(*Value);
    else if (Problem.empty())
      Problem = concat("line ", Next, ": the value is not valid");
  }

  std::vector<std::string_view> Rows;
  size_t Next = 0;
  std::string Problem;
};

template <typename T> std::string printAs(const char *Format, T Value) {
  RecordWriter Map;
  unsigned Version = FormatVersion;
  describe(Map(Format, Version), Value);
  return Map.Text;
}

template <typename T>
std::string parseAs(const char *Format, std::string_view Text, T &Value) {
  RecordReader Map(Text);
  unsigned Version = FormatVersion;
  Map(Format, Version);
  if (Version != FormatVersion)
    return concat("the format's version is ", Version,
                  ", and this program reads version ", FormatVersion);
  describe(Map, Value);
  return Map.finish();
}

bool fits(const Parameter &P) {
  return P.SizeBytes <= MostParameterBytes &&
         std::all_of(P.Fields.begin(), P.Fields.end(), [&](const Field &F) {
           return F.SizeBytes <= sizeof(F.Bits) &&
                  uint64_t(F.OffsetBytes) + F.SizeBytes <= P.SizeBytes;
         });
}

} // namespace

std::string print(const Plan &Whole) { return printAs("smemlint-plan", Whole); }

std::string print(const Results &Seen) {
  return printAs("smemlint-results", Seen);
}

std::string parse(std::string_view Text, Plan &Whole) {
  std::string Problem = parseAs("smemlint-plan", Text, Whole);
  if (!Problem.empty())
    return Problem;
  for (const Case &C : Whole.Cases) {
    if (C.Variants.empty() == C.Obstacle.empty() || C.Variants.size() > 2)
      return C.Place + " has the wrong number of variants";
    for (const Variant &V : C.Variants)
      if (!std::all_of(V.Parameters.begin(), V.Parameters.end(), fits))
        return C.Place + " has an argument that does not fit its parameter";
  }
  return "";
}

std::string parse(std::string_view Text, Results &Seen) {
  return parseAs("smemlint-results", Text, Seen);
}

} // namespace smemlint::runner
