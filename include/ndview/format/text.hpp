// The text of each of ndview's types under a format specification, for any formatting library.
#pragma once

#include <complex>
#include <cstdint>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ndview/core/view/printer.hpp"
#include "ndview/sparse/formats/print.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

constexpr std::string_view name_of(DType dtype) { return dtype_name(dtype); }
constexpr std::string_view name_of(SparseFormat format) { return format_name(format); }

constexpr std::string_view name_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::shape:
      return "shape";
    case ErrorKind::axis:
      return "axis";
    case ErrorKind::index:
      return "index";
    case ErrorKind::dtype:
      return "dtype";
    case ErrorKind::layout:
      return "layout";
    case ErrorKind::read_only:
      return "read_only";
    case ErrorKind::argument:
      return "argument";
    case ErrorKind::overflow:
      return "overflow";
    case ErrorKind::io:
      return "io";
    case ErrorKind::format:
      return "format";
    case ErrorKind::unsupported:
      return "unsupported";
  }
  return "unknown";
}

/// The type as which a library is given an element, or each part of a complex one. No integer is a
/// character.
template <class T>
struct Formatted : std::type_identity<compute_t<T>> {};
template <Integer T>
struct Formatted<T> : std::conditional<std::is_signed_v<T>, std::int64_t, std::uint64_t> {};
template <class T>
struct Formatted<std::complex<T>> : std::type_identity<T> {};

/// Writes each element by `Library::text(field, value)`, where `field` is such as "{:.2f}".
template <class Library>
class FieldFormat final : public ElementFormat {
 public:
  explicit FieldFormat(std::string field) : field_(std::move(field)) {}

  [[nodiscard]] std::string text(const AnyPointer& at) const override {
    if (is_packed_integer(at.dtype)) return text_of(static_cast<int>(load_value(at)));
    if (!has_element_type(at.dtype)) return text_of(load_value(at));
    const auto typed = [&]<class T>(std::type_identity<T>) {
      return text_of(*reinterpret_cast<const T*>(at.byte));
    };
    return with_element_type("format", at.dtype, typed, ElementTypes());
  }

  std::ostream& print_alone(std::ostream& stream, const AnyPointer& at) const override {
    return stream << text(at);
  }

  template <Element T>
  [[nodiscard]] std::string text_of(const T& element) const {
    if constexpr (ComplexNumber<T>) {
      const auto imaginary = element.imag();
      const bool is_negative = has_sign_bit(imaginary);
      const std::string size = text_of(is_negative ? -imaginary : imaginary);
      const std::size_t start = size.find_first_not_of("+ ");
      return text_of(element.real()) + (is_negative ? '-' : '+') + size.substr(start) + 'j';
    } else {
      return Library::text(field_, static_cast<typename Formatted<T>::type>(element));
    }
  }

 private:
  std::string field_;
};

inline constexpr std::string_view plain_field = "{:}";

/// A plain field gives what `<<` does, except that one element is formatted as that element.
template <class Library>
std::string text_in(const std::string& field, const AnyView& view) {
  FieldFormat<Library> format(field);
  if (view.rank() == 0) return format.text(pointer_of(view));
  if (field != plain_field && !view.empty()) return Printer(view, format).text();
  std::ostringstream stream;
  stream << view;
  return stream.str();
}

template <class Library, std::same_as<Shape> S>
std::string text_in(const std::string& field, const S& shape) {
  std::string text;
  for (const index_t entry : shape)
    text.append(text.empty() ? "" : ", ").append(Library::text(field, entry));
  return '[' + text + ']';
}

template <class Library, Sparse S>
std::string text_in(const std::string& field, const S& s) {
  const FieldFormat<Library> format(field);
  if (s.rank() == 0) return format.text_of(s.at());
  return sparse_text<S::format()>(stored_of(s), [&](const AnyView& values) {
    if (field == plain_field) return element_texts(values);
    std::vector<std::string> texts;
    for (const AnyView& value : values) texts.push_back(format.text(pointer_of(value)));
    return texts;
  });
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
