// Shape arithmetic: a view of any extents and strides, then a chain of views of it. Each step must
// be refused, or give its elements the right addresses, exactly as a model in wide integers says.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ndview/core/view/copy.hpp"
#include "view_model.hpp"

namespace ndv::fuzz {
namespace {

using Result = std::optional<AnyView>;

Wide element_bytes(DType dtype) { return (dtype_bits(dtype) + 7) / 8; }

bool is_valid(const List& shape, DType dtype) {
  return has_at_most(PTRDIFF_MAX / element_bytes(dtype), shape);
}

/// How far the elements of a valid, non-empty shape reach from the first, forwards or backwards.
Wide reach(const Shape& shape, const Shape& strides, int sign) {
  Wide distance = 0;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    distance += std::max<Wide>(Wide{sign} * strides[axis] * (shape[axis] - 1), 0);
  }
  return distance;
}

bool is_valid(const Shape& shape, const Shape& strides, DType dtype) {
  if (shape.rank() != strides.rank() || !is_valid(list_of(shape), dtype)) return false;
  if (product(list_of(shape)) == 0) return true;
  const Wide span = reach(shape, strides, 1) + reach(shape, strides, -1) + 1;
  return span <= PTRDIFF_MAX / element_bytes(dtype);
}

/// One of `count` places, counted from the end if negative.
std::optional<std::size_t> place(Wide index, Wide count) {
  if (index < -count || index >= count) return {};
  return static_cast<std::size_t>((index + count) % count);
}

/// Requires `x` to have this shape, and these strides from the address `first`.
void check_addresses(const AnyView& x, const Shape& shape, const Shape& strides, Wide first) {
  REQUIRE(x.shape() == shape);
  for (const List& index : probes(list_of(shape))) {
    Wide offset = 0;
    for (std::size_t axis = 0; axis < index.size(); ++axis) offset += index[axis] * strides[axis];
    REQUIRE(address_of(x, index) == first + offset * dtype_bits(x.dtype()));
  }
}

Result construct(Choices& choices) {
  constexpr DType dtypes[] = {DType::uint8,      DType::float32, DType::float16, DType::int64,
                              DType::complex128, DType::int4,    DType::uint2};
  const DType dtype = dtypes[choices.below(std::ssize(dtypes))];
  const Shape shape = choices.integers(choices.below(max_rank + 1));
  if (choices.flag()) {
    const Result x = unless_refused([&] { return AnyView(nowhere(), dtype, shape); });
    REQUIRE(x.has_value() == is_valid(list_of(shape), dtype));
    REQUIRE(!x || (x->shape() == shape && x->is_contiguous()));
    return x;
  }
  const Shape strides = choices.integers(shape.rank());
  const Result x = unless_refused([&] { return AnyView(nowhere(), dtype, shape, strides); });
  REQUIRE(x.has_value() == is_valid(shape, strides, dtype));
  if (x) check_addresses(*x, shape, strides, first_address(AnyView(nowhere(), dtype, {})));
  return x;
}

/// The steps of a chain. Each draws its arguments, and checks and returns what the library gives.
class Step {
 public:
  Step(const AnyView& x, Choices& choices) : x_(x), shape_(list_of(x.shape())), choices_(choices) {}

  Result take() {
    constexpr Result (Step::* steps[])() = {&Step::select,   &Step::narrow,     &Step::slice,
                                            &Step::flip,     &Step::unsqueeze,  &Step::squeeze,
                                            &Step::permute,  &Step::reshape,    &Step::broadcast_to,
                                            &Step::diagonal, &Step::as_strided, &Step::reinterpret};
    return (this->*steps[choices_.below(std::ssize(steps))])();
  }

 private:
  template <class Call, class Model>
  Result compared(const Call& call, const Model& model) {
    const Result result = unless_refused(call);
    compare(x_, result, model());
    return result;
  }

  /// The same, for a step along one axis, which the model is given only if it exists.
  template <class Call, class Model>
  Result along_axis(const Call& call, const Model& model, int added_axes = 0) {
    const index_t axis = choices_.integer();
    const std::optional<std::size_t> at = place(axis, x_.rank() + added_axes);
    return compared([&] { return call(axis); }, [&] { return at ? model(*at) : Expected(); });
  }

  [[nodiscard]] Expected part_of(std::size_t at, const Run& run) const {
    if (!run.length) {
      return Derived{without(shape_, at),
                     [=](const List& i) { return inserted(i, at, run.start); }};
    }
    return Derived{with(shape_, at, *run.length),
                   [=](const List& i) { return with(i, at, run.start + i[at] * run.step); }};
  }

  Result select() {
    const index_t index = choices_.integer();
    return along_axis([&](index_t axis) { return x_.select(axis, index); },
                      [&](std::size_t at) {
                        const auto position = place(index, shape_[at]);
                        return position ? part_of(at, {*position, 0, {}}) : Expected();
                      });
  }

  Result narrow() {
    const index_t start = choices_.integer();
    const index_t length = choices_.integer();
    return along_axis([&](index_t axis) { return x_.narrow(axis, start, length); },
                      [&](std::size_t at) {
                        const Wide first = start + (start < 0 ? shape_[at] : 0);
                        const bool fits = first >= 0 && length >= 0 && first + length <= shape_[at];
                        return fits ? part_of(at, {first, 1, length}) : Expected();
                      });
  }

  Result slice() {
    const Shape n = choices_.integers(3);
    return along_axis([&](index_t axis) { return x_.slice_axis(axis, range(n[0], n[1], n[2])); },
                      [&](std::size_t at) {
                        const std::optional<Run> run = python_slice(n[0], n[1], n[2], shape_[at]);
                        return run ? part_of(at, *run) : Expected();
                      });
  }

  Result flip() {
    return along_axis(
        [&](index_t axis) { return x_.flip(axis); },
        [&](std::size_t at) { return part_of(at, {shape_[at] - 1, -1, shape_[at]}); });
  }

  Result squeeze() {
    return along_axis(
        [&](index_t axis) { return x_.squeeze(axis); },
        [&](std::size_t at) { return shape_[at] == 1 ? part_of(at, {}) : Expected(); });
  }

  Result unsqueeze() {
    const auto model = [&](std::size_t at) -> Expected {
      if (x_.rank() == max_rank) return {};
      return Derived{inserted(shape_, at, 1), [=](const List& i) { return without(i, at); }};
    };
    return along_axis([&](index_t axis) { return x_.unsqueeze(axis); }, model, 1);
  }

  Result permute() {
    const Shape axes = choices_.integers(choices_.flag() ? x_.rank() : choices_.below(max_rank));
    const auto model = [&]() -> Expected {
      std::vector<std::size_t> order;
      List shape;
      for (const index_t axis : axes) {
        const std::optional<std::size_t> at = place(axis, x_.rank());
        if (!at || std::count(order.begin(), order.end(), *at) > 0) return {};
        order.push_back(*at);
        shape.push_back(shape_[*at]);
      }
      if (shape.size() != shape_.size()) return {};
      return Derived{shape, [=](const List& i) {
                       List source = i;
                       for (std::size_t axis = 0; axis < i.size(); ++axis) {
                         source[order[axis]] = i[axis];
                       }
                       return source;
                     }};
    };
    return compared([&] { return x_.permute(axes); }, model);
  }

  /// Whether each place where the old elements stop being evenly spaced ends an axis of `shape`.
  [[nodiscard]] bool needs_no_copy(const List& shape) const {
    std::set<Wide> ends;
    for (auto axis = shape.begin(); axis != shape.end(); ++axis) {
      ends.insert(product(List(axis, shape.end())));
    }
    Wide inner = 1;
    Wide even_stride = 0;
    for (int axis = x_.rank() - 1; axis >= 0; --axis) {
      if (x_.extent(axis) == 1) continue;
      if (inner > 1 && x_.stride(axis) != even_stride && !ends.contains(inner)) return false;
      inner *= x_.extent(axis);
      even_stride = Wide{x_.stride(axis)} * x_.extent(axis);
    }
    return true;
  }

  Result reshape() {
    const Shape asked = choices_.integers(choices_.below(max_rank + 1));
    const auto model = [&]() -> Expected {
      List shape = list_of(asked);
      if (const auto unknown = std::find(shape.begin(), shape.end(), -1); unknown != shape.end()) {
        *unknown = 1;
        if (!is_valid(shape, x_.dtype()) || product(shape) == 0) return {};
        *unknown = product(shape_) / product(shape);
      }
      if (!is_valid(shape, x_.dtype()) || product(shape) != product(shape_)) return {};
      if (!x_.empty() && !needs_no_copy(shape)) return {};
      return Derived{shape, [=, this](const List& i) { return unravel(ravel(i, shape), shape_); }};
    };
    return compared([&] { return x_.reshape(asked); }, model);
  }

  Result broadcast_to() {
    Shape asked = choices_.integers(choices_.below(max_rank + 1));
    for (int axis = -std::min(asked.rank(), x_.rank()); axis < 0; ++axis) {
      if (choices_.flag()) asked[axis] = x_.extent(axis);
    }
    const auto model = [&]() -> Expected {
      if (asked.rank() < x_.rank() || !is_valid(list_of(asked), x_.dtype())) return {};
      for (int axis = -x_.rank(); axis < 0; ++axis) {
        if (x_.extent(axis) != 1 && x_.extent(axis) != asked[axis]) return {};
      }
      return Derived{list_of(asked), [this](const List& i) {
                       List source(i.end() - x_.rank(), i.end());
                       for (std::size_t axis = 0; axis < source.size(); ++axis) {
                         source[axis] %= shape_[axis];
                       }
                       return source;
                     }};
    };
    return compared([&] { return x_.broadcast_to(asked); }, model);
  }

  Result diagonal() {
    const Shape n = choices_.integers(3);
    const auto model = [&]() -> Expected {
      const std::optional<std::size_t> rows = place(n[1], x_.rank());
      const std::optional<std::size_t> columns = place(n[2], x_.rank());
      if (!rows || !columns || rows == columns) return {};
      const Wide top = std::max<Wide>(-Wide{n[0]}, 0);
      const Wide left = std::max<Wide>(n[0], 0);
      const std::size_t low = std::min(*rows, *columns);
      const std::size_t high = std::max(*rows, *columns);
      List shape = without(without(shape_, high), low);
      shape.push_back(std::max<Wide>(std::min(shape_[*rows] - top, shape_[*columns] - left), 0));
      return Derived{shape, [=, a = *rows, b = *columns](const List& i) {
                       const List source =
                           inserted(inserted(without(i, i.size() - 1), low, 0), high, 0);
                       return with(with(source, a, top + i.back()), b, left + i.back());
                     }};
    };
    return compared([&] { return x_.diagonal(n[0], n[1], n[2]); }, model);
  }

  Result as_strided() {
    const Shape shape = choices_.integers(choices_.below(max_rank + 1));
    const Shape strides = choices_.integers(choices_.below(16) == 15 ? 1 : shape.rank());
    const index_t offset = choices_.integer();
    const auto stays_inside = [&](int sign) {
      return !x_.empty() && reach(shape, strides, sign) + Wide{sign} * offset <=
                                reach(x_.shape(), x_.strides(), sign);
    };
    const Result result = unless_refused([&] { return x_.as_strided(shape, strides, offset); });
    REQUIRE(result.has_value() ==
            (is_valid(shape, strides, x_.dtype()) &&
             (product(list_of(shape)) == 0 || (stays_inside(1) && stays_inside(-1)))));
    const Wide first = first_address(x_) + Wide{offset} * dtype_bits(x_.dtype());
    if (result) check_addresses(*result, shape, strides, first);
    return result;
  }

  Result reinterpret() {
    if (choices_.flag()) return reinterpret_as<std::uint8_t>();
    return choices_.flag() ? reinterpret_as<std::uint16_t>() : reinterpret_as<std::uint64_t>();
  }

  template <class U>
  Result reinterpret_as() {
    const Result result = unless_refused([&] { return AnyView(x_.reinterpret<const U>()); });
    const Wide old_bytes = element_bytes(x_.dtype());
    Shape shape = x_.shape();
    Shape strides = x_.strides();
    bool fits =
        dtype_bits(x_.dtype()) >= 8 && (x_.empty() || first_address(x_) / 8 % sizeof(U) == 0);
    const auto rescale = [&](index_t& count) {
      fits = fits && count * old_bytes % sizeof(U) == 0;
      count = static_cast<index_t>(count * old_bytes / sizeof(U));
    };
    if (old_bytes != sizeof(U)) {
      fits = fits && x_.rank() > 0 && (x_.empty() || shape[-1] == 1 || strides[-1] == 1);
      for (int axis = 0; axis < x_.rank(); ++axis) {
        if (axis == x_.rank() - 1) {
          rescale(shape[axis]);
          strides[axis] = 1;
        } else if (shape[axis] > 1) {
          rescale(strides[axis]);
        }
      }
    }
    REQUIRE(result.has_value() == (fits && is_valid(shape, strides, dtype_of<U>)));
    if (result) check_addresses(*result, shape, strides, first_address(x_));
    return result;
  }

  const AnyView& x_;
  List shape_;
  Choices& choices_;
};

/// What every view promises, however it came about.
void check_invariants(const AnyView& x) {
  const List shape = list_of(x.shape());
  REQUIRE(is_valid(x.shape(), x.strides(), x.dtype()));
  REQUIRE(x.size() == product(shape));
  REQUIRE(x.size_bytes() == (product(shape) * dtype_bits(x.dtype()) + 7) / 8);
  bool is_in_order = true;
  for (const List& index : probes(shape)) {
    const Wide distance = address_of(x, index) - first_address(x);
    is_in_order = is_in_order && distance == ravel(index, shape) * dtype_bits(x.dtype());
  }
  REQUIRE(x.is_contiguous() == is_in_order);
}

/// The addresses of all the elements of a small view, or of some of a large one.
std::vector<Wide> some_addresses(const AnyView& x) {
  const List shape = list_of(x.shape());
  std::vector<Wide> addresses;
  if (x.size() > 32) {
    for (const List& index : probes(shape)) addresses.push_back(address_of(x, index));
  } else {
    for (Wide i = 0; i < x.size(); ++i) addresses.push_back(address_of(x, unravel(i, shape)));
  }
  return addresses;
}

/// The test for overlap may err towards yes, and never towards no.
void check_overlap(const AnyView& a, const AnyView& b) {
  if (a.empty() || b.empty()) return;
  const detail::Footprint first = detail::footprint_of(a);
  const detail::Footprint second = detail::footprint_of(b);
  if (may_overlap(first, second) && may_overlap(second, first)) return;
  const std::vector<Wide> others = some_addresses(b);
  for (const Wide one : some_addresses(a)) {
    for (const Wide other : others) {
      REQUIRE(one + dtype_bits(a.dtype()) <= other || other + dtype_bits(b.dtype()) <= one);
    }
  }
}

}  // namespace

std::vector<std::string> seeds() { return random_choices(); }

void check(std::string_view input) {
  Choices choices(input);
  const Result first = construct(choices);
  if (!first) return;
  check_invariants(*first);
  std::vector<AnyView> views{*first};
  for (int turn = 0; turn < 8 && !choices.rest().empty(); ++turn) {
    const AnyView from = views[static_cast<std::size_t>(choices.below(std::ssize(views)))];
    const Result next = Step(from, choices).take();
    if (!next) continue;
    check_invariants(*next);
    check_overlap(*next, views.back());
    views.push_back(*next);
  }
}

}  // namespace ndv::fuzz
