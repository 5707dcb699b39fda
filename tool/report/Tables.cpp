#include "tool/report/Tables.h"
#include "engine/profile/Occupancy.h"
#include "tool/output/Formats.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace smemlint {
namespace {

const ArchLimits &limitsOf(const Witness &Launch) {
  const ArchLimits *Named = findArch(Launch.Arch);
  return Named ? *Named : roomiestArch();
}

std::string touchedBytes(const LaunchSummary &Summary) {
  if (!Summary.Profile)
    return "?";
  return std::to_string(Summary.Profile->TouchedBytes) +
         (Summary.Profile->IsTouchedExact ? "" : "+");
}

std::string residentBlocks(const LaunchSummary &Summary) {
  const Witness &Launch = Summary.Launch;
  const ArchLimits &Limits = limitsOf(Launch);
  uint64_t SharedBytes = Launch.StaticBytes + Launch.DynamicBytes;
  if (SharedBytes > Summary.LimitBytes)
    return "0 (over limit)";
  Occupancy Fit = occupancyOf(Limits, Launch.Block.count(), SharedBytes);
  StringRef Bound = Fit.IsLimitedByShared                       ? "shared"
                    : Fit.Blocks == Limits.MultiprocessorBlocks ? "blocks"
                                                                : "threads";
  return formatv("{0} ({1})", Fit.Blocks, Bound);
}

std::string describeUse(const BarrierUse &Barrier, StringRef Root) {
  if (!Barrier.Example)
    return Barrier.WasReached ? "none seen" : "none seen: not reached";
  const OrderedPair &Pair = *Barrier.Example;
  auto Describe = [&](const OrderedAccess &Access) {
    const SourceSpan &At = Access.Where;
    return formatv("{0} by thread {1} at {2}",
                   Access.IsWrite ? "write" : "read",
                   coordinates(Access.Thread, Pair.Block),
                   At.File == Barrier.Where.File
                       ? "line " + std::to_string(At.Line)
                       : describePlace({At.File, At.Line}, Root))
        .str();
  };
  return formatv("{0} of '{1}': {2}, then {3}",
                 Pair.OffsetBytes ? "byte " + std::to_string(*Pair.OffsetBytes)
                                  : "an element (chosen by data)",
                 Pair.Object, Describe(Pair.Before), Describe(Pair.After));
}

} // namespace

Table launchTable(ArrayRef<LaunchSummary> Launches, StringRef Root) {
  Table Made = {{{"Launch"},
                 {"Block", true},
                 {"Static", true},
                 {"Dynamic", true},
                 {"Touched", true},
                 {"Limit", true},
                 {"Blocks/SM"},
                 {"Arch"},
                 {"Kernel"}}};
  for (const LaunchSummary &Summary : Launches) {
    const Witness &Launch = Summary.Launch;
    Made.Rows.push_back(
        {describePlace(Launch.Launch, Root) + (Summary.IsFixed ? "" : " *"),
         describeShape(Launch.Block), std::to_string(Launch.StaticBytes),
         std::to_string(Launch.DynamicBytes), touchedBytes(Summary),
         std::to_string(Summary.LimitBytes), residentBlocks(Summary),
         "sm_" + std::to_string(limitsOf(Launch).Arch), Launch.Kernel});
  }
  auto Explain = [&](StringRef Text, auto Applies) {
    if (any_of(Launches, Applies))
      Made.Legend.push_back(Text.str());
  };
  Explain("* An example: the launch depends on the program's inputs.",
          [](const LaunchSummary &S) { return !S.IsFixed; });
  Explain("+ More may be touched: not every shared address is known.",
          [](const LaunchSummary &S) {
            return S.Profile && !S.Profile->IsTouchedExact;
          });
  Explain("? No block of this launch was examined.",
          [](const LaunchSummary &S) { return !S.Profile; });
  Explain("No architecture is named, so the roomiest is assumed; see --arch.",
          [](const LaunchSummary &S) { return !S.Launch.Arch; });
  Made.Legend.emplace_back(
      "Sizes are in bytes. Registers may allow fewer blocks per SM.");
  return Made;
}

Table accessTable(const LaunchProfile &Profile, StringRef Root) {
  Table Made = {{{"Access"},
                 {"Kind"},
                 {"Bytes", true},
                 {"Per request", true},
                 {"Fewest", true},
                 {"Unit"}}};
  for (const AccessCost &Cost : Profile.Accesses) {
    auto PerRequest = [&](uint64_t Count) {
      return formatv("{0:f2}", double(Count) / double(Cost.Requests)).str();
    };
    Made.Rows.push_back({describePlace(Cost.Where, Root),
                         std::string(Cost.IsShared ? "shared" : "global") +
                             (Cost.IsWrite ? " store" : " load"),
                         std::to_string(Cost.WidthBytes),
                         PerRequest(Cost.Transfers),
                         PerRequest(Cost.FewestTransfers),
                         Cost.IsShared ? "wavefronts" : "sectors"});
  }
  if (Profile.UnjudgedAccesses)
    Made.Legend.push_back(
        formatv("Not judged, as the addresses or the width are not known: {0}.",
                Profile.UnjudgedAccesses));
  return Made;
}

Table barrierTable(ArrayRef<BarrierUse> Barriers, StringRef Root) {
  Table Made = {{{"Barrier"}, {"Kernel"}, {"Seen to order"}}};
  for (const BarrierUse &Barrier : Barriers)
    Made.Rows.push_back({describePlace(Barrier.Where, Root), Barrier.Kernel,
                         describeUse(Barrier, Root)});
  if (any_of(Barriers, [](const BarrierUse &One) { return !One.Example; }))
    Made.Legend.emplace_back(
        "A barrier with no pair may be spare. It may also order global memory, "
        "or matter only for inputs that were not tried.");
  return Made;
}

} // namespace smemlint
