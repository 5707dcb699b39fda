// Makes the text of a batch plain C++ that runs on the oracle's Machine.

#include "Machine.h"

using namespace smemlint::property;

#define ORACLE

extern "C" {
Machine *TheMachine;
LaunchLog TheLog;
}

struct Subscript {
  Subscript(long Value, int Line = __builtin_LINE())
      : Value(Value), Line(Line) {}
  long Value;
  int Line;
};

template <typename T> struct Element {
  T run(Action What, long Value) const {
    return TheMachine->access(What, At, sizeof(T), Value, Line);
  }
  operator T() const { return run(Action::Read, 0); }
  void operator=(T Value) const { run(Action::Write, Value); }
  void operator+=(T Value) const { run(Action::Update, T(*this + Value)); }
  Element operator&() const { return *this; }

  Address At;
  int Line;
};

template <typename T> struct Pointer {
  Pointer operator+(long Count) const {
    return {{At.Variable, At.Piece, At.SizeBytes,
             At.OffsetBytes + Count * long(sizeof(T))}};
  }
  Element<T> operator[](Subscript I) const {
    return {(*this + I.Value).At, I.Line};
  }

  Address At;
};

/// Counts a loop's trips, since a barrier on another trip is another barrier.
struct Loop {
  ~Loop() { TheMachine->Trips = Outer; }
  void next() { TheMachine->Trips = Outer * 1000003 + ++Trip; }

  unsigned long Outer = TheMachine->Trips, Trip = 0;
};

struct Axes {
  Axes(Machine::Index I) : x(I.X), y(I.Y) {}
  unsigned x, y;
};

static unsigned lane() {
  return (TheMachine->Thread.Y * TheMachine->Shape.X + TheMachine->Thread.X) % 32;
}

#define __global__
#define __device__
#define SHARED(T, name, count) Pointer<T> name = {{__LINE__, 0, count * sizeof(T), 0}}
#define DYNAMIC(name) Pointer<int> name = {}
#define CARVE(T, address) {{0, __LINE__, 0, (address).At.OffsetBytes}}
#define LAUNCH(kernel, blocks, x, y, bytes, in, out, n) \
  TheLog.Launches[TheLog.Size++] = {__LINE__, unsigned(blocks), unsigned(x), unsigned(y), unsigned(bytes), n}
#define threadIdx Axes(TheMachine->Thread)
#define blockIdx Axes(TheMachine->Block)
#define blockDim Axes(TheMachine->Shape)
#define atomicAdd(element, value) (element).run(Action::AtomicAdd, value)
#define atomicMax(element, value) (element).run(Action::AtomicMax, value)
#define __syncthreads() TheMachine->syncBlock(__LINE__, __builtin_return_address(0))
#define __syncwarp() TheMachine->syncWarp()
#define __shfl_sync(mask, value, from) TheMachine->shuffle(value, from)
#define __shfl_xor_sync(mask, value, by) TheMachine->shuffle(value, lane() ^ by)
#define __shfl_down_sync(mask, value, by) \
  TheMachine->shuffle(value, lane() + by < 32 ? lane() + by : lane())
#define for(...) if (Loop L; true) for (__VA_ARGS__) if (L.next(); true)
