// Concrete values for the host's inputs, and the terms' values under them.

#ifndef SMEMLINT_ENGINE_SEARCH_VALUATION_H
#define SMEMLINT_ENGINE_SEARCH_VALUATION_H

#include "engine/host/Term.h"
#include <map>

namespace smemlint {

/// Inputs that are not listed are 0.
using InputValues = std::map<Term, int64_t>;

class Valuation {
public:
  explicit Valuation(const TermPool &Terms) : Terms(Terms) {}

  const InputValues &inputs() const { return Inputs; }
  void reset(InputValues Values) {
    Inputs = std::move(Values);
    ChangedSince = ++Version;
    ChangedBits = 0;
  }
  void set(Term Input, int64_t Value) {
    suppose(Input, Value);
    Inputs[Input] = (*this)[Input];
  }
  /// A quicker set() that leaves inputs() as it is. Follow it with a set() of
  /// the same input.
  void suppose(Term Input, int64_t Value);

  /// How many terms it has computed.
  uint64_t work() const { return Computed; }

  int64_t operator[](Term T) { return evaluate(T).Bits; }

  /// 0 if \p T is computed with no overflow or division by zero; otherwise
  /// roughly by how many bits it is wrong.
  unsigned excess(Term T) { return evaluate(T).Excess; }

  /// 0 if \p Condition is \p Wanted; otherwise more, the further it is from it.
  double distance(Term Condition, bool Wanted = true);

  /// Visits the terms whose change could lessen the distance or the excess of
  /// \p Unmet: not the parts of it that hold, nor the arms that are not chosen.
  void walkCulprits(Term Unmet, llvm::function_ref<void(Term)> Visit);

  /// The operand that an If, Min or Max yields; none for other terms.
  Term chosen(Term T);

private:
  struct Result {
    int64_t Bits = 0;
    unsigned Excess = 0;
  };
  struct Memo {
    Result Value;
    uint64_t Version = 0, DistanceVersion[2] = {0, 0};
    double Distance[2] = {0, 0};
  };

  bool isCurrent(uint64_t Made, Term T) const {
    return Made == Version ||
           (Made >= ChangedSince && !(Terms[T].InputBits & ChangedBits));
  }
  Memo &memoOf(Term T) {
    if (T.Id >= Memos.size())
      Memos.resize(Terms.size());
    return Memos[T.Id];
  }
  Result evaluate(Term T) {
    Memo &Known = memoOf(T);
    if (!isCurrent(Known.Version, T))
      Known.Value = compute(T);
    Known.Version = Version;
    return Known.Value;
  }
  Result compute(Term T);
  double measure(Term Condition, bool Wanted);

  const TermPool &Terms;
  InputValues Inputs;
  uint64_t Computed = 0, Version = 1;
  /// A search tries many values of one input. Since that version, only the
  /// inputs with these bits have changed, so other terms keep their values.
  uint64_t ChangedSince = 1, ChangedBits = 0;
  std::vector<Memo> Memos;
};

} // namespace smemlint

#endif
