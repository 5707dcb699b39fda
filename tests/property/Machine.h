// What a kernel that is compiled for the CPU asks of the oracle.
//
// Generated code includes this, so it includes nothing itself.

#ifndef SMEMLINT_TESTS_PROPERTY_MACHINE_H
#define SMEMLINT_TESTS_PROPERTY_MACHINE_H

namespace smemlint::property {

/// A place in shared memory. Variables and pieces go by their line.
struct Address {
  /// 0 for dynamic memory.
  int Variable;
  int Piece;
  long SizeBytes, OffsetBytes;
};

enum class Action { Read, Write, Update, AtomicAdd, AtomicMax };

/// A launch that the host code makes.
struct Launch {
  int Line;
  unsigned Blocks, Width, Height, Bytes;
  /// The kernel's argument `n`.
  int Count;
};

struct LaunchLog {
  Launch Launches[8];
  unsigned Size;
};

class Machine {
public:
  struct Index {
    unsigned X, Y;
  };
  Index Thread = {}, Block = {}, Shape = {};
  /// The trips that the running thread is on, in all its loops, as one number.
  unsigned long Trips = 0;

  /// Returns the old value.
  virtual long access(Action What, Address At, int Bytes, long Value,
                      int Line) = 0;
  virtual void syncBlock(int Line, const void *Caller) = 0;
  virtual void syncWarp() = 0;
  virtual int shuffle(int Value, unsigned FromLane) = 0;

protected:
  ~Machine() = default;
};

} // namespace smemlint::property

#endif
