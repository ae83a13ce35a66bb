// The plain loop of a cast. A cast between run-time types instantiates it for every pair of types,
// so all of it but the innermost loop is shared.
#pragma once

#include <cstddef>

#include "ndview/engine/erased_view.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

using RunConverter = void (*)(void* out, const void* in, const Loop<2>& run);

NDVIEW_NOINLINE inline void convert_runs(RunConverter convert, const ErasedView& out,
                                         const ErasedView& in) {
  const auto convert_at = [&](Offsets<2> at, const Loop<2>& run) {
    convert(static_cast<std::byte*>(out.data) + at.of[0] * out.element_bytes,
            static_cast<const std::byte*>(in.data) + at.of[1] * in.element_bytes, run);
  };
  for_each_run(convert_at, *out.layout, *in.layout);
}

/// Writes `Convert(element)` for each element, between layouts of one shape that do not overlap.
template <auto Convert, class To, class From>
void cast_each(To* out, const Layout& to, const From* in, const Layout& from) {
  const auto convert_one_run = [](void* results, const void* elements, const Loop<2>& given) {
    const Loop<2> run = given;  // a copy cannot alias the output
    auto* const target = static_cast<To*>(results);
    const auto* const source = static_cast<const From*>(elements);
    if (run.stride.of[0] == 1 && run.stride.of[1] == 1) {
      for (index_t i = 0; i < run.extent; ++i) target[i] = Convert(source[i]);
    } else {
      for (index_t i = 0; i < run.extent; ++i)
        target[i * run.stride.of[0]] = Convert(source[i * run.stride.of[1]]);
    }
  };
  convert_runs(convert_one_run, erased(out, to), erased(in, from));
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
