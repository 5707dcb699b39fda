#include "tool/lsp/BackgroundJob.h"
#include "tool/base/Failure.h"
#include <unistd.h>

using namespace llvm;

namespace smemlint::lsp {

BackgroundJob::~BackgroundJob() {
  cancel();
  for (ChildProcess &Each : Cancelled)
    Each.wait();
}

Error BackgroundJob::start(function_ref<void(Channel &)> Work) {
  cancel();
  erase_if(Cancelled, [](ChildProcess &Each) { return Each.hasEnded(); });
  if (Error Failed = ChildProcess::fork({.PipeFromChild = true,
                                         .LeadsGroup = true,
                                         .OrphanSignal = SIGTERM})
                         .moveInto(Process))
    return failureAt("cannot start the analysis", std::move(Failed));
  if (Process->isChild()) {
    Channel Sender(-1, Process->output());
    Work(Sender);
    Sender.flush();
    _exit(0);
  }
  Results.emplace(Process->input(), -1);
  return Error::success();
}

Error BackgroundJob::finish() {
  Results.reset();
  ExitStatus Status = Process->wait();
  return Status.succeeded() ? Error::success()
                            : failure("the analysis " + Status.describe());
}

void BackgroundJob::cancel() {
  if (!Results)
    return;
  Process->signal(SIGTERM);
  Cancelled.push_back(*Process);
  Results.reset();
}

} // namespace smemlint::lsp
