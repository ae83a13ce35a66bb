#include "engine/boundaries.hpp"

#include <cstdint>

#include "ndview/ndview.hpp"

#define NDVIEW_PER_TARGET "engine/boundaries.inl"
#include "ndview/simd/for_each_target.inl"

namespace ndv::test {

std::vector<index_t> boundaries_of(Engine engine) {
  using namespace detail;
  std::vector<index_t> sizes = NDVIEW_DISPATCH(kernel_boundaries<float>)(engine);
  const auto add = [&](const std::vector<index_t>& more) {
    sizes.insert(sizes.end(), more.begin(), more.end());
  };
  add(NDVIEW_DISPATCH(kernel_boundaries<double>)(engine));
  // Every multiple of a vector that a loop is unrolled by is among these.
  for (index_t power = widest_vector_bytes; power <= tile_size<float>; power *= 2) add({power});
  add({shortest_run, rows_per_column_run, grain, 2 * grain});

  if (engine == Engine::softmax) {
    add({SoftmaxEngine<float, SoftmaxForm::logarithms>::Totals::capacity, most_split_lanes,
         longest_lane_with_one_shift});
  } else if (engine == Engine::ranking) {
    add({most_buffered_positions, runs_searched_at_once, most_split_lanes,
         CandidateStorage<std::int32_t>::most_on_stack, tile_size<std::int8_t>,
         most_in_network<std::int8_t>, most_in_network<std::int64_t>, most_uncounted, most_leaders,
         most_leaders_per_lane});
  } else if (engine == Engine::reduction) {
    add({row_leaf_length, column_leaf_length, exact_leaf_length, shortest_shared_lane,
         most_totals<float>, most_totals<double>, NonzeroCounter<bool>::most_flags,
         paired_tile_size<float>, UINT8_MAX, longest_chain,
         DotEngine<float, float>::fewest_columns});
  } else {
    add({map_tile_bytes / 8, map_tile_bytes, shortest_map_row, tile_size<std::int16_t>});
  }
  return sizes;
}

}  // namespace ndv::test
