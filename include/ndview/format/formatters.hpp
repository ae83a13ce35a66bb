// The formatters, written once for `std::format` and fmt. A `Library` provides:
//
//   Formatter<T>        its formatter of a built-in type
//   text(field, value)  `value` under a field that is known only at run time
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "ndview/format/text.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The text of an argument that gives a width or a precision. If it is not an integer, the text is
/// one that no specification takes.
std::string digits_of(const auto& argument) {
  const auto digits = []<class T>(const T& value) {
    std::string text = "?";
    if constexpr (Integer<T> && sizeof(T) > 1) text = std::to_string(convert<std::int64_t>(value));
    return text;
  };
  // The function is deprecated wherever the member exists.
  if constexpr (requires { argument.visit(digits); }) {
    return argument.visit(digits);
  } else {
    return visit_format_arg(digits, argument);
  }
}

/// Formats an `X` by applying the specification to each of its elements.
template <class Library, class X>
class ElementsFormatter {
 public:
  template <class Context>
  constexpr auto parse(Context& context) {
    auto at = context.begin();
    for (int depth = 0; at != context.end() && (*at != '}' || depth > 0); ++at) {
      if (*at == '}') --depth;
      if (*at != '{') continue;
      ++depth;
      if (nested_ < most_nested) arguments_[nested_++] = read_argument(at + 1, context);
    }
    specification_ = {context.begin(), at};
    if constexpr (requires { typename X::value_type; }) {
      // So that the library refuses a bad specification when compiling.
      typename Library::template Formatter<typename Formatted<typename X::value_type>::type>
          element;
      if (nested_ == 0) return element.parse(context);
    }
    return at;
  }

  template <class Context>
  auto format(const X& x, Context& context) const {
    std::string field = "{:" + std::string(specification_) + '}';
    for (std::size_t i = 0, open = 0; i < nested_; ++i) {
      open = field.find('{', open + 1);
      field.replace(open, field.find('}', open) + 1 - open, digits_of(context.arg(arguments_[i])));
    }
    const std::string text = text_in<Library>(field, x);
    return std::copy(text.begin(), text.end(), context.out());
  }

 private:
  /// A width and a precision.
  static constexpr std::size_t most_nested = 2;

  /// The number of the argument that a nested `{}` or `{2}` stands for.
  template <class Iterator, class Context>
  static constexpr std::uint16_t read_argument(Iterator at, Context& context) {
    constexpr int too_many = 1000;
    if (at == context.end() || *at == '}') return static_cast<std::uint16_t>(context.next_arg_id());
    int number = 0;
    for (; at != context.end() && *at != '}' && number < too_many; ++at) {
      number = *at >= '0' && *at <= '9' ? 10 * number + (*at - '0') : too_many;
    }
    context.check_arg_id(static_cast<std::uint16_t>(number));
    return static_cast<std::uint16_t>(number);
  }

  std::string_view specification_;
  /// Of a type that widens to what each library counts arguments in.
  std::uint16_t arguments_[most_nested] = {};
  std::size_t nested_ = 0;
};

/// Formats a narrow float as the `float` that it widens to.
template <class Library>
struct NarrowFormatter : Library::template Formatter<float> {
  template <class Context>
  auto format(float value, Context& context) const {
    return Library::template Formatter<float>::format(value, context);
  }
};

/// Formats an enumerator as its name.
template <class Library>
struct NameFormatter : Library::template Formatter<std::string_view> {
  template <class Enum, class Context>
  auto format(Enum value, Context& context) const {
    return Library::template Formatter<std::string_view>::format(name_of(value), context);
  }
};

}  // namespace ndv::detail::inline NDVIEW_BUILD

// The specialisations of one library's `formatter`.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define NDVIEW_DEFINE_FORMATTERS(formatter, Library)                                         \
  template <class T, int Rank>                                                               \
  struct formatter<ndv::TensorView<T, Rank>>                                                 \
      : ndv::detail::ElementsFormatter<Library, ndv::TensorView<T, Rank>> {};                \
  template <class T, int Rank>                                                               \
  struct formatter<ndv::Tensor<T, Rank>> : formatter<ndv::TensorView<T, Rank>> {};           \
  template <>                                                                                \
  struct formatter<ndv::AnyView> : ndv::detail::ElementsFormatter<Library, ndv::AnyView> {}; \
  template <>                                                                                \
  struct formatter<ndv::AnyTensor> : formatter<ndv::AnyView> {};                             \
  template <>                                                                                \
  struct formatter<ndv::Shape> : ndv::detail::ElementsFormatter<Library, ndv::Shape> {};     \
  template <ndv::detail::Sparse S>                                                           \
  struct formatter<S> : ndv::detail::ElementsFormatter<Library, S> {};                       \
  template <>                                                                                \
  struct formatter<ndv::DType> : ndv::detail::NameFormatter<Library> {};                     \
  template <>                                                                                \
  struct formatter<ndv::ErrorKind> : ndv::detail::NameFormatter<Library> {};                 \
  template <>                                                                                \
  struct formatter<ndv::SparseFormat> : ndv::detail::NameFormatter<Library> {};              \
  template <class Format>                                                                    \
  struct formatter<ndv::detail::adl_barrier::NarrowFloat<Format>>                            \
      : ndv::detail::NarrowFormatter<Library> {}
// NOLINTEND(bugprone-macro-parentheses)
