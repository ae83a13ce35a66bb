// Applying a kernel or a function at each position of arrays that broadcast together.
#pragma once

#include <utility>

#include "ndview/engine/convert_run.hpp"
#include "ndview/engine/map_job.hpp"
#include "ndview/engine/plan.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/engine/map_engine.hpp"
#endif

namespace ndv::detail::inline NDVIEW_COMPILED {

void run_map(const MapCall& call);

}  // namespace ndv::detail::inline NDVIEW_COMPILED

namespace ndv::detail::inline NDVIEW_BUILD {

template <class To, class From>
void convert_erased(void* out, const void* in, index_t count) {
  round_results(static_cast<To*>(out), static_cast<const From*>(in), count);
}

/// Whether a kernel of `K` takes elements of type `T` as they are. Integers stand for any bits.
template <class K, class T>
concept TakenAsBits = std::same_as<K, T> || (std::integral<K> && sizeof(K) == sizeof(T));

/// An input of a kernel that reads `K`s.
template <class K, class T>
MapOperand map_input(const T* data, const Layout& layout) {
  MapOperand operand{erased(data, layout), bytes_of<K>};
  if constexpr (!TakenAsBits<K, T>) operand.convert = convert_erased<K, T>;
  return operand;
}

/// The output of a kernel that writes `K`s.
template <class K, class T>
MapOperand map_output(T* data, const Layout& layout) {
  MapOperand operand{erased(data, layout), bytes_of<K>};
  if constexpr (!TakenAsBits<K, T>) operand.convert = convert_erased<T, K>;
  return operand;
}

/// The arguments are copies, which a store through `out` cannot change.
template <int... Each, class Function, class R, class... Ts>
void map_run(std::integer_sequence<int, Each...> /*inputs*/, const Function& f,
             const Loop<1 + sizeof...(Ts)> run, R* out, const Ts*... in) {
  if (run.stride.of[0] == 1 && ((run.stride.of[Each + 1] == 1) && ...)) {
    for (index_t i = 0; i < run.extent; ++i) out[i] = f(in[i]...);
  } else {
    for (index_t i = 0; i < run.extent; ++i)
      out[i * run.stride.of[0]] = f(in[i * run.stride.of[Each + 1]]...);
  }
}

/// Writes `f(elements...)` by a plain loop. `operands` are the output, of `R`s, and then the
/// inputs.
template <class R, class... Ts, class Function>
void map_elements(const Function& f, const Executor& executor,
                  const ErasedView (&operands)[1 + sizeof...(Ts)]) {
  constexpr int count = 1 + sizeof...(Ts);
  for_each_panel(operands, no_axis, executor, [&](const PlannedPanel<count>& panel) {
    for_each_long_run(panel.rows(), panel.row(), [&](Offsets<count> at, Loop<count> run) {
      [&]<int... Each>(std::integer_sequence<int, Each...> inputs) {
        map_run(inputs, f, run, reinterpret_cast<R*>(panel.operands[0].data) + at.of[0],
                reinterpret_cast<const Ts*>(panel.operands[Each + 1].data) + at.of[Each + 1]...);
      }(std::make_integer_sequence<int, count - 1>());
    });
  });
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
