// Sparse validation. Arrays of any format must be refused exactly when they break its rules, and
// whatever is accepted must give the answers of a plain map from places to values.
#include "ndview/ndview.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness.hpp"
#include "index_model.hpp"

namespace ndv::fuzz {
namespace {

/// No call is made whose result would have more elements. The inputs may be of any shape.
constexpr Wide largest_result = 256;

bool same(float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); }

struct Model {
  List shape;
  std::map<List, float> elements;
  /// The place of each entry or block, in storage order.
  std::vector<List> units;

  [[nodiscard]] float at(const List& index) const {
    const auto found = elements.find(index);
    return found == elements.end() ? 0 : found->second;
  }
};

template <class S>
void check_elements(const S& s, const Model& model) {
  REQUIRE(list_of(s.shape()) == model.shape);
  std::map<List, float> sums;
  for (const auto [index, value] : s.entries()) sums[list_of(index)] += value;
  for (const auto& [index, sum] : sums) REQUIRE(same(sum, model.at(index)));
  for (const auto& [index, value] : model.elements) REQUIRE(same(s.at(shape_of(index)), value));
  for (const List& index : probes(model.shape)) {
    REQUIRE(same(s.at(shape_of(index)), model.at(index)));
  }
}

struct Candidate {
  Wide position;
  float value;
};

using Lane = std::map<Wide, float>;

/// Largest first, with NaN above all and ties in order of position. Of the unstored zeros, only the
/// first `zeros` are listed.
std::vector<Candidate> ranked(Lane lane, Wide length, int zeros) {
  for (Wide position = 0; position < length && zeros > 0; ++position) {
    if (lane.try_emplace(position, 0).second) --zeros;
  }
  std::vector<Candidate> order;
  for (const auto& [position, value] : lane) order.push_back({position, value});
  std::sort(order.begin(), order.end(), [](const Candidate& a, const Candidate& b) {
    if (same(a.value, b.value)) return a.position < b.position;
    return a.value > b.value || std::isnan(a.value);
  });
  return order;
}

std::map<Wide, Lane> lanes_of(const Model& model, std::size_t axis) {
  std::map<Wide, Lane> lanes;
  for (const auto& [index, value] : model.elements) {
    lanes[ravel(without(index, axis), without(model.shape, axis))][index[axis]] = value;
  }
  return lanes;
}

template <class S>
void check_reductions(const S& s, const Model& model, std::size_t axis) {
  const Wide length = model.shape[axis];
  const List others = without(model.shape, axis);
  if (!has_at_most(largest_result, others)) return;
  const auto sums = unless_refused([&] { return sum(s, axis); });
  const auto stored = unless_refused([&] { return argmax_stored(s, axis); });
  const auto best = unless_refused([&] { return argmax(s, axis); });
  REQUIRE(sums && stored && best.has_value() == (length > 0));
  if (!sums || !stored || !best) return;
  const int k = length > 1 ? 2 : 1;
  const Tensor<index_t> top = clone(topk(s, k, axis).indices.unsqueeze(-1).swap_axes(axis, -1));
  std::map<Wide, Lane> lanes = lanes_of(model, axis);
  for (index_t i = 0; i < product(others); ++i) {
    const Lane& lane = lanes[i];
    const std::vector<Candidate> order = ranked(lane, length, k);
    REQUIRE(best->data()[i] == order[0].position);
    REQUIRE(top.data()[i * k] == order[0].position);
    REQUIRE(k == 1 || top.data()[i * k + 1] == order[1].position);
    REQUIRE(stored->data()[i] == (lane.empty() ? -1 : ranked(lane, length, 0)[0].position));
    float total = 0;
    for (const auto& [position, value] : lane) total += value;
    REQUIRE(same(sums->data()[i], total));
  }
}

template <class S>
void check_softmax_stored(const S& s, const Model& model, std::size_t axis) {
  const auto weights = softmax_stored(s, axis);
  REQUIRE(weights.nnz() == std::ssize(model.elements));
  for (const auto& [number, lane] : lanes_of(model, axis)) {
    const double most = ranked(lane, 0, 0)[0].value;
    double total = 0;
    for (const auto& [position, value] : lane) total += std::exp(value - most);
    const List others = unravel(number, without(model.shape, axis));
    for (const auto& [position, value] : lane) {
      const double expected = std::exp(value - most) / total;
      const double actual = weights.at(shape_of(inserted(others, axis, position)));
      REQUIRE(std::isnan(expected) ? std::isnan(actual) : std::abs(actual - expected) < 1e-6);
    }
  }
}

template <class S>
void check_whole(const S& s, const Model& model) {
  std::vector<List> units = model.units;
  REQUIRE(s.is_sorted() == std::is_sorted(units.begin(), units.end()));
  std::sort(units.begin(), units.end());
  REQUIRE(s.has_duplicates() == (std::adjacent_find(units.begin(), units.end()) != units.end()));
  check_elements(s, model);
  if (has_at_most(largest_result, model.shape)) {
    const Tensor<float> dense = to_dense(s);
    REQUIRE(dense.shape() == s.shape());
    for (index_t i = 0; i < dense.size(); ++i) {
      REQUIRE(same(dense.data()[i], model.at(unravel(i, model.shape))));
    }
  }
  Lane flat;
  for (const auto& [index, value] : model.elements) flat[ravel(index, model.shape)] = value;
  const std::vector<Candidate> order = ranked(flat, product(model.shape), 1);
  const std::optional<index_t> best = unless_refused([&] { return argmax(s); });
  REQUIRE(order.empty() ? !best : best == order[0].position);
}

template <class S>
void check_conversions(const S& s, const Model& model, Choices& choices) {
  const auto coo = to_coo<index_t>(s);
  REQUIRE(coo.is_coalesced() && coo.nnz() == std::ssize(model.elements));
  check_elements(coo, model);
  if (s.rank() != 2) return;
  const Shape block{1 + choices.below(3), 1 + choices.below(3)};
  const auto blocks = unless_refused([&] { return to_block<index_t>(s, block); });
  REQUIRE(blocks.has_value() == (s.extent(0) % block[0] == 0 && s.extent(1) % block[1] == 0));
  if (blocks) check_elements(*blocks, model);
  if (s.extent(0) <= largest_result) check_elements(to_csr<index_t>(s), model);
}

/// Draws the arrays of one tensor, and the model that they stand for if they are valid.
template <class I>
class Trial {
 public:
  Trial(Choices& choices, bool has_blocks) : choices_(choices), count_(choices.below(12)) {
    model_.shape = grid_ = list_of(choices.integers(choices.flag() ? 2 : choices.below(5)));
    is_valid_ = has_at_most(INT64_MAX, grid_);
    model_.units.resize(static_cast<std::size_t>(count_));
    List value_shape{count_};
    if (has_blocks) {
      block_ = {choices.below(4), choices.below(4)};
      value_shape = {count_, block_[0], block_[1]};
      is_valid_ = is_valid_ && grid_.size() == 2 && product(block_) > 0 &&
                  grid_[0] % block_[0] == 0 && grid_[1] % block_[1] == 0;
      if (is_valid_) grid_ = {grid_[0] / block_[0], grid_[1] / block_[1]};
    }
    std::vector<float> numbers(static_cast<std::size_t>(product(value_shape)));
    for (float& number : numbers) number = draw_value();
    values_ = laid_out(numbers, value_shape);
  }

  void run_linear() {
    std::vector<I> indices;
    for (List& unit : model_.units) {
      indices.push_back(draw_index(is_valid_ ? product(grid_) : 0));
      if (is_valid_) unit = unravel(indices.back(), grid_);
    }
    run<CooView<float, I>>(laid_out(indices, {count_}));
  }

  template <class View>
  void run_coordinates() {
    std::vector<I> indices;
    for (List& unit : model_.units) {
      for (const Wide extent : grid_) unit.push_back(indices.emplace_back(draw_index(extent)));
    }
    run<View>(laid_out(indices, {count_, std::ssize(grid_)}));
  }

  template <class View>
  void run_compressed() {
    const bool fits = is_valid_ && grid_.size() == 2 && grid_[0] <= 16;
    const Wide rows = fits && !is_rare() ? grid_[0] : choices_.below(8) - 1;
    std::vector<I> offsets;
    for (Wide row = 0, next = 0; row <= rows; ++row) {
      offsets.push_back(static_cast<I>(is_rare() ? choices_.integer() : next));
      next = row + 1 == rows ? count_ : std::min<Wide>(next + choices_.below(5), count_);
    }
    is_valid_ = fits && rows == grid_[0] && offsets.front() == 0 && offsets.back() == count_ &&
                std::is_sorted(offsets.begin(), offsets.end());
    std::vector<I> columns;
    for (List& unit : model_.units) {
      const auto is_begun = [&](I offset) { return offset <= std::ssize(columns); };
      const Wide row = std::count_if(offsets.begin(), offsets.end(), is_begun) - 1;
      unit = {row, columns.emplace_back(draw_index(is_valid_ ? grid_[1] : 0))};
    }
    const Tensor<I> offset_array = laid_out(offsets, {rows + 1});
    run<View>(offset_array, laid_out(columns, {count_}));
  }

 private:
  bool is_rare() { return choices_.below(64) == 63; }

  /// Small whole numbers, whose sums are exact in any order, or what is not finite.
  float draw_value() {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    constexpr float special[] = {-infinity, infinity, std::numeric_limits<float>::quiet_NaN()};
    return is_rare() ? special[choices_.below(3)] : static_cast<float>(choices_.below(7) - 3);
  }

  /// Most often one that is in range.
  I draw_index(Wide extent) {
    Wide drawn = choices_.integer();
    if (!is_rare() && extent > 0) drawn = (drawn % extent + extent) % extent;
    const auto index = static_cast<I>(drawn);
    is_valid_ = is_valid_ && index >= 0 && index < extent;
    return index;
  }

  /// The elements in a buffer with no slack, perhaps column-major or backwards, and now and then
  /// with one row too few or one axis too many.
  template <class T>
  Tensor<T> laid_out(const std::vector<T>& elements, const List& shape) {
    Tensor<T> array(std::vector<T>(elements), shape_of(shape));
    if (choices_.flag()) array = clone(array.transpose()).transpose();
    if (choices_.flag()) array = clone(array.flip(0)).flip(0);
    if (!is_rare()) return array;
    const bool was_spoilt = std::exchange(is_spoilt_, true);
    if (was_spoilt) return array;
    return array.extent(0) > 0 && choices_.flag() ? array.slice("1:") : array.slice("None, None");
  }

  template <class View, class... Indices>
  void run(const Indices&... indices) {
    const auto s =
        unless_refused([&] { return View(shape_of(model_.shape), indices..., values_); });
    REQUIRE(s.has_value() == (is_valid_ && !is_spoilt_));
    if (!s) return;
    auto value = values_.flat().begin();
    for (const List& unit : model_.units) {
      for (Wide i = 0; i < product(block_); ++i, ++value) {
        List index = unit;
        const List inner = unravel(i, block_);
        for (std::size_t axis = 0; axis < inner.size(); ++axis) {
          index[axis] = index[axis] * block_[axis] + inner[axis];
        }
        model_.elements[index] += *value;
      }
    }
    // One family of operations for each input, so that a run stays short.
    const int family = choices_.below(s->rank() > 0 ? 4 : 2);
    if (family == 0) return check_whole(*s, model_);
    if (family == 1) return check_conversions(*s, model_, choices_);
    const auto axis = static_cast<std::size_t>(choices_.below(s->rank()));
    if (family == 2) return check_reductions(*s, model_, axis);
    check_softmax_stored(*s, model_, axis);
  }

  Choices& choices_;
  index_t count_;
  Model model_;
  List grid_;
  /// Empty, for a format without blocks.
  List block_;
  Tensor<float> values_;
  bool is_valid_ = false;
  bool is_spoilt_ = false;
};

template <class I>
void run_trial(Choices& choices) {
  const int form = choices.below(5);
  Trial<I> trial(choices, form >= 3);
  if (form == 0) trial.run_linear();
  if (form == 1) trial.template run_coordinates<CooView<float, I>>();
  if (form == 2) trial.template run_compressed<CsrView<float, I>>();
  if (form == 3) trial.template run_coordinates<BlockView<float, I>>();
  if (form == 4) trial.template run_compressed<BsrView<float, I>>();
}

}  // namespace

std::vector<std::string> seeds() { return random_choices(); }

void check(std::string_view input) {
  Choices choices(input);
  if (choices.flag()) return run_trial<std::int32_t>(choices);
  run_trial<std::int64_t>(choices);
}

}  // namespace ndv::fuzz
