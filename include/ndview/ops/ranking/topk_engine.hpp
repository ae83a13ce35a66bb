// The engine of top-k.
#pragma once

#include <memory>
#include <type_traits>

#include "ndview/engine/axis_panel.hpp"
#include "ndview/engine/staging.hpp"
#include "ndview/ops/ranking/argmax_engine.hpp"
#include "ndview/ops/ranking/positions.hpp"
#include "ndview/ops/ranking/topk_columns.hpp"
#include "ndview/ops/ranking/topk_kernels.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

/// The arrays of a candidate list: on the stack up to k = 1024, and allocated beyond.
template <VectorInteger K>
class CandidateStorage {
 public:
  static constexpr index_t most_on_stack = 1024;

  explicit CandidateStorage(index_t k) : k_(k) {
    if (k <= most_on_stack) return;
    allocated_keys_.reset(new K[static_cast<std::size_t>(Candidates<K>::size(k))]);
    allocated_positions_.reset(new index_t[static_cast<std::size_t>(Candidates<K>::size(k))]);
  }

  Candidates<K> list() {
    K* const keys = allocated_keys_ ? allocated_keys_.get() : keys_;
    index_t* const positions = allocated_positions_ ? allocated_positions_.get() : positions_;
    return {k_, keys, positions};
  }

 private:
  index_t k_;
  alignas(cache_line_bytes) K keys_[Candidates<K>::size(most_on_stack)];
  index_t positions_[sizeof keys_ / sizeof(K)];
  std::unique_ptr<K[]> allocated_keys_;
  std::unique_ptr<index_t[]> allocated_positions_;
};

/// Searches the lanes of one panel, one after another.
template <Real T>
class TopkEngine {
  using Ranked = std::conditional_t<Rankable<T>, T, float>;
  using Order = decltype(bits_order<Ranked>(true, true));
  using K = typename Order::Key;

 public:
  TopkEngine(const AxisPanel& panel, index_t k, bool largest)
      : panel_(panel),
        in_(panel.in.as<const T>()),
        order_(bits_order<Ranked>(largest, largest)),
        storage_(k),
        list_(storage_.list()) {}

  void run() {
    const PanelShape& shape = panel_.shape;
    if (shape.length <= most_compared) return run_comparing();
    if (!Rankable<T> || in_.steps.axis != 1) return run_staged();
    for_each_lane(shape, [&](index_t /*lane*/, index_t block, index_t column) {
      add_candidates_(order_, list_, reinterpret_cast<const K*>(in_.at(block, 0, column)),
                      shape.length, 0);
      finish_lane(block, column);
    });
  }

 private:
  /// The longest lane for which comparing every pair is quicker than calling a kernel.
  static constexpr index_t most_compared = 6;

  NDVIEW_NOINLINE void run_comparing() {
    const index_t length = panel_.shape.length;
    for_each_lane(panel_.shape, [&](index_t /*lane*/, index_t block, index_t column) {
      K keys[most_compared];
      for (index_t i = 0; i < length; ++i) {
        T element;
        copy_element(&element, in_.at(block, i, column));
        keys[i] = order_.key(bit_cast<K>(convert<Ranked>(element)));
      }
      index_t best[most_compared];
      for (index_t i = 0; i < length; ++i) {
        index_t place = 0;
        for (index_t before = 0; before < i; ++before) place += keys[before] >= keys[i];
        for (index_t after = i + 1; after < length; ++after) place += keys[after] > keys[i];
        best[place] = i;
      }
      write_lane(block, column, best);
    });
  }

  /// Neighbouring lanes are gathered together, since they share cache lines.
  NDVIEW_NOINLINE void run_staged() {
    constexpr index_t capacity = tile_size<Ranked> / (sizeof(K) == 8 ? 2 : 1);
    const PanelShape& shape = panel_.shape;
    const PanelShape tile{1, smaller(shape.length, capacity), larger(1, capacity / shape.length)};
    Ranked staged[capacity];
    for_each_part(shape, tile, [&](index_t block, index_t column, const PanelShape& part) {
      for (index_t row = 0; row < shape.length; row += tile.length) {
        const index_t length = smaller(tile.length, shape.length - row);
        stage<Ranked, T>(staged, {part.width, length, 1},
                         {in_.at(block, row, column), {in_.steps.lane, in_.steps.axis, 0}});
        for (index_t c = 0; c < part.width; ++c) {
          add_candidates_(order_, list_, reinterpret_cast<const K*>(staged + c * length), length,
                          row);
          if (row + length == shape.length) finish_lane(block, column + c);
        }
      }
    });
  }

  NDVIEW_NOINLINE void finish_lane(index_t block, index_t column) {
    write_lane(block, column, best_positions_(list_));
    list_.restart();
  }

  NDVIEW_INLINE void write_lane(index_t block, index_t column, const index_t* best) {
    const index_t k = list_.k;
    const Panel<const T> lane = in_.from(block, 0, column);
    const Panel<T> values = panel_.values.as<T>().from(block, 0, column);
    if (values.data == lane.data) {
      // In place, every value is read before any is written. The keys have served their purpose.
      T* const held = reinterpret_cast<T*>(list_.keys);
      for (index_t i = 0; i < k; ++i) copy_element(held + i, lane.at(0, best[i]));
      for (index_t i = 0; i < k; ++i) copy_element(values.at(0, i), held + i);
    } else {
      for (index_t i = 0; i < k; ++i) copy_element(values.at(0, i), lane.at(0, best[i]));
    }
    store_lane_of_positions(panel_.indices.from(block, 0, column), k, best);
  }

  const AxisPanel& panel_;
  Panel<const T> in_;
  Order order_;
  CandidateStorage<K> storage_;
  Candidates<K> list_;
  void (*add_candidates_)(const Order&, Candidates<K>&, const K*, index_t,
                          index_t) = NDVIEW_DISPATCH(add_candidates<Order>);
  const index_t* (*best_positions_)(Candidates<K>&) = NDVIEW_DISPATCH(best_positions<K>);
};

template <class T>
NDVIEW_NOINLINE void topk_of_each_lane(const AxisPanel& panel, index_t k, bool largest) {
  TopkEngine<T>(panel, k, largest).run();
}

template <class T>
void run_topk(const AxisCall& call, index_t k, bool largest) {
  // The best one is argmax. The smallest is not argmin, where NaN wins; in top-k it comes last.
  if (k == 1 && largest && call.in.layout->extent(call.axis) > 8)
    return run_argmax<T, true>(call, false);
  for_each_panel(call, [&](const AxisPanel& panel) {
    const FloatMode mode(Subnormals::exact);
    if (!prefers_columns(panel.shape, panel.in.steps, k))
      return topk_of_each_lane<T>(panel, k, largest);
    const auto search = [&](index_t block, index_t column, const PanelShape& shape) {
      const AxisPanel part{shape, panel.in.from(block, 0, column),
                           panel.values.from(block, 0, column),
                           panel.indices.from(block, 0, column)};
      if (!ColumnTopk<T>::run(part, k, largest)) topk_of_each_lane<T>(part, k, largest);
    };
    for_each_part(panel.shape, ColumnTopk<T>::part_shape(panel, k), search);
  });
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
