// tensor: a new tensor from nested braced lists or containers.
#pragma once

#include <initializer_list>
#include <ranges>
#include <string>
#include <type_traits>

#include "ndview/ops/arrange/create.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class X>
concept Entry = Scalar<X> || ElementView<X>;

template <Element T, Entry X>
T entry_as(const X& entry) {
  if constexpr (ElementView<X>) {
    if (entry.rank() != 0)
      fail_not_element("tensor", entry.shape(), "copy one with clone, or several with stack");
  }
  return scalar_as<T>("tensor", unwrapped(entry));
}

/// An element of type `T`, or a braced list of these. It borrows the list.
template <Element T>
struct Nested {
  Nested(std::initializer_list<Nested> list) : items(list), is_list(true) {}

  template <Entry X>
  Nested(const X& entry) : element(entry_as<T>(entry)) {}

  std::initializer_list<Nested> items;
  bool is_list = false;
  T element = {};
};

/// The element type of an entry, or of the entries at the bottom of nested ranges.
template <class X>
struct EntryType {};
template <Entry X>
struct EntryType<X> {
  using Plain = std::remove_cvref_t<decltype(unwrapped(std::declval<X>()))>;
  using type = std::conditional_t<Element<Plain>, Plain, std::string>;
};
template <std::ranges::sized_range R>
  requires(!Entry<R> && !Dense<R>)
struct EntryType<R> : EntryType<std::ranges::range_value_t<R>> {};

template <class X>
concept Nesting = requires { typename EntryType<X>::type; };

/// Fills a tensor from nested lists. The first list at each depth gives that extent.
template <Element T>
class LiteralReader {
 public:
  template <class X>
  explicit LiteralReader(const X& x) {
    read(x, 0);
    if (next_ == nullptr) result = allocate<T>("tensor", shape_);
  }

  Tensor<T> result;

 private:
  void read(const Nested<T>& x, int depth) {
    x.is_list ? read_list(x.items, depth) : read_entry(x.element, depth);
  }

  template <class X>
  void read(const X& x, int depth) {
    if constexpr (Entry<X>) {
      read_entry(entry_as<T>(x), depth);
    } else {
      read_list(x, depth);
    }
  }

  template <class R>
  void read_list(const R& list, int depth) {
    const index_t length = std::ranges::ssize(list);
    if (!has_shape_) shape_.push_back(length);
    has_shape_ = has_shape_ || length == 0;
    if (depth >= shape_.rank() || shape_[depth] != length) refuse(depth);
    for (const std::ranges::range_value_t<R>& item : list) read(item, depth + 1);
  }

  void read_entry(const T& element, int depth) {
    if (depth != shape_.rank()) refuse(depth);
    has_shape_ = true;
    if (next_ == nullptr) {
      result = allocate<T>("tensor", shape_);
      next_ = result.data();
    }
    *next_++ = element;
  }

  [[noreturn]] void refuse(int depth) const {
    fail(ErrorKind::shape, "tensor",
         {"the first entries give shape ", shape_, ", but a later one differs along axis ", depth,
          "; for rows of different lengths, use pad_sequence"});
  }

  Shape shape_;
  bool has_shape_ = false;
  T* next_ = nullptr;
};

template <class T, Nesting X>
auto from_nesting(const X& x) {
  return LiteralReader<NamedOr<T, typename EntryType<X>::type>>(x).result;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A copy of a scalar, a container, or containers of containers, whose nesting gives the shape.
/// `tensor<T>` converts each entry to `T`; an integer type must hold it exactly. Rows of different
/// lengths are an error.
template <class T = void, detail::Nesting X>
[[nodiscard]] auto tensor(const X& x) {
  return detail::from_nesting<T>(x);
}

/// `tensor<float>({{1, 0}, {0, n}})`: braced lists of any depth, whose entries may differ in type.
template <class T = void>
[[nodiscard]] auto tensor(const detail::Nested<detail::NamedOr<T, double>>& lists) {
  static_assert(!std::is_void_v<T>,
                "the entries differ in type, or are over four lists deep: name the type, as in "
                "tensor<float>({...})");
  return detail::LiteralReader<detail::NamedOr<T, double>>(lists).result;
}

/// `tensor({.485F, .456F, .406F})`: a braced list, whose entries give the type.
template <std::same_as<void> T = void, detail::Nesting X>
[[nodiscard]] auto tensor(std::initializer_list<X> lists) {
  return detail::from_nesting<T>(lists);
}
/// The same, two lists deep.
template <std::same_as<void> T = void, detail::Nesting X>
[[nodiscard]] auto tensor(std::initializer_list<std::initializer_list<X>> lists) {
  return detail::from_nesting<T>(lists);
}
/// The same, three lists deep.
template <std::same_as<void> T = void, detail::Nesting X>
[[nodiscard]] auto tensor(
    std::initializer_list<std::initializer_list<std::initializer_list<X>>> lists) {
  return detail::from_nesting<T>(lists);
}
/// The same, four lists deep.
template <std::same_as<void> T = void, detail::Nesting X>
[[nodiscard]] auto tensor(
    std::initializer_list<std::initializer_list<std::initializer_list<std::initializer_list<X>>>>
        lists) {
  return detail::from_nesting<T>(lists);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
