#include "harness/peer_process.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>

namespace bench {

PeerProcess::PeerProcess(const char* interpreter, const char* script) {
  int down[2];
  int up[2];
  if (pipe(down) != 0 || pipe(up) != 0) throw std::runtime_error("cannot make a pipe");
  child_ = fork();
  if (child_ < 0) throw std::runtime_error("cannot start a process");
  if (child_ == 0) {
    dup2(down[0], STDIN_FILENO);
    dup2(up[1], STDOUT_FILENO);
    for (const int end : {down[0], down[1], up[0], up[1]}) close(end);
    execl(interpreter, interpreter, script, nullptr);
    std::perror(interpreter);
    _exit(1);
  }
  close(down[0]);
  close(up[1]);
  requests_ = fdopen(down[1], "w");
  answers_ = fdopen(up[0], "r");
}

PeerProcess::~PeerProcess() {
  std::fclose(requests_);
  std::fclose(answers_);
  waitpid(child_, nullptr, 0);
}

std::string PeerProcess::ask(const std::string& request) {
  std::fprintf(requests_, "%s\n", request.c_str());
  std::fflush(requests_);
  std::string answer;
  for (int letter = std::fgetc(answers_); letter != '\n'; letter = std::fgetc(answers_)) {
    if (letter == EOF) throw std::runtime_error("the peers failed at: " + request);
    answer += static_cast<char>(letter);
  }
  return answer;
}

}  // namespace bench
