// Under separate compilation, the kernels for one type are built together, and found in a table.
#pragma once

#include <tuple>

#include "ndview/ops/elementwise/kernels.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

template <class F, class T>
MapKernel kernel_or_null() {
  if constexpr (std::same_as<kernel_t<F, T>, T>) {
    return pick_kernel<F, T>();
  } else {
    return nullptr;
  }
}

template <class T, class... First, class... Second>
MapKernel kernel_in(std::size_t place, std::tuple<First...>* /*first*/,
                    std::tuple<Second...>* /*second*/) {
  static const MapKernel table[] = {kernel_or_null<First, T>()..., kernel_or_null<Second, T>()...};
  return table[place];
}

template <class T>
MapKernel compiled_kernel(std::size_t place) {
  return kernel_in<T>(place, static_cast<formula::Formulas*>(nullptr),
                      static_cast<formula::Transcendentals*>(nullptr));
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
