// The text of one element of a printed tensor, by NumPy's default rules.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "ndview/core/dtype/convert.hpp"
#include "ndview/core/text/decimal.hpp"
#include "ndview/core/view/packed.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// An element of any dtype, in the widest type of its kind.
struct PrintedElement {
  enum class Kind { boolean, signed_integer, unsigned_integer, real, complex, string };

  NDVIEW_COLD explicit PrintedElement(const AnyPointer& at) {
    if (has_element_type(at.dtype)) {
      const auto load = [&]<class T>(std::type_identity<T>) {
        set(*reinterpret_cast<const T*>(at.byte));
      };
      with_element_type("operator<<", at.dtype, load, ElementTypes());
    } else if (is_packed_integer(at.dtype)) {
      set(static_cast<int>(load_value(at)));
    } else {
      set(load_value(at));
    }
  }

  Kind kind = Kind::real;
  std::int64_t integer = 0;
  double real = 0;
  double imaginary = 0;
  const std::string* string = nullptr;

 private:
  template <class T>
  void set(const T& value) {
    if constexpr (std::integral<T>) {
      kind = std::same_as<T, bool> ? Kind::boolean
             : std::is_signed_v<T> ? Kind::signed_integer
                                   : Kind::unsigned_integer;
      integer = convert<std::int64_t>(value);
    } else if constexpr (Floating<T>) {
      real = value;
    } else if constexpr (ComplexNumber<T>) {
      kind = Kind::complex;
      real = value.real();
      imaginary = value.imag();
    } else {
      kind = Kind::string;
      string = &value;
    }
  }
};

NDVIEW_COLD inline std::string padded_left(std::string text, std::size_t width) {
  if (text.size() < width) text.insert(0, width - text.size(), ' ');
  return text;
}

/// Writes floats in one notation with their points in line. Every number goes to `survey`, then
/// every number to `measure`, before any goes to `text`.
class FloatColumn {
 public:
  /// `plus` is what stands before a number that has no minus.
  FloatColumn(DType precision, const char* plus) : precision_(precision), plus_(plus) {}

  NDVIEW_COLD void survey(double value) {
    if (!is_finite(value) || value == 0) return;
    largest_ = std::fmax(largest_, std::fabs(value));
    smallest_ = std::fmin(smallest_, std::fabs(value));
  }

  NDVIEW_COLD void measure(double value) {
    if (!is_finite(value)) return keep_larger(non_finite_width_, non_finite(value).size());
    const Decimal decimal = digits_of(value);
    const std::string number = sign_of(value) + written(decimal);
    const std::size_t point = number.find('.');
    keep_larger(before_point_, point);
    if (is_scientific()) {
      keep_larger(digit_count_, decimal.digits.size());
      if (magnitude(decimal.exponent) >= 100) exponent_digits_ = 3;
      from_point_ = digit_count_ + 2 + exponent_digits_;
    } else {
      keep_larger(from_point_, number.size() - point);
    }
  }

  /// `suffix` follows the last digit.
  [[nodiscard]] NDVIEW_COLD std::string text(double value, const char* suffix) const {
    std::size_t width = before_point_ + from_point_;
    keep_larger(width, non_finite_width_);
    if (!is_finite(value)) return padded_left(non_finite(value), width) + suffix;
    Decimal decimal = digits_of(value);
    if (is_scientific() && decimal.digits.size() < digit_count_) {
      decimal = rounded_decimal(value, static_cast<index_t>(digit_count_));
    }
    const std::string number = sign_of(value) + written(decimal);
    const std::size_t missing = from_point_ - (number.size() - number.find('.'));
    return padded_left(number, width - missing) + suffix + std::string(missing, ' ');
  }

 private:
  static constexpr index_t most_decimals = 8;

  static void keep_larger(std::size_t& most, std::size_t value) {
    if (value > most) most = value;
  }

  [[nodiscard]] bool is_scientific() const {
    if (largest_ == 0) return false;
    const double too_large = precision_ == DType::float16   ? 1e3
                             : precision_ == DType::float32 ? 1e6
                                                            : 1e8;
    return largest_ >= too_large || smallest_ < rounded_to(precision_, 1e-4) ||
           rounded_to(precision_, largest_ / smallest_) > 1e3;
  }

  [[nodiscard]] NDVIEW_COLD Decimal digits_of(double value) const {
    Decimal decimal = shortest_decimal(value, precision_);
    const index_t most = most_decimals + 1 + (is_scientific() ? 0 : decimal.exponent);
    if (decimal.count() > most) decimal = rounded_decimal(value, most);
    decimal.drop_trailing_zeros();
    return decimal;
  }

  [[nodiscard]] NDVIEW_COLD std::string written(const Decimal& decimal) const {
    return is_scientific() ? decimal.scientific(exponent_digits_) : decimal.positional();
  }

  [[nodiscard]] const char* sign_of(double value) const {
    return has_sign_bit(value) && !is_nan(value) ? "-" : plus_;
  }

  [[nodiscard]] NDVIEW_COLD std::string non_finite(double value) const {
    return std::string(sign_of(value)) + (is_nan(value) ? "nan" : "inf");
  }

  DType precision_;
  const char* plus_;
  double largest_ = 0;
  double smallest_ = DBL_MAX;
  std::size_t before_point_ = 0;
  std::size_t from_point_ = 0;
  std::size_t digit_count_ = 0;
  std::size_t exponent_digits_ = 2;
  std::size_t non_finite_width_ = 0;
};

/// Python's `repr` of a string. Bytes beyond ASCII pass through.
NDVIEW_COLD inline std::string python_repr(const std::string& text) {
  const bool has_single = text.find('\'') != std::string::npos;
  const char quote = has_single && text.find('"') == std::string::npos ? '"' : '\'';
  std::string result(1, quote);
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == quote || c == '\\') {
      result += {'\\', c};
    } else if (c == '\n' || c == '\r' || c == '\t') {
      result += {'\\', c == '\n' ? 'n' : c == '\r' ? 'r' : 't'};
    } else if (byte < 0x20 || byte == 0x7F) {
      constexpr const char* hex = "0123456789abcdef";
      result += {'\\', 'x', hex[byte >> 4], hex[byte & 15]};
    } else {
      result += c;
    }
  }
  return result + quote;
}

/// Writes the elements of one tensor to one width, in the three passes of `FloatColumn`.
class ElementFormat {
 public:
  explicit ElementFormat(DType dtype)
      : real_(precision_of(dtype), ""), imaginary_(precision_of(dtype), "+") {}

  NDVIEW_COLD void survey(const PrintedElement& element) {
    real_.survey(element.real);
    imaginary_.survey(element.imaginary);
  }

  NDVIEW_COLD void measure(const PrintedElement& element) {
    if (element.kind == Kind::real || element.kind == Kind::complex) real_.measure(element.real);
    if (element.kind == Kind::complex) imaginary_.measure(element.imaginary);
    if (element.kind == Kind::signed_integer || element.kind == Kind::unsigned_integer) {
      integer_width_ = text(element).size();
    }
  }

  [[nodiscard]] NDVIEW_COLD std::string text(const PrintedElement& element) const {
    switch (element.kind) {
      case Kind::boolean:
        return element.integer != 0 ? " True" : "False";
      case Kind::signed_integer:
        return padded_left(std::to_string(element.integer), integer_width_);
      case Kind::unsigned_integer:
        return padded_left(std::to_string(static_cast<std::uint64_t>(element.integer)),
                           integer_width_);
      case Kind::real:
        return real_.text(element.real, "");
      case Kind::complex:
        return real_.text(element.real, "") + imaginary_.text(element.imaginary, "j");
      default:
        return python_repr(*element.string);
    }
  }

 private:
  using Kind = PrintedElement::Kind;

  /// The floats that NumPy lacks print as the float32 they widen to.
  static DType precision_of(DType dtype) {
    if (dtype == DType::float64 || dtype == DType::complex128) return DType::float64;
    return dtype == DType::float16 ? dtype : DType::float32;
  }

  FloatColumn real_;
  FloatColumn imaginary_;
  std::size_t integer_width_ = 0;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
