#include "tool/lsp/Channel.h"
#include "tool/base/Failure.h"
#include <climits>
#include <poll.h>
#include <unistd.h>

using namespace llvm;

namespace smemlint::lsp {
namespace {

constexpr StringLiteral LengthField = "Content-Length:", HeaderEnd = "\r\n\r\n";
constexpr size_t MostHeaderBytes = 1 << 16, MostBodyBytes = 1 << 28;

Expected<size_t> bodyLength(StringRef Header) {
  // The rest of a broken message may come before the field.
  size_t At = Header.rfind_insensitive(LengthField);
  if (At == StringRef::npos)
    return failure("a message has no Content-Length");
  size_t Bytes = 0;
  StringRef Value = Header.substr(At + LengthField.size()).split('\r').first;
  if (Value.trim().getAsInteger(10, Bytes) || Bytes > MostBodyBytes)
    return failure("Content-Length is not a number from 0 to " +
                   Twine(MostBodyBytes));
  return Bytes;
}

int millisecondsUntil(Clock::time_point Deadline) {
  auto Left =
      std::chrono::ceil<std::chrono::milliseconds>(Deadline - Clock::now());
  return std::clamp<int64_t>(Left.count(), 0, INT_MAX);
}

bool isWritable(int Descriptor, Clock::time_point Deadline) {
  pollfd Wanted = {Descriptor, POLLOUT, 0};
  return poll(&Wanted, 1, millisecondsUntil(Deadline)) > 0;
}

void closeDescriptor(int &Descriptor) {
  if (Descriptor >= 0)
    close(std::exchange(Descriptor, -1));
}

} // namespace

Expected<std::optional<std::string>> FrameReader::next() {
  if (!BodyBytes) {
    size_t End = StringRef(Buffer).find(HeaderEnd);
    if (End == StringRef::npos) {
      if (Buffer.size() <= MostHeaderBytes)
        return std::nullopt;
      // The tail may hold the start of a sound header.
      Buffer.erase(0, Buffer.size() - MostHeaderBytes / 2);
      return failure("a message's header does not end");
    }
    Expected<size_t> Length = bodyLength(StringRef(Buffer).take_front(End));
    Buffer.erase(0, End + HeaderEnd.size());
    if (!Length)
      return Length.takeError();
    BodyBytes = *Length;
  }
  if (Buffer.size() < *BodyBytes)
    return std::nullopt;
  std::string Body = Buffer.substr(0, *BodyBytes);
  Buffer.erase(0, Body.size());
  BodyBytes.reset();
  return Body;
}

std::string frame(StringRef Body) {
  return (LengthField + " " + Twine(Body.size()) + HeaderEnd + Body).str();
}

Channel::~Channel() {
  closeDescriptor(Input);
  closeDescriptor(Output);
}

void Channel::sendBytes(StringRef Bytes) {
  if (Output < 0)
    return;
  Unsent += Bytes;
  writeSome();
}

void Channel::flush(Clock::time_point Deadline) {
  while (!Unsent.empty() && Clock::now() < Deadline)
    if (isWritable(Output, Deadline))
      writeSome();
}

void Channel::closeOutput() {
  closeDescriptor(Output);
  Unsent.clear();
}

void Channel::readSome() {
  char Bytes[1 << 16];
  ssize_t Size = read(Input, Bytes, sizeof(Bytes));
  if (Size > 0)
    Frames.append(StringRef(Bytes, Size));
  else if (Size == 0 || (errno != EINTR && errno != EAGAIN))
    closeDescriptor(Input);
}

/// A writable pipe takes PIPE_BUF bytes without blocking. O_NONBLOCK would also
/// change the stream for whoever shares it.
void Channel::writeSome() {
  StringRef Rest = Unsent;
  while (!Rest.empty() && isWritable(Output, Clock::now())) {
    ssize_t Size =
        write(Output, Rest.data(), std::min<size_t>(Rest.size(), PIPE_BUF));
    if (Size < 0 && errno != EINTR && errno != EAGAIN)
      return closeOutput();
    Rest = Rest.drop_front(std::max<ssize_t>(Size, 0));
  }
  Unsent.erase(0, Unsent.size() - Rest.size());
}

void Channel::transfer(ArrayRef<Channel *> Channels,
                       Clock::time_point Deadline) {
  SmallVector<Channel *> Present;
  SmallVector<pollfd> Wanted;
  for (Channel *Each : Channels) {
    if (!Each)
      continue;
    Present.push_back(Each);
    Wanted.push_back({Each->Input, POLLIN, 0});
    Wanted.push_back({Each->Unsent.empty() ? -1 : Each->Output, POLLOUT, 0});
  }
  if (poll(Wanted.data(), Wanted.size(), millisecondsUntil(Deadline)) <= 0)
    return;
  for (auto [Position, Each] : enumerate(Present)) {
    if (Wanted[2 * Position].revents)
      Each->readSome();
    if (Wanted[2 * Position + 1].revents)
      Each->writeSome();
  }
}

} // namespace smemlint::lsp
