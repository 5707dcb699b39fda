// Models of asynchronous copies, pipelines and arrive-and-wait barriers.
//
// A thread's own pipeline is followed exactly; its first byte counts the stages
// that were committed and not yet waited for. Which thread does what in the
// shared forms is the library's business, so they claim only an order.

#include "engine/clang/lower/Models.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace smemlint::lowering {

static bool isThreadPipeline(QualType T) {
  if (T->isPointerType())
    T = T->getPointeeType();
  std::optional<int64_t> Scope = integerArgument(T, 0);
  if (className(T) != "pipeline" || !Scope)
    return false;
  const EnumDecl *Scopes =
      templateArgument(T, 0)->getIntegralType()->getAsEnumDecl();
  return Scopes &&
         llvm::any_of(Scopes->enumerators(), [&](const EnumConstantDecl *E) {
           return E->getName() == "thread_scope_thread" &&
                  E->getInitVal() == *Scope;
         });
}

std::optional<int64_t> priorStages(const ModelCall &C) {
  const TemplateArgumentList *Args = C.Callee->getTemplateSpecializationArgs();
  if (!Args || Args->get(0).getKind() != TemplateArgument::Integral)
    return std::nullopt;
  return Args->get(0).getAsIntegral().getExtValue();
}

/// The copies end when a barrier's phase does. We end them at once.
static NodeId handCopiesToBarrier(ModelCall &C) {
  C.addGap("the copies that '" + C.shortName() + "' hands to a barrier");
  return C.node(Op::AsyncWait, Type::Void, {C.B.u32(0)},
                {.Attrs = {attr::commitsFirst(true)}});
}

Modelled models::primitiveCopy(ModelCall &C) {
  NodeId To = C.arg(0), From = C.arg(1), Bytes = C.arg(2, Type::U64);
  return C.node(Op::AsyncCopy, Type::Void, {To, From, Bytes},
                {.Attrs = {asyncCopyAlignment(C.B.integer(Bytes))}});
}

Modelled models::primitiveCommit(ModelCall &C) {
  return C.node(Op::AsyncCommit, Type::Void);
}

Modelled models::primitiveWait(ModelCall &C) {
  return C.node(Op::AsyncWait, Type::Void, {C.arg(0, Type::U32)});
}

Modelled models::memcpyAsync(ModelCall &C) {
  // ([group,] to, from, bytes, pipeline or barrier)
  unsigned First = C.Args.size() - 4;
  if (!C.typeOfArg(First)->isPointerType())
    return std::nullopt;
  NodeId To = C.arg(First), From = C.arg(First + 1);
  NodeId Bytes = C.B.cast(Type::U64, C.bits(First + 2));
  if (First || !isThreadPipeline(C.typeOfArg(3))) {
    C.S.add(From);
    return C.B.sequence({C.node(Op::Havoc, Type::Void, {To, Bytes},
                                {.Attrs = {attr::isGroupCopy(true)}})},
                        C.B.u32(0));
  }
  // Only cuda::aligned_size_t promises an alignment.
  constexpr int64_t WidestCopy = 16;
  int64_t Align =
      std::min(integerArgument(C.typeOfArg(2), 0).value_or(1), WidestCopy);
  return C.B.sequence({C.node(Op::AsyncCopy, Type::Void, {To, From, Bytes},
                              {.Attrs = {asyncCopyAlignment(Align)}})},
                      C.B.u32(0));
}

Modelled models::pipeline(ModelCall &C) {
  Builder &B = C.B;
  StringRef Name = C.shortName();
  auto Pending = [&](NodeId Pipeline) {
    return LValue{LValue::Memory, C.S.hold(Pipeline),
                  C.F.U.Context.UnsignedCharTy, C.range()};
  };
  if (C.Result != Nothing) {
    if (isThreadPipeline(C.Whole->getType()))
      return C.F.store(Pending(C.Result), B.u32(0));
    return Name == "make_pipeline" ? C.node(Op::Handoff, Type::Void) : Nothing;
  }
  const Expr *Subject = C.Object         ? C.Object
                        : C.Args.empty() ? nullptr
                                         : C.Args[0];
  if (!Subject)
    return std::nullopt;
  bool Waits = Name.contains("consumer_wait");
  if (!isThreadPipeline(Subject->getType())) {
    if (Waits || Name == "producer_acquire")
      C.S.add(C.node(Op::Handoff, Type::Void));
    return B.u32(1);
  }

  LValue Count = Pending(C.F.object(Subject));
  NodeId One = B.constant(Type::I32, 1);
  NodeId Old = B.cast(Type::I32, C.F.load(Count));
  if (Name == "producer_commit") {
    C.S.add(C.F.store(Count, B.binary(Op::Add, Old, One)));
    C.S.add(C.node(Op::AsyncCommit, Type::Void));
  } else if (Waits) {
    NodeId Left = B.binary(Op::Max, B.binary(Op::Sub, Old, One),
                           B.constant(Type::I32, 0));
    if (std::optional<int64_t> Prior = priorStages(C);
        Prior && Name.ends_with("prior"))
      Left = B.binary(Op::Min, Old, B.u32(*Prior));
    C.S.add(C.node(Op::AsyncWait, Type::Void,
                   {B.cast(Type::U32, C.F.store(Count, Left))}));
  } else if (Name == "pipeline_producer_commit") {
    C.S.add(handCopiesToBarrier(C));
  }
  return One;
}

/// As the author has it, and not the base class that holds the methods.
static QualType barrierType(const Expr *Object) {
  return withoutPointer(Object->IgnoreImpCasts()->getType());
}

Modelled models::arrivalBarrier(ModelCall &C) {
  StringRef Name = C.shortName();
  if (C.F.Runs == Side::Host ||
      (Name == "init" &&
       (C.Args.empty() || !className(C.pointee(0).Ty).contains("barrier"))))
    return std::nullopt;
  if (Name == "barrier_native_handle" && !C.Args.empty())
    return C.F.address(C.Args[0]);
  if (Name == "__pipeline_arrive_on")
    return handCopiesToBarrier(C);
  using enum ir::ArrivalKind;
  auto Add = [&](ir::ArrivalKind Kind, NodeId Address, NodeId Count) {
    C.S.add(C.node(Op::Arrival, Type::Void, {Address, Count},
                   {.Attrs = {attr::arrivalKind(Kind)}}));
  };
  NodeId One = C.B.u32(1);
  QualType Completion =
      C.Object ? typeArgument(barrierType(C.Object), 1) : QualType();
  if (Name.contains("wait") && !Completion.isNull() &&
      !className(Completion).ends_with("empty_completion"))
    C.S.add(C.F.unmodelled(Type::Void, "a barrier's completion function",
                           ir::MayStoreAnywhere, C.range()));
  if (Name == "init" && C.Args.size() > 1)
    Add(Init, C.arg(0), C.arg(1, Type::U32));
  else if (C.Object && Name == "arrive")
    Add(Arrive, C.self().Node, C.Args.empty() ? One : C.arg(0, Type::U32));
  else if (C.Object && (Name == "wait" || Name == "arrive_and_wait"))
    Add(Name == "wait" ? Wait : ArriveAndWait, C.self().Node, One);
  else if (Name.contains("wait"))
    C.S.add(C.node(Op::Handoff, Type::Void));
  else if (!isa<CXXConstructorDecl>(C.Callee) || !C.Args.empty()) {
    if (Name.contains("arrive"))
      Add(Unfollowed, C.Object ? C.self().Node : C.B.constant(Type::Ptr, 0),
          One);
    if (Name != "max" && !Name.ends_with("_maximum_count"))
      C.addGap("the barrier operation '" + Name + "'");
  }
  return One;
}

} // namespace smemlint::lowering
