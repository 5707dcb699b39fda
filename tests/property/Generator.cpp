// Random kernels. Each is a series of phases between barriers, and in a phase
// each array is used in one safe way. Half the kernels also make a few slips.
// Nothing here says whether a kernel is correct; the oracle does.

#include "tests/property/Kernel.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <random>

namespace smemlint::property {
namespace {

using llvm::StringRef;
using llvm::utostr;
using Statements = std::vector<Statement>;

/// How an array is used between two barriers.
struct Use {
  enum { Owned, ReadOnly, Counted, OneWriter } Kind;
  /// If Owned, each thread's own index; if OneWriter, the test for the writer.
  std::string Key;
};

struct Context {
  unsigned Depth = 0;
  /// The counter of the innermost loop, if there is one.
  std::string Counter;
  bool IsInLongLoop = false;

  Context inner() const { return {Depth + 1, Counter, IsInLongLoop}; }
};

class Generator {
public:
  explicit Generator(uint64_t Seed) : Random(Seed) { Made.Seed = Seed; }

  Kernel run() {
    SlipPercent = chance(50) ? 0 : pick({3, 6, 20});
    chooseLaunch();
    chooseArrays();
    for (unsigned I = 0; I < 2; ++I) {
      UniformTests.push_back(expand(pick(UniformPatterns)));
      ThreadTests.push_back(expand(pick(ThreadPatterns)));
    }
    for (const SharedArray &A : Made.Arrays)
      initialise(A);
    barrier(Made.Body);
    llvm::append_range(Made.Body, phases({}));
    return Made;
  }

private:
  static constexpr unsigned MaxDepth = 3;
  static constexpr const char *UniformPatterns[] = {
      "$u > {small}",   "$u & 1",        "$u == {small}",    "$u % 3 == 0",
      "$u <= {thread}", "$n > {thread}", "$n % 2",           "blockIdx.x == 0",
      "blockIdx.x & 1", "$in[4] < $u",   "$in[{small}] != 0"};
  static constexpr const char *ThreadPatterns[] = {"$t < {thread}",
                                                   "$t < 32",
                                                   "$t % 2",
                                                   "$t == {thread}",
                                                   "$t % 32 == 0",
                                                   "$t >= {N} / 2",
                                                   "($t & 4) == 0",
                                                   "threadIdx.y == 0",
                                                   "threadIdx.x < {small}",
                                                   "$g < $n",
                                                   "$t < $u",
                                                   "$t == $u",
                                                   "$t == $u % {N}",
                                                   "$x > {small}",
                                                   "$x & 1",
                                                   "$x == $u",
                                                   "$x <= {thread}",
                                                   "$v > $x",
                                                   "$k",
                                                   "$k == 1"};

  unsigned below(unsigned Limit) { return Random() % Limit; }
  bool chance(unsigned Percent) { return below(100) < Percent; }
  bool slips() { return chance(SlipPercent); }
  template <typename T> T pick(std::initializer_list<T> Options) {
    return Options.begin()[below(Options.size())];
  }
  template <typename Range>
  auto pick(const Range &Options) -> decltype(Options[0]) {
    return Options[below(std::size(Options))];
  }

  /// Fills each `{name}`, from the left so that the draws have a fixed order.
  std::string expand(StringRef Pattern, const Context &Where = {}) {
    std::string Text;
    while (Pattern.contains('{')) {
      auto [Before, Rest] = Pattern.split('{');
      auto [Name, After] = Rest.split('}');
      Text += Before;
      Text += expand(meaningOf(Name, Where), Where);
      Pattern = After;
    }
    return Text + Pattern.str();
  }

  std::string meaningOf(StringRef Name, const Context &Where) {
    if (Name == "N")
      return utostr(Made.threads());
    if (Name == "small")
      return utostr(1 + below(5));
    if (Name == "thread")
      return utostr(below(Made.threads()));
    if (Name == "i")
      return Where.Counter.empty() ? "{small}" : Where.Counter;
    if (Name == "value")
      return pick({"$v", "$v", "$x", "$t", "$u", "0", "1", "$x + {i}", "$k",
                   "$t * {small}", "$v ^ $u", "{i}"});
    if (Name == "own")
      return slips() ? pick({"$t + 1", "$t - 1", "$t / 2", "threadIdx.x", "$g",
                             "2 * $t", "{N} - $t", "$t % 32", "{any}"})
                     : pick({"$t", "$t", "$t", "{N} - 1 - $t", "$t ^ {small}",
                             "($t + {thread}) % {N}", "$t * 5 % {N}",
                             "threadIdx.x * blockDim.y + threadIdx.y",
                             "($t + $u % 8) % {N}"});
    if (Name == "any")
      return pick({"{own}", "{own}", "{thread}", "0", "$t / 2", "$t & ~31",
                   "$x & 31", "$x % {N}", "$u % {N}", "($t + {i}) % {N}",
                   "{i} % {N}", "$x >> 1 & 15", "($t + $k) % {N}", "$k % {N}",
                   "$x < {N} ? $x : 0", "$t > 0 ? $t - 1 : $t"});
    return test(Where, Name == "uniform");
  }

  /// Tests come from a small pool, so that branches depend on each other.
  std::string test(const Context &Where, bool IsUniform) {
    IsUniform = IsUniform ? !slips() : chance(30);
    if (!Where.Counter.empty() && chance(35))
      return IsUniform ? pick({"{i} % 2", "{i} == {small}", "{i} > {thread}",
                               "{i} == $u", "$in[{i} % 8] & 1", "{i} == 0"})
                       : pick({"{i} == $t", "({i} + $t) % 2", "{i} > $x",
                               "$t < {i}"});
    std::string Test = pick(IsUniform ? UniformTests : ThreadTests);
    if (chance(30))
      Test = "!(" + Test + ")";
    if (chance(15))
      Test = "(" + Test + pick({") && (", ") || ("}) +
             (IsUniform ? "{uniform})" : "{test})");
    return Test;
  }

  void chooseLaunch() {
    std::tie(Made.Width, Made.Height) =
        pick<std::pair<unsigned, unsigned>>({{32, 1},
                                             {48, 1},
                                             {64, 1},
                                             {64, 1},
                                             {96, 1},
                                             {128, 1},
                                             {8, 8},
                                             {16, 4},
                                             {32, 2},
                                             {16, 8}});
    Made.Blocks = pick({1, 1, 2, 3});
    if (chance(75))
      Made.Count = 1 + below(Made.Blocks * Made.threads());
  }

  void chooseArrays() {
    unsigned Ints = 0;
    for (char Name : StringRef("abc").take_front(1 + below(3))) {
      SharedArray &A = Made.Arrays.emplace_back();
      auto [Type, Bytes] = pick<std::pair<const char *, unsigned>>(
          {{"int", 4}, {"int", 4}, {"int", 4}, {"short", 2}, {"long", 8}});
      A = {{'$', Name}, Type, Made.threads() + pick({0, 0, 0, 1, 32})};
      if (chance(55))
        continue;
      if (Bytes == 8 && !slips())
        Ints += Ints % 2;
      A.CarvedAt = slips() ? Ints / 2 : Ints;
      Ints += (A.NumElements * Bytes + 3) / 4;
    }
    Made.DynamicBytes =
        Ints && slips() ? pick({0U, Ints, 4 * Ints - 4}) : 4 * Ints;
  }

  Statement simple(const std::string &Pattern, const Context &Where = {}) {
    return {expand(Pattern, Where)};
  }
  Statement compound(const std::string &Head, Statements Body,
                     const Context &Where = {}) {
    return {expand(Head, Where), std::move(Body)};
  }
  void barrier(Statements &Out, const char *Call = "__syncthreads();") {
    if (!slips())
      Out.push_back({Call});
  }

  void initialise(const SharedArray &A) {
    std::string Size = utostr(A.NumElements);
    Statement Fill =
        chance(70)
            ? simple(A.Name + "[{own}] = {value};")
            : compound(pick({"for (int $i = $t; $i < " + Size + "; $i += {N})",
                             "for (int $i = 0; $t == 0 && $i < " + Size +
                                 "; ++$i)"}),
                       {simple(A.Name + "[$i] = {value};")});
    Made.Body.push_back(slips() ? compound("if ({test})", {Fill}) : Fill);
  }

  /// Makes \p Where the inside of the loop whose head it returns.
  Statement loop(Context &Where, bool IsUniform) {
    Where = Where.inner();
    Where.Counter = "$i" + utostr(Where.Depth);
    std::string Head =
        pick({"0; {i} < {small}; ++{i}", "0; {i} < {small}; ++{i}",
              "{N} / 2; {i} > 0; {i} >>= 1", "1; {i} < {N}; {i} *= 2",
              "0; {i} < $u % 4; ++{i}", "{small}; {i} >= 0; --{i}",
              "0; {i} < $n && {i} < 100; {i} += 32", "0; {i} != 4; {i} += 2"});
    if (IsUniform ? slips() : chance(40))
      Head = pick({"$t; {i} < 2 * {N} - {thread}; {i} += {N}",
                   "0; {i} < $t % 4; ++{i}", "0; {i} < ($x & 3); ++{i}"});
    if (!Where.IsInLongLoop && Where.Depth == 1 && chance(8)) {
      Where.IsInLongLoop = true;
      Where.Depth = MaxDepth - 1;
      Head = pick({"0; {i} < 60{small}; ++{i}", "60{small}; {i} > 0; --{i}",
                   "0; {i} != 600; ++{i}", "0; {i} < $u % 512; ++{i}"});
    }
    return simple("for (int {i} = " + Head + ")", Where);
  }

  Statement access(const Context &Where) {
    size_t Which = below(Made.Arrays.size());
    const SharedArray &A = Made.Arrays[Which];
    Use How = slips() ? chooseUse(A) : Uses[Which];
    bool UsesHelper = A.Type == "int" && chance(15);
    std::string Index = How.Kind == Use::Owned ? How.Key : "{any}", Guard;
    if (How.Kind == Use::OneWriter) {
      Guard = How.Key;
    } else if (How.Kind != Use::Owned && chance(25)) {
      std::tie(Guard, Index) = pick<std::pair<const char *, const char *>>(
          {{"$t + 1 < {N}", "$t + 1"},
           {"$t >= 3", "$t - 3"},
           {"$x < {N}", "$x"},
           {"($x & 127) < {N}", "$x & 127"},
           {"$t + $u < {N}", "$t + $u"},
           {"$g < $n && $n <= {N}", "$g"},
           {"$t + $k < {N}", "$t + $k"}});
    }
    std::string Element = A.Name + "[" + Index + "]",
                Arguments = A.Name + ", " + Index, Text;
    if (How.Kind == Use::Counted)
      Text = pick({"atomicAdd(&", "$v += atomicAdd(&", "atomicMax(&"}) +
             Element + ", {value});";
    else if (How.Kind == Use::ReadOnly || chance(35))
      Text = UsesHelper
                 ? "$v += $get(" + Arguments + ");"
                 : pick({"$v += ", "$v += ", "$v = $v / 2 ^ ", "$k = 3 & "}) +
                       Element + ";";
    else
      Text = UsesHelper ? "$put(" + Arguments + ", {value});"
                        : Element + pick({" = ", " = ", " += "}) + "{value};";
    Statement Access = simple(Text, Where);
    return Guard.empty() ? Access : compound("if (" + Guard + ")", {Access});
  }

  Use chooseUse(const SharedArray &A) {
    unsigned Roll = below(100);
    if (Roll < 45)
      return {Use::Owned, expand("{own}")};
    if (Roll < 55)
      return {Use::OneWriter,
              expand(pick({"$t == 0", "$t == {thread}", "$t == $u % {N}",
                           "$t == $u", "$g == $n - 1"}))};
    return {Roll < 70 && A.Type == "int" ? Use::Counted : Use::ReadOnly};
  }

  /// Code with no barrier in it. \p MayJump if it is in a loop with none.
  Statements work(const Context &Where, bool MayJump) {
    Statements Out;
    for (unsigned Left = 1 + below(Where.Depth ? 2 : 3); Left; --Left) {
      unsigned Roll = below(Where.Depth < MaxDepth ? 100 : 68);
      if (Roll < 56) {
        Out.push_back(access(Where));
      } else if (Roll < 68) {
        Out.push_back(
            simple(pick({"$k = 1;", "$k = $t % 2;", "$k = 1 - $k % 2;",
                         "$k = ({test}) ? 1 : 0;", "$out[$g] += $v;",
                         "$k = $u & 1;", "$v = {value};"}),
                   Where));
      } else if (Roll < 76 && (MayJump || chance(25))) {
        Out.push_back(compound(
            "if ({test})",
            {{MayJump ? pick({"break;", "continue;", "return;"}) : "return;"}},
            Where));
      } else if (Roll < 92) {
        Out.push_back(
            compound("if ({test})", work(Where.inner(), MayJump), Where));
        if (chance(35))
          Out.back().Else = work(Where.inner(), MayJump);
      } else {
        Context Inside = Where;
        Out.push_back(loop(Inside, false));
        Out.back().Body = work(Inside, true);
      }
    }
    return Out;
  }

  /// Threads hand values to each other, in one of the usual ways.
  void exchange(Statements &Out, const Context &Where) {
    const SharedArray &Array = pick(Made.Arrays);
    const std::string &A = Array.Name;
    Statements Step;
    switch (below(Where.IsInLongLoop ? 4 : 6)) {
    case 0:
      Out.push_back(simple(A + "[$t] = {value};", Where));
      barrier(Out, "__syncwarp();");
      Out.push_back(
          simple("$v += " + A + (slips() ? "[{any}];" : "[$t ^ 3];")));
      return;
    case 1:
      Out.push_back(simple(pick({"$v += __shfl_xor_sync(~0u, $v, {small});",
                                 "$v += __shfl_down_sync(~0u, $v, {small});",
                                 "$k = __shfl_sync(~0u, $k, {small});"})));
      Out.push_back(
          compound("if ($t % 32 == 0)", {simple(A + "[$t / 32] = $v;")}));
      return;
    case 2:
      if (Array.Type == "int")
        Out.push_back(
            simple("$v += $trade(" + A + ", {own}, {any}, {value});", Where));
      return;
    case 3:
      Out.push_back(
          compound("if ($t == 0)", {simple(A + "[0] = {value};", Where)}));
      barrier(Out);
      Out.push_back(simple("$k = 3 & " + A + "[0];"));
      return;
    case 4:
      Step = {compound("if ($t < $s)",
                       {simple(A + "[$t] += " + A + "[$t + $s];")})};
      barrier(Step);
      return Out.push_back(
          compound("for (int $s = {N} / 2; $s > 0; $s >>= 1)", Step));
    default:
      Step = {simple("$v += $t >= $s ? " + A + "[$t - $s] : 0;")};
      barrier(Step);
      Step.push_back(simple(A + "[$t] = $v;"));
      barrier(Step);
      return Out.push_back(
          compound("for (int $s = 1; $s < {N}; $s *= 2)", Step));
    }
  }

  /// Code that all threads run together, and that ends with a barrier.
  Statements phases(const Context &Where) {
    Statements Out;
    for (unsigned Left = 1 + below(Where.Depth ? 2 : 3); Left; --Left) {
      unsigned Roll = below(Where.Depth + 1 < MaxDepth ? 100 : 70);
      if (Roll < 55) {
        Uses.clear();
        for (const SharedArray &A : Made.Arrays)
          Uses.push_back(chooseUse(A));
        llvm::append_range(Out, work(Where, false));
        barrier(Out);
      } else if (Roll < 70) {
        exchange(Out, Where);
        barrier(Out);
      } else if (Roll < 85) {
        Out.push_back(compound("if ({uniform})", phases(Where.inner()), Where));
        if (chance(40))
          Out.back().Else = phases(Where.inner());
      } else {
        Context Inside = Where;
        Statement Loop = loop(Inside, true);
        Loop.Body = phases(Inside);
        if (chance(30)) {
          Statement Jump = compound("if ({uniform})",
                                    {{pick({"break;", "continue;"})}}, Inside);
          Loop.Body.insert(Loop.Body.begin() + below(Loop.Body.size() + 1),
                           Jump);
        }
        Out.push_back(Loop);
      }
    }
    return Out;
  }

  std::mt19937_64 Random;
  Kernel Made;
  unsigned SlipPercent = 0;
  std::vector<std::string> UniformTests, ThreadTests;
  /// For each array, in the current phase.
  std::vector<Use> Uses;
};

} // namespace

Kernel generateKernel(uint64_t Seed) { return Generator(Seed).run(); }

} // namespace smemlint::property
