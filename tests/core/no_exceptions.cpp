// Built without exceptions or RTTI: an error must print its message and abort.
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "ndview/view.hpp"

// CTest would count the signal itself as a failure.
extern "C" void report_abort(int /*signal*/) {
  std::fputs("aborted\n", stderr);  // NOLINT(bugprone-signal-handler): raised by abort() alone
  std::_Exit(0);
}

int main() {
  std::signal(SIGABRT, report_abort);
  const auto t = ndv::zeros<int>({2, 3});
  return t[2][0];
}
