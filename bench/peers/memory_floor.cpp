// The least that any implementation must do: copy the input if the output is as large, or else read
// it.
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "peers/implementation.hpp"

namespace bench {
namespace {

// Spelled out because compilers prefer half-width vectors on AVX-512, which would raise the floor.
#if defined(__AVX512F__)
constexpr std::size_t vector_bytes = 64;
#elif defined(__AVX2__)
constexpr std::size_t vector_bytes = 32;
#else
constexpr std::size_t vector_bytes = 16;
#endif
using Vector [[gnu::vector_size(vector_bytes)]] = std::uint64_t;

Vector load(const std::byte* data) {
  Vector vector;
  std::memcpy(&vector, data, vector_bytes);
  return vector;
}

/// Reads every whole vector; as the input starts on a cache line, the rest is at most one more.
void read(const std::byte* data, std::size_t bytes) {
  Vector seen{};
  std::size_t at = 0;
  for (; at + (4 * vector_bytes) <= bytes; at += 4 * vector_bytes) {
    const std::byte* const block = data + at;
    seen |= (load(block) | load(block + vector_bytes)) |
            (load(block + (2 * vector_bytes)) | load(block + (3 * vector_bytes)));
  }
  for (; at + vector_bytes <= bytes; at += vector_bytes) {
    seen |= load(data + at);
  }
  [[maybe_unused]] const volatile Vector sink = seen;
}

Call prepare(const Task& task) {
  const auto* const input = static_cast<const std::byte*>(task.input);
  const std::size_t bytes = task.bytes(task.size());
  if (task.op == Op::softmax || task.op == Op::log_softmax) {
    return [=, output = task.values] { std::memcpy(output, input, bytes); };
  }
  return [=] { read(input, bytes); };
}

}  // namespace

const Implementation bench_peer{.prepare = prepare};

}  // namespace bench
