// The two halves of the text form's reader. Private to it.

#ifndef SMEMLINT_ENGINE_IR_READER_H
#define SMEMLINT_ENGINE_IR_READER_H

#include "engine/ir/Lexer.h"
#include "engine/ir/Names.h"
#include "engine/ir/Syntax.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace smemlint::ir::syntax {

/// What declarations and expressions are both read with: the tokens, and the
/// unit's tables.
class ReadContext {
public:
  explicit ReadContext(StringRef Text) : In(Text) {}

  StringId intern(StringRef Text);
  Type readType();
  /// Reads `at(...)`, if that is next on the line.
  std::optional<LocId> readLocation();
  /// The text from \p First to the previous token; nowhere in a located unit.
  LocId locate(const Token &First);

  Lexer In;
  Unit U;
  /// The text gives all the locations that there are.
  bool IsLocated = false;
  /// The operation and index for which each `@name` stands.
  llvm::StringMap<std::pair<Op, uint32_t>> Symbols;

private:
  llvm::StringMap<StringId> Strings;
};

/// A Global node whose `@name` may be declared later, perhaps as a function.
struct SymbolUse {
  NodeId Id;
  Token Name;
};

/// Reads expressions into the nodes of one function.
class ExpressionReader {
public:
  ExpressionReader(ReadContext &Context, Function &F)
      : Context(Context), In(Context.In), F(F) {}

  void addParameter(const Token &Name, Type Ty);
  void addLocal(const Token &Name, uint64_t SizeBytes);
  uint32_t registerNamed(const Token &Name);

  /// Reads a whole expression, and gives its root.
  NodeId read();
  std::vector<SymbolUse> takeSymbolUses() { return std::move(SymbolUses); }

private:
  /// A number with no type, which takes one when its parent is known.
  struct Literal {
    Token Digits;
    bool IsNegative = false;
  };
  /// A node before its defaults are filled in.
  struct Draft {
    Token First;
    Node N;
    std::optional<Type> Ty;
    std::optional<std::string> Text;
    llvm::SmallVector<NodeId, 4> Operands;
    std::optional<Token> Register, Symbol;
  };

  NodeId expression(unsigned Precedence = 0);
  NodeId primary();
  NodeId number();
  void block(Draft &D);
  void name(Draft &D);
  void operation(Draft &D);
  /// Tries to read the next item between brackets as a value of \p Which.
  bool attribute(Draft &D, Attribute Which);
  int64_t attributeNumber(Attribute Which);
  std::optional<Type> typeSuffix();

  Draft draft(Op Kind, const Token &First) const;
  NodeId add(Draft &D);
  Type settleTypes(const Draft &D);
  void settleLiteral(NodeId Id, Type Wanted);

  ReadContext &Context;
  Lexer &In;
  Function &F;
  llvm::StringMap<uint32_t> Registers, Labels, Locals;
  /// That of each register's last Set in the text so far.
  std::vector<Type> RegisterTypes;
  llvm::DenseMap<NodeId, Literal> Untyped;
  std::vector<SymbolUse> SymbolUses;
  unsigned Depth = 0;
};

} // namespace smemlint::ir::syntax

#endif
