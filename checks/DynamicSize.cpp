// The block touches more dynamic shared memory than its launch gives. That is
// one fault, named for its likeliest cause.

#include "checks/Rules.h"

namespace smemlint {

using llvm::formatv;

/// The size of the elements that \p GivenBytes is a count of, if it is one.
static std::optional<uint64_t> countedElementBytes(const Evidence &Seen,
                                                   uint64_t GivenBytes) {
  const DynamicFootprint &Touched = Seen.Run->Dynamic;
  uint64_t Needed = Touched.Bytes;
  std::set<uint32_t> Sizes = Touched.AccessBytes;
  Sizes.insert(Seen.piece(Touched.Furthest).Variable->IR->ElementBytes);
  for (const std::set<uint32_t> &Candidates : {Sizes, Touched.StrideBytes})
    for (uint64_t Size : Candidates)
      if (Size > 1 && llvm::divideCeil(Needed, Size) == GivenBytes)
        return Size;
  // Some elements may go untouched, as padding does. With many more, the size
  // is as likely to be wrong in some other way.
  for (uint64_t Size : Sizes)
    if (Size > 1 && Needed <= GivenBytes * Size &&
        (8 * Needed > GivenBytes * std::max<uint64_t>(6 * Size, 13) ||
         (GivenBytes % Size && 2 * Needed > 3 * GivenBytes)))
      return Size;
  // Counts of elements of several types, added up.
  const std::set<uint32_t> &Mixed = Touched.AccessBytes;
  if (Mixed.size() > 1 && Needed > GivenBytes * std::max(*Mixed.begin(), 2U) &&
      Needed < GivenBytes * *Mixed.rbegin())
    return *Mixed.begin() > 1 ? *Mixed.begin() : *Mixed.rbegin();
  return std::nullopt;
}

static Finding atLaunch(const Evidence &Seen, Check Id, std::string Message,
                        const Touch &Access) {
  const HostLaunch &Launch = Seen.Launch;
  Finding F = Seen.start(Id, Launch.Where.place(), std::move(Message));
  Seen.addAccess(F, Access);
  addNote(F, Role::Size, Launch.Size,
          Id == Check::MissingSize ? "the size is 0" : "the size is in bytes");
  addNote(F, Role::Access, Seen.place(Access),
          formatv("{0} {1} {2} here", Seen.thread(Access.Lane),
                  verbOf(Access.Kind),
                  Access.IsIndexUnknown ? "it" : Seen.element(Access)));
  Seen.noteLaunchContext(F);
  return F;
}

static Finding missingSize(const Evidence &Seen, const Touch &Access) {
  uint64_t Needed = Seen.Run->Dynamic.Bytes;
  Finding F = atLaunch(Seen, Check::MissingSize,
                       formatv("launch of {0} gives no dynamic shared memory, "
                               "but the kernel needs {1}{2}",
                               Seen.kernelName(),
                               Access.IsIndexUnknown ? "at least " : "",
                               countOf(Needed, "byte")),
                       Access);
  const LinkedGlobal &Variable = *Seen.piece(Access).Variable;
  addNote(F, Role::Declaration, Variable.place(),
          formatv("'{0}' gets its size from the launch", Variable.name()));
  return F;
}

static Finding pastTheEnd(const Evidence &Seen, const Touch &Access,
                          uint64_t GivenBytes) {
  llvm::StringRef Type = Seen.site(Access).typeName();
  bool IsInElements = !Type.empty() && GivenBytes % Access.SizeBytes == 0 &&
                      !Seen.piece(Access).OffsetBytes &&
                      Seen.site(Access).Node->Kind != ir::Op::Copy;
  Finding F = Seen.start(
      Check::OutOfBounds, Access,
      formatv("{0} of {1} is past the end of dynamic shared memory, which "
              "holds {2}",
              nounOf(Access.Kind), Seen.element(Access),
              IsInElements ? countOf(GivenBytes / Access.SizeBytes,
                                     formatv("'{0}' element", Type).str())
                           : countOf(GivenBytes, "byte")));
  Seen.noteAccess(F, Access);
  Seen.noteLaunch(F, formatv("this launch of {0} gives {1}, but {2} needs {3}",
                             Seen.blockShape(), countOf(GivenBytes, "byte"),
                             Seen.kernelName(), Seen.Run->Dynamic.Bytes));
  addNote(F, Role::Size, Seen.Launch.Size, "the size is given here");
  return F;
}

void checkDynamicSize(const Evidence &Seen, Candidates &Found) {
  const BlockRun &Run = *Seen.Run;
  std::optional<uint64_t> Given = Seen.Given.Call.DynamicBytes;
  if (!Given || !Run.Dynamic.First)
    return;
  const BoundsEvent *Fault = *Given ? nullptr : &*Run.Dynamic.First;
  if (*Given)
    for (const BoundsEvent &Event : Run.OutOfBounds)
      if (Seen.piece(Event.Access).isDynamic() &&
          Event.Access.OffsetBytes >= 0 &&
          (!Fault || (Event.IsSure && !Fault->IsSure)))
        Fault = &Event;
  if (!Fault)
    return;

  Finding F;
  if (!*Given) {
    F = missingSize(Seen, Fault->Access);
  } else if (std::optional<uint64_t> Size =
                 Run.Dynamic.SureBytes ? countedElementBytes(Seen, *Given)
                                       : std::nullopt) {
    F = atLaunch(Seen, Check::SizeInElements,
                 formatv("launch of {0} gives {1} of shared memory, which is a "
                         "count of {2}-byte "
                         "elements; the kernel needs {3}",
                         Seen.kernelName(), countOf(*Given, "byte"), *Size,
                         countOf(Run.Dynamic.Bytes, "byte")),
                 Fault->Access);
    F.Evidence.ElementBytes = *Size;
  } else {
    F = pastTheEnd(Seen, Fault->Access, *Given);
  }
  Found.push_back({std::move(F),
                   DynamicSizeKey,
                   Fault->IsSure && !Seen.Given.HasFreeSize,
                   false,
                   {{Seen.site(Fault->Access).Key, 1, 1}}});
}

} // namespace smemlint
