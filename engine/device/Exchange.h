// The operations in which threads exchange values without memory.

#ifndef SMEMLINT_ENGINE_DEVICE_EXCHANGE_H
#define SMEMLINT_ENGINE_DEVICE_EXCHANGE_H

#include "engine/device/BlockThreads.h"

namespace smemlint {

class Exchange {
public:
  Exchange(BlockThreads &Threads, Ordering &Order)
      : Threads(Threads), Order(Order), NumLanes(Threads.block().numLanes()) {}

  LaneValue shuffle(const ir::Node &N);
  LaneValue warpVote(const ir::Node &N);
  LaneValue reduce(const ir::Node &N);
  LaneValue activeMask();
  /// Each run of \p GroupLanes threads votes; only \p Members, if there are
  /// any.
  LaneValue vote(ir::VoteKind Kind, const LaneValue &Predicate,
                 unsigned GroupLanes, const LaneValue &Members);

private:
  void finishReads(const LaneValue &Members);

  BlockThreads &Threads;
  Ordering &Order;
  const unsigned NumLanes;
};

} // namespace smemlint

#endif
