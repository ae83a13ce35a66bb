// How the CPU treats subnormal numbers while a kernel runs.
#pragma once

#include <cstdint>

#include "ndview/simd/vector.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

enum class Subnormals {
  /// Inputs keep their value, although linking with -ffast-math makes a process read them as 0.
  exact,
  /// Results become 0 where computing them would be slow: x86 takes over 100 cycles for each.
  flushed,
};

/// Sets the calling thread's mode for a scope. Kernels are called through pointers, so the compiler
/// cannot move their arithmetic out of it.
class FloatMode {
 public:
  explicit FloatMode(Subnormals subnormals) : saved_(read()) {
    wanted_ = subnormals == Subnormals::flushed ? saved_ | flush_results : saved_ & ~flush_inputs;
    if (wanted_ != saved_) write(wanted_);
  }
  ~FloatMode() {
    // Exception flags that were raised meanwhile stay: raising one anew is slow.
    if (wanted_ != saved_) write(read() ^ wanted_ ^ saved_);
  }
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;

  /// Whether the thread reads subnormal inputs as 0.
  static bool flushes_inputs() { return (read() & flush_inputs) != 0; }

 private:
#if NDVIEW_SSE2
  using Word = unsigned;
  static constexpr Word flush_results = 0x8000;
  static constexpr Word flush_inputs = 0x0040;
  static Word read() { return _mm_getcsr(); }
  static void write(Word word) { _mm_setcsr(word); }
#elif NDVIEW_NEON && (defined(__GNUC__) || defined(__clang__))
  using Word = std::uint64_t;
  static constexpr Word flush_results = 0;
  static constexpr Word flush_inputs = Word{1} << 24;
  static Word read() {
    Word word = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(word));
    return word;
  }
  static void write(Word word) { __asm__ volatile("msr fpcr, %0" : : "r"(word) : "memory"); }
#else
  using Word = unsigned;
  static constexpr Word flush_results = 0;
  static constexpr Word flush_inputs = 0;
  static Word read() { return 0; }
  static void write(Word /*word*/) {}
#endif

  Word saved_;
  Word wanted_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
