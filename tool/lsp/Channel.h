// Messages framed as in the Language Server Protocol, over file descriptors.
// LLVM's transport blocks on one stream, and these servers wait on several.

#ifndef SMEMLINT_TOOL_LSP_CHANNEL_H
#define SMEMLINT_TOOL_LSP_CHANNEL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <optional>
#include <string>

namespace smemlint::lsp {

using Clock = std::chrono::steady_clock;

/// Cuts a stream of bytes into the bodies of its messages.
class FrameReader {
public:
  void append(llvm::StringRef Bytes) { Buffer += Bytes; }

  /// Nothing until a whole message has arrived. After an error, reading goes on
  /// at the next header.
  llvm::Expected<std::optional<std::string>> next();

private:
  std::string Buffer;
  /// Set while a body is awaited.
  std::optional<size_t> BodyBytes;
};

std::string frame(llvm::StringRef Body);

/// Never blocks, so two peers that both write much cannot lock each other.
class Channel {
public:
  /// Takes over both descriptors. One that is not needed is -1.
  Channel(int Input, int Output) : Input(Input), Output(Output) {}
  ~Channel();
  Channel(const Channel &) = delete;
  Channel &operator=(const Channel &) = delete;

  void send(llvm::StringRef Body) { sendBytes(frame(Body)); }
  void sendBytes(llvm::StringRef Bytes);
  llvm::Expected<std::optional<std::string>> receive() { return Frames.next(); }

  /// Whether more may arrive. What has arrived can still be received.
  bool isOpen() const { return Input >= 0; }
  /// Waits until all is written, but not past \p Deadline.
  void flush(Clock::time_point Deadline = Clock::time_point::max());
  void closeOutput();

  /// Waits until bytes can move on some channel, and moves them. Null channels
  /// are skipped.
  static void transfer(llvm::ArrayRef<Channel *> Channels,
                       Clock::time_point Deadline = Clock::time_point::max());

private:
  void readSome();
  void writeSome();

  int Input, Output;
  FrameReader Frames;
  std::string Unsent;
};

} // namespace smemlint::lsp

#endif
