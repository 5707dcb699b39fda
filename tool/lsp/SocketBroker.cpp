#include "tool/lsp/SocketBroker.h"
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
struct DescriptorMessage {
  char Byte = 0;
  iovec Data = {&Byte, 1};
  alignas(cmsghdr) char Control[CMSG_SPACE(sizeof(int))] = {};
  msghdr Header = {.msg_iov = &Data,
                   .msg_iovlen = 1,
                   .msg_control = Control,
                   .msg_controllen = sizeof(Control)};

  cmsghdr *rights() const { return CMSG_FIRSTHDR(&Header); }
};

std::pair<int, int> socketPair(int Kind) {
  int Ends[2];
  if (socketpair(AF_UNIX, Kind | SOCK_CLOEXEC, 0, Ends) != 0)
    return {-1, -1};
  return {Ends[0], Ends[1]};
}

} // namespace

SocketBroker::SocketBroker() {
  std::tie(ServerEnd, ClientEnd) = socketPair(SOCK_SEQPACKET);
}

SocketBroker::~SocketBroker() {
  close(ServerEnd);
  close(ClientEnd);
}

void SocketBroker::becomeServer() { close(std::exchange(ClientEnd, -1)); }
void SocketBroker::becomeClient() { close(std::exchange(ServerEnd, -1)); }

int SocketBroker::connect() const {
  auto [Near, Far] = socketPair(SOCK_STREAM);
  DescriptorMessage Sent;
  cmsghdr *Rights = Sent.rights();
  Rights->cmsg_level = SOL_SOCKET;
  Rights->cmsg_type = SCM_RIGHTS;
  Rights->cmsg_len = CMSG_LEN(sizeof(Far));
  std::memcpy(CMSG_DATA(Rights), &Far, sizeof(Far));
  if (llvm::sys::RetryAfterSignal(-1, sendmsg, ClientEnd, &Sent.Header,
                                  MSG_NOSIGNAL) < 0)
    close(std::exchange(Near, -1));
  close(Far);
  return Near;
}

int SocketBroker::accept() const {
  DescriptorMessage Received;
  int Connection = -1;
  if (llvm::sys::RetryAfterSignal(-1, recvmsg, ServerEnd, &Received.Header,
                                  MSG_CMSG_CLOEXEC) > 0 &&
      Received.rights())
    std::memcpy(&Connection, CMSG_DATA(Received.rights()), sizeof(Connection));
  return Connection;
}

bool SocketBroker::hasServer() const {
  pollfd Wanted = {ClientEnd, 0, 0};
  return ClientEnd >= 0 && poll(&Wanted, 1, 0) == 0;
}

} // namespace smemlint::lsp
