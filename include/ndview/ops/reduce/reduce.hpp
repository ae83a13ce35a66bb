// What every reduction is defined with.
//
// A reduction is a class template over the element type, which its public functions pass to
// `reduce`:
//
//   template <class T>
//   struct Any {
//     using Total = bool;
//     using Result = bool;
//     static Total lift(T element) { return element != T{}; }
//     static Total merge(Total a, Total b) { return a || b; }             // in any order
//     static Result finish(Total total, index_t count) { return total; }
//     static Result of_nothing() { return false; }      // without it, no elements are an error
//   };
//
// If a total can leave its range although the result fits, `is_doubtful(total, count)` says when it
// may have, and `recompute(total, elements)` then gives the result.
//
// The public overloads that take options but no axes deduce their type, as `O`. That makes them the
// less specialised, so that `{0}` is axes and not options.
#pragma once

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/engine/reduce_options.hpp"
#include "ndview/ops/reduce/axes.hpp"
#include "ndview/ops/reduce/engine.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Whether this many contiguous elements are reduced with no plan.
NDVIEW_INLINE bool is_direct_lane(index_t length) {
  return length > 0 && length < shortest_shared_lane;
}

/// `out` has the shape of the result, and shares no memory with `in`.
template <class Reducer, class T>
void reduce_unaliased(const char* operation, const Reducer& reducer, const ReducedAxes& axes,
                      const Executor& executor, const TensorView<typename Reducer::Result>& out,
                      const T* in, const Layout& from) {
  if (axes.count == 0) {
    if constexpr (requires { reducer.of_nothing(); }) {
      return fill(out, reducer.of_nothing());
    } else {
      fail(ErrorKind::shape, operation,
           {"shape ", from.shape, " has no elements along the reduced axes, and so no result"});
    }
  }
  if (out.empty()) return;
  if (axes.bits == 0) {
    return for_each_pair(layout_of(out), from, [&](index_t target, index_t source) {
      const auto total = reducer.lift(in[source]);
      out.data()[target] = reducer.finish(total, 1);
      if constexpr (MayLeaveRange<Reducer>) {
        if (reducer.is_doubtful(total, 1))
          out.data()[target] = reducer.recompute(total, {in + source, {}, {}});
      }
    });
  }
  using Engine = ReductionEngine<Reducer, T>;
  const index_t results = out.size();
  const bool is_by_row = results == 1 || axes.bits == 1U << (from.rank() - 1);
  if (is_by_row && results <= most_single_rows && is_direct_lane(results * axes.count) &&
      is_row_major(from) && out.is_contiguous()) {
    for (index_t r = 0; r < results; ++r)
      out.data()[r] = Engine::of_row(reducer, in + r * axes.count, axes.count);
    return;
  }
  const ReductionLayout layout(from, axes.bits, layout_of(out));
  Engine(reducer, layout, executor).run(out.data(), in);
}

/// A reducer that has parameters takes them from the options.
template <class Reducer, class Options>
Reducer reducer_for(const char* operation, const Options& options) {
  if constexpr (requires { Reducer::from(operation, options); }) {
    return Reducer::from(operation, options);
  } else {
    return {};
  }
}

/// Returns the reduction, or writes it to `out`.
template <template <class> class Reducer, class Out, ArrayLike X, class Options>
auto reduce_into(const char* operation, const Out& out, const X& array, const Axes* axes,
                 const Options& options) {
  using Bound = Reducer<value_t<X>>;
  using Result = typename Bound::Result;
  const auto& x = as_view(array);
  const ReducedAxes reduced(operation, x.shape(), axes, options.keepdims);
  const auto reducer = reducer_for<Bound>(operation, options);
  return produce<Result>(operation, out, reduced.result, {footprint_of(x)},
                         [&](const TensorView<Result>& target) {
                           reduce_unaliased(operation, reducer, reduced, options.executor, target,
                                            x.data(), layout_of(x));
                         });
}

template <template <class> class Reducer, ArrayLike X, class Options>
auto reduce(const char* operation, const X& x, const Axes* axes, const Options& options) {
  return reduce_into<Reducer>(operation, NewTensor(), x, axes, options);
}

template <class Reducer, class T>
NDVIEW_NOINLINE auto reduce_all(const char* operation, const Reducer& reducer, const T* in,
                                const Layout& from) {
  using Result = typename Reducer::Result;
  if (const index_t size = from.size(); is_direct_lane(size) && is_row_major(from)) {
    return ReductionEngine<Reducer, T>::of_row(reducer, in, size);
  }
  Result result{};
  reduce_unaliased(operation, reducer, ReducedAxes(operation, from.shape, nullptr, false), {},
                   Access::make<TensorView<Result>>(Layout(), &result), in, from);
  return result;
}

template <template <class> class Reducer, class Options = ReduceOptions, ArrayLike X>
NDVIEW_DIRECT auto reduce_to_scalar(const char* operation, const X& array) {
  using T = value_t<X>;
  const auto& x = as_view(array);
  const auto reducer = reducer_for<Reducer<T>>(operation, Options());
  if (const index_t length = row_length(layout_of(x)); is_direct_lane(length)) [[likely]] {
    return ReductionEngine<Reducer<T>, T>::of_row(reducer, x.data(), length);
  }
  return reduce_all<Reducer<T>, T>(operation, reducer, x.data(), without_leading<0>(layout_of(x)));
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
