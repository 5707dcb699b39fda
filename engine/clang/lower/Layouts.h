// Lists the scalars of types, so that the host explorer can name an entry's
// inputs and hand a kernel each field of a struct.

#ifndef SMEMLINT_ENGINE_CLANG_LOWER_LAYOUTS_H
#define SMEMLINT_ENGINE_CLANG_LOWER_LAYOUTS_H

#include "engine/ir/IR.h"
#include "clang/AST/Type.h"
#include <map>

namespace smemlint::lowering {

class UnitLowering;

class Layouts {
public:
  explicit Layouts(UnitLowering &U) : U(U) {}

  /// That of an object of type \p T, whose name is written as it stands.
  ir::LayoutId of(clang::QualType T) { return find(T, Access::Direct); }
  /// That of the object that a pointer, a reference or an aggregate parameter
  /// of type \p T leads to; 0 if there is none, or if it is a plain array.
  ir::LayoutId behind(clang::QualType T);

private:
  /// How the name of an object leads to its members.
  enum class Access : uint8_t { Direct, Pointer, FirstElement };

  /// A scalar or an aggregate within the object that is being listed.
  struct Part {
    clang::QualType Ty;
    uint64_t OffsetBytes;
    std::string Name;
  };

  ir::LayoutId find(clang::QualType T, Access How);
  void list(const Part &Whole, std::vector<ir::Member> &To);
  void listFields(const Part &Whole, std::vector<ir::Member> &To);
  bool listModelled(const Part &Whole, std::vector<ir::Member> &To);

  UnitLowering &U;
  std::map<std::pair<const clang::Type *, Access>, ir::LayoutId> Known;
  /// How many pointers lead to the type that is being listed.
  unsigned Depth = 0;
};

} // namespace smemlint::lowering

#endif
