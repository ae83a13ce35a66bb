// The operations on plain buffers, as one set of compiler flags builds them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ndv::test {

struct Subject {
  using Extents = const std::int64_t (&)[3];

  const char* name;
  std::string_view (*target)();
  /// Each works along the middle axis.
  void (*softmax)(float* out, const float* in, Extents extents, bool masked_rows_to_zero);
  void (*log_softmax)(float* out, const float* in, Extents extents);
  void (*argmax)(std::int64_t* out, const float* in, Extents extents);
};

/// Every build in this program. Each adds itself before main.
std::vector<Subject>& subjects();

/// Returns true, to initialise a variable with.
bool enlist(const Subject& subject);

}  // namespace ndv::test
