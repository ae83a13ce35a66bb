// The operands of an element-wise operation: arrays that broadcast, and scalars and braced lists
// that take their type.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>

#include "ndview/core/view/copy.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <class X>
concept Scalar = !Dense<X> && (Element<X> || std::convertible_to<const X&, const char*>);

class Number;

/// As the default of a template parameter, this lets the operand be a braced list: `{w, h, 0.5}`.
using List = std::initializer_list<Number>;

template <class X>
concept ArrayOrScalar = ArrayLike<X> || Scalar<X> || std::same_as<X, List>;

template <class... Xs>
struct FirstArray;
template <class X, class... Rest>
struct FirstArray<X, Rest...> : FirstArray<Rest...> {};
template <ArrayLike X, class... Rest>
struct FirstArray<X, Rest...> {
  using type = value_t<X>;
};

template <class X, class T>
concept ScalarOrArrayOf = !ArrayLike<X> || std::same_as<value_t<X>, T>;

template <class... Xs>
struct SharedElement {
  static_assert(!OneOf<List, Xs...>,
                "a braced list takes its type from an array: write tensor({...})");
  using type = std::common_type_t<Xs...>;
};
template <class... Xs>
  requires(ArrayLike<Xs> || ...)
struct SharedElement<Xs...> {
  using type = typename FirstArray<Xs...>::type;
  static_assert((ScalarOrArrayOf<Xs, type> && ...),
                "the arrays have different element types: convert one with cast<T>(x)");
};

/// The one element type of the arrays among `Xs`; with no array, the scalars' common type.
template <class... Xs>
using shared_t = typename SharedElement<Xs...>::type;

/// `value` as a `T`. Floats round; an integer type must hold it exactly, or `less(bytes, 300)` and
/// `greater(counts, 0.5)` would quietly answer another question.
template <Element T, Scalar S>
T scalar_as(const char* operation, const S& value) {
  if constexpr (std::integral<T> && Real<S>) {
    const T element = convert<T>(value);
    const auto exact = static_cast<compute_t<S>>(value);
    // The largest integer rounds to the float just past it, and that saturates back.
    const bool is_past =
        Floating<S> && convert<double>(exact) >= static_cast<double>(highest_value<T>) + 1;
    if (is_nan(exact) || is_past || convert<compute_t<S>>(element) != exact ||
        (convert<double>(element) < 0) != (convert<double>(exact) < 0)) {
      fail(ErrorKind::argument, operation,
           {"the scalar ", +exact, " is not a value of the array's type, ", dtype_name(dtype_of<T>),
            "; cast the array first"});
    }
    return element;
  } else if constexpr (Floating<S> && is_narrow_float<T>) {
    // A mask of -inf stays one.
    return is_finite(value) ? convert<T>(value) : round_result<T>(convert<float>(value));
  } else if constexpr (NumberConvertible<S, T>) {
    return convert<T>(value);
  } else {
    static_assert(std::convertible_to<const S&, T>,
                  "the scalar cannot take the array's element type: cast the array first");
    return value;
  }
}

/// An entry of a braced list: a real number of any type, held exactly.
class Number {
 public:
  template <Real S>
  Number(S value) {
    if constexpr (Floating<S>) {
      real_ = value;
    } else {
      kind_ = std::is_signed_v<S> ? DType::int64 : DType::uint64;
      bits_ = convert<std::uint64_t>(value);
    }
  }

  template <ElementView V>
  Number(const V& view) : Number(view.item()) {}

  template <Element T>
  [[nodiscard]] T as(const char* operation) const {
    if (kind_ == DType::float64) return scalar_as<T>(operation, real_);
    if (kind_ == DType::uint64) return scalar_as<T>(operation, bits_);
    return scalar_as<T>(operation, static_cast<std::int64_t>(bits_));
  }

 private:
  DType kind_ = DType::float64;
  double real_ = 0;
  std::uint64_t bits_ = 0;
};

/// A braced list as a view of `T`s, which it holds: in place, if there are few.
template <Element T>
class ListView : public TensorView<const T> {
 public:
  ListView(const char* operation, List list)
      : many_(list.size() > most_in_place ? allocate<T>(operation, {list.size()}) : Tensor<T>()) {
    if (list.size() == 0) {
      fail(ErrorKind::argument, operation,
           {"{} is neither an array nor \"none\": pass an empty tensor, or for a clip with one "
            "bound use minimum or maximum"});
    }
    T* const first = many_.empty() ? +few_ : many_.data();
    for (T* next = first; const Number& number : list) *next++ = number.as<T>(operation);
    static_cast<TensorView<const T>&>(*this) = {first, {list.size()}};
  }

  ListView(const ListView&) = delete;
  ListView& operator=(const ListView&) = delete;

 private:
  static constexpr std::size_t most_in_place = 16;

  T few_[most_in_place];
  Tensor<T> many_;
};

/// An operand beside arrays of `T`, as a view or a scalar.
template <class T, ArrayOrScalar X>
NDVIEW_INLINE decltype(auto) as_operand([[maybe_unused]] const char* operation, const X& x) {
  if constexpr (ArrayLike<X>) {
    return as_view(x);
  } else if constexpr (Scalar<X>) {
    return x;
  } else {
    return ListView<T>(operation, x);
  }
}

/// An array of `T`, or a scalar as an array of rank 0. It borrows the array.
template <Element T>
class Input {
 public:
  template <Dense X>
  Input(const char* /*operation*/, const X& x) : data_(x.data()), layout_(&layout_of(x)) {}

  template <Scalar S>
  Input(const char* operation, const S& value) : scalar_(scalar_as<T>(operation, value)) {}

  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] const Layout& layout() const { return *layout_; }
  [[nodiscard]] bool is_scalar() const { return layout_->rank() == 0; }
  [[nodiscard]] Footprint footprint() const { return {data_, *layout_, bytes_of<T>}; }
  [[nodiscard]] TensorView<const T> view() const {
    return Access::make<TensorView<const T>>(*layout_, data_);
  }

 private:
  static constexpr Layout no_axes{};

  T scalar_{};
  const T* data_ = &scalar_;
  const Layout* layout_ = &no_axes;
};

/// The shape that all of `shapes` broadcast to, by NumPy's rules.
NDVIEW_NOINLINE inline Shape common_shape(const char* operation,
                                          std::initializer_list<const Shape*> shapes) {
  Shape common = **shapes.begin();
  for (const Shape* const next : shapes) {
    if (next->rank() == 0 || *next == common) continue;
    const bool is_longer = next->rank() > common.rank();
    Shape wider = is_longer ? *next : common;
    const Shape& other = is_longer ? common : *next;
    index_t* extent = wider.end() - other.rank();
    for (const index_t wanted : other) {
      if (*extent == 1) *extent = wanted;
      if (*extent++ != wanted && wanted != 1) {
        fail(ErrorKind::shape, operation,
             {"shapes ", common, " and ", *next, " do not broadcast together"});
      }
    }
    common = wider;
  }
  return common;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
