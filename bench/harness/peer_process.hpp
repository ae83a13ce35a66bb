// A child process that answers lines of text. A round trip takes microseconds, and the calls that
// it is asked to make take milliseconds.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <string>

namespace bench {

class PeerProcess {
 public:
  PeerProcess(const char* interpreter, const char* script);
  PeerProcess(const PeerProcess&) = delete;
  PeerProcess& operator=(const PeerProcess&) = delete;
  /// Ends the child's input, and waits for it.
  ~PeerProcess();

  /// Sends a line and waits for the answer; throws if the child ends instead.
  std::string ask(const std::string& request);

 private:
  pid_t child_ = 0;
  std::FILE* requests_ = nullptr;
  std::FILE* answers_ = nullptr;
};

}  // namespace bench
