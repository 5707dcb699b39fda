// Writes the host explorer's terms as text, for tests to compare.

#ifndef SMEMLINT_TESTS_SUPPORT_TERMTEXT_H
#define SMEMLINT_TESTS_SUPPORT_TERMTEXT_H

#include "engine/host/Term.h"
#include "engine/ir/Syntax.h"

namespace smemlint {

/// As in C, without casts. An input is its name, or "lost".
inline std::string termText(const TermPool &Terms, Term T) {
  const TermNode &N = Terms[T];
  auto Text = [&](Term Part) { return termText(Terms, Part); };
  if (N.Kind == ir::Op::Const)
    return std::to_string(N.Payload);
  if (N.Kind == ir::Op::Input)
    return Terms.inputOf(T).IsLost ? "lost" : Terms.inputOf(T).Name;
  if (N.Kind == ir::Op::If)
    return "(" + Text(N.A) + " ? " + Text(N.B) + " : " + Text(N.C) + ")";
  for (const ir::syntax::Infix &Form : ir::syntax::Infixes)
    if (Form.Kind == N.Kind)
      return "(" + Text(N.A) + " " + Form.Token.str() + " " + Text(N.B) + ")";
  return (N.Kind == ir::Op::Not ? "!" : "") + Text(N.A);
}

} // namespace smemlint

#endif
