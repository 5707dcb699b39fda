// The names of operations, types and attributes, for messages and for text.

#ifndef SMEMLINT_ENGINE_IR_NAMES_H
#define SMEMLINT_ENGINE_IR_NAMES_H

#include "engine/ir/Operations.h"
#include "engine/ir/Type.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace smemlint::ir {

/// Empty for a number that is no operation.
llvm::StringRef opName(Op Kind);
std::optional<Op> opNamed(llvm::StringRef Name);

/// "i32"
const char *typeName(Type Ty);
std::optional<Type> typeNamed(llvm::StringRef Name);

/// What kind of value an attribute has. The last five are indices.
enum class AttributeForm : uint8_t {
  Bool,
  Number,
  Struct,
  Enumerator,
  Flags,
  Register,
  Label,
  Local,
  Global,
  Function
};

struct AttributeInfo {
  /// That of its getter: "alignBytes".
  llvm::StringRef Name;
  AttributeForm Form;
  /// Gives the name of an enumerator or of one flag, or "" if there is none.
  llvm::StringRef (*Spell)(int64_t Value) = nullptr;

  /// The reverse of Spell.
  std::optional<int64_t> valueNamed(llvm::StringRef Word) const;
};

const AttributeInfo &infoOf(Attribute Which);

} // namespace smemlint::ir

#endif
