#include "tool/lsp/Switchboard.h"
#include "llvm/Support/Errno.h"
#include <cstring>
#include <poll.h>
#include <sys/socket.h>
#include <tuple>
#include <unistd.h>
#include <utility>

namespace smemlint::lsp {
namespace {

/// A message of one byte, with room for a descriptor.
struct Envelope {
  char Byte = 0;
  iovec Data = {&Byte, 1};
  alignas(cmsghdr) char Control[CMSG_SPACE(sizeof(int))] = {};
  msghdr Header = {.msg_iov = &Data,
                   .msg_iovlen = 1,
                   .msg_control = Control,
                   .msg_controllen = sizeof(Control)};

  cmsghdr *enclosure() const { return CMSG_FIRSTHDR(&Header); }
};

std::pair<int, int> socketPair(int Kind) {
  int Ends[2];
  if (socketpair(AF_UNIX, Kind | SOCK_CLOEXEC, 0, Ends) != 0)
    return {-1, -1};
  return {Ends[0], Ends[1]};
}

} // namespace

Switchboard::Switchboard() {
  std::tie(Listening, Calling) = socketPair(SOCK_SEQPACKET);
}

Switchboard::~Switchboard() {
  close(Listening);
  close(Calling);
}

void Switchboard::becomeListener() { close(std::exchange(Calling, -1)); }
void Switchboard::becomeCaller() { close(std::exchange(Listening, -1)); }

int Switchboard::call() const {
  auto [Near, Far] = socketPair(SOCK_STREAM);
  Envelope Sent;
  cmsghdr *Enclosure = Sent.enclosure();
  Enclosure->cmsg_level = SOL_SOCKET;
  Enclosure->cmsg_type = SCM_RIGHTS;
  Enclosure->cmsg_len = CMSG_LEN(sizeof(Far));
  std::memcpy(CMSG_DATA(Enclosure), &Far, sizeof(Far));
  if (llvm::sys::RetryAfterSignal(-1, sendmsg, Calling, &Sent.Header,
                                  MSG_NOSIGNAL) < 0)
    close(std::exchange(Near, -1));
  close(Far);
  return Near;
}

int Switchboard::answer() const {
  Envelope Received;
  int Line = -1;
  if (llvm::sys::RetryAfterSignal(-1, recvmsg, Listening, &Received.Header,
                                  MSG_CMSG_CLOEXEC) > 0 &&
      Received.enclosure())
    std::memcpy(&Line, CMSG_DATA(Received.enclosure()), sizeof(Line));
  return Line;
}

bool Switchboard::hasListener() const {
  pollfd Wanted = {Calling, 0, 0};
  return Calling >= 0 && poll(&Wanted, 1, 0) == 0;
}

} // namespace smemlint::lsp
