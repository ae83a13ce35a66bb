// Executor: how a kernel borrows threads. The library starts none of its own.
#pragma once

#include <atomic>
#include <concepts>
#include <cstddef>
#include <exception>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "ndview/core/config.hpp"

namespace ndv {

namespace detail::adl_barrier {

/// Borrows a function of one argument, so that code which calls it need not be a template.
template <class Argument>
class Callback {
 public:
  template <class Body>
    requires(!std::derived_from<Body, Callback> && std::invocable<const Body&, Argument>)
  explicit Callback(const Body& body NDVIEW_LIFETIMEBOUND) noexcept
      : body_(&body), run_([](const void* erased, Argument argument) {
          (*static_cast<const Body*>(erased))(argument);
        }) {}

  void operator()(Argument argument) const { run_(body_, argument); }

 private:
  const void* body_;
  void (*run_)(const void*, Argument);
};

}  // namespace detail::adl_barrier

/// The work that an `Executor` hands to a parallel-for: `task(i)` does task i. It is cheap to
/// copy, and valid until the parallel-for returns.
class Task : public detail::adl_barrier::Callback<index_t> {
 public:
  using Callback::Callback;
};

/// Runs the tasks of a large operation. Results are bit-identical however they are run.
class Executor {
 public:
  /// Runs everything on the calling thread.
  NDVIEW_PER_BUILD Executor() noexcept = default;

  // A move copies too, so that options which were moved from still work.
  NDVIEW_PER_BUILD Executor(const Executor&) noexcept = default;
  NDVIEW_PER_BUILD Executor& operator=(const Executor&) noexcept = default;
  ~Executor() = default;

  /// Keeps a copy of `parallel_for`. Given `(count, task)`, that must call `task(i)` once for each
  /// i in [0, count), on any threads and in any order, and return when all have finished.
  template <class ParallelFor>
    requires(!std::same_as<ParallelFor, Executor> &&
             std::invocable<const ParallelFor&, index_t, Task>)
  NDVIEW_PER_BUILD Executor(ParallelFor parallel_for)
      : run_([](const void* erased, index_t count, Task task) {
          (*static_cast<const ParallelFor*>(erased))(count, task);
        }) {
    if constexpr (std::is_trivially_copyable_v<ParallelFor> &&
                  sizeof(ParallelFor) <= sizeof small_ && alignof(ParallelFor) <= alignof(void*)) {
      ::new (static_cast<void*>(small_)) ParallelFor(parallel_for);
    } else {
      large_ = std::make_shared<ParallelFor>(std::move(parallel_for));
    }
  }

  /// Calls `task(i)` for each i in [0, count). A single task stays on the calling thread. If a
  /// task throws, those not yet begun are dropped, and the exception comes out of this call.
  NDVIEW_PER_BUILD void operator()(index_t count, Task task) const {
    if (run_ != nullptr && count > 1) return run_on_threads(count, task);
    for (index_t i = 0; i < count; ++i) task(i);
  }

 private:
  NDVIEW_PER_BUILD NDVIEW_NOINLINE void run_on_threads(index_t count, Task task) const {
    const void* const parallel_for = large_ ? large_.get() : small_;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    // An exception that left a task would end the program in OpenMP and in most thread pools.
    std::atomic<bool> has_failed = false;
    std::exception_ptr failure;
    const auto guarded = [&](index_t i) noexcept {
      try {
        if (!has_failed.load(std::memory_order_relaxed)) task(i);
      } catch (...) {
        if (!has_failed.exchange(true)) failure = std::current_exception();
      }
    };
    run_(parallel_for, count, Task(guarded));
    if (failure) std::rethrow_exception(failure);
#else
    run_(parallel_for, count, task);
#endif
  }

  void (*run_)(const void*, index_t, Task) = nullptr;
  // A lambda that captures a few references lives here, so that making an executor does not
  // allocate.
  alignas(void*) std::byte small_[3 * sizeof(void*)] = {};
  std::shared_ptr<const void> large_;
};

}  // namespace ndv
