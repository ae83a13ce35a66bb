// The text of one element of a printed tensor. There is a format for each kind of element, so that
// a program compiles only those that it prints.
#pragma once

#include <complex>
#include <ostream>
#include <string>

#include "ndview/core/text/float_column.hpp"
#include "ndview/core/view/packed.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Writes the elements of one tensor to one width. Every element goes to `survey`, then every
/// element to `measure`, before any goes to `text`.
class ElementFormat {
 public:
  virtual void survey(const AnyPointer& /*at*/) {}
  virtual void measure(const AnyPointer& /*at*/) {}
  [[nodiscard]] virtual std::string text(const AnyPointer& at) const = 0;

  /// Prints the element of a rank-0 view, under the stream's own flags.
  virtual std::ostream& print_alone(std::ostream& stream, const AnyPointer& at) const = 0;

 protected:
  ~ElementFormat() = default;
};

/// The element at `at`, whose dtype is one of `candidates` or has no C++ type, as a `Wide`.
template <class Wide, class... Ts>
NDVIEW_COLD Wide load_as(const AnyPointer& at, TypeList<Ts...> candidates) {
  if (!has_element_type(at.dtype)) return convert<Wide>(load_value(at));
  const auto load = [&]<class T>(std::type_identity<T>) {
    return convert<Wide>(*reinterpret_cast<const T*>(at.byte));
  };
  return with_element_type("operator<<", at.dtype, load, candidates);
}

/// Integers and `bool`.
class IntegerFormat final : public ElementFormat {
 public:
  NDVIEW_COLD void measure(const AnyPointer& at) override { width_ = text(at).size(); }

  [[nodiscard]] NDVIEW_COLD std::string text(const AnyPointer& at) const override {
    const std::int64_t value = load(at);
    if (at.dtype == DType::boolean) return value != 0 ? " True" : "False";
    std::string digits;
    append_text(digits,
                at.dtype == DType::uint64 ? MessagePart(static_cast<std::uint64_t>(value)) : value);
    return padded_left(digits, width_);
  }

  NDVIEW_COLD std::ostream& print_alone(std::ostream& stream, const AnyPointer& at) const override {
    if (at.dtype == DType::boolean) return stream << (load(at) != 0);
    return at.dtype == DType::uint64 ? stream << static_cast<std::uint64_t>(load(at))
                                     : stream << load(at);
  }

 private:
  static std::int64_t load(const AnyPointer& at) {
    return load_as<std::int64_t>(
        at, TypeList<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
                     std::uint16_t, std::uint32_t, std::uint64_t>());
  }

  std::size_t width_ = 0;
};

/// Floats and complex numbers.
class InexactFormat final : public ElementFormat {
 public:
  explicit InexactFormat(DType dtype)
      : real_(precision_of(dtype), ""),
        imaginary_(precision_of(dtype), "+"),
        is_complex_(dtype == DType::complex64 || dtype == DType::complex128) {}

  NDVIEW_COLD void survey(const AnyPointer& at) override {
    real_.survey(load(at).real());
    imaginary_.survey(load(at).imag());
  }

  NDVIEW_COLD void measure(const AnyPointer& at) override {
    real_.measure(load(at).real());
    if (is_complex_) imaginary_.measure(load(at).imag());
  }

  [[nodiscard]] NDVIEW_COLD std::string text(const AnyPointer& at) const override {
    return real_.text(load(at).real(), "") +
           (is_complex_ ? imaginary_.text(load(at).imag(), "j") : "");
  }

  NDVIEW_COLD std::ostream& print_alone(std::ostream& stream, const AnyPointer& at) const override {
    return is_complex_ ? stream << load(at) : stream << load(at).real();
  }

 private:
  /// The floats that NumPy lacks print as the float32 they widen to.
  static DType precision_of(DType dtype) {
    if (dtype == DType::float64 || dtype == DType::complex128) return DType::float64;
    return dtype == DType::float16 ? dtype : DType::float32;
  }

  static std::complex<double> load(const AnyPointer& at) {
    return load_as<std::complex<double>>(
        at, TypeList<float, double, float16, bfloat16, float8_e4m3fn, float8_e4m3fnuz, float8_e5m2,
                     float8_e5m2fnuz, std::complex<float>, std::complex<double>>());
  }

  FloatColumn real_;
  FloatColumn imaginary_;
  bool is_complex_;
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

class StringFormat final : public ElementFormat {
 public:
  [[nodiscard]] std::string text(const AnyPointer& at) const override {
    return python_repr(*reinterpret_cast<const std::string*>(at.byte));
  }

  std::ostream& print_alone(std::ostream& stream, const AnyPointer& at) const override {
    return stream << *reinterpret_cast<const std::string*>(at.byte);
  }
};

/// Returns `use(format)`, with the format that suits `dtype`.
template <class Use>
decltype(auto) with_format_of(DType dtype, const Use& use) {
  if (dtype == DType::string) return use(StringFormat());
  const bool is_integer =
      dtype == DType::boolean || dtype_name(dtype).find("int") != std::string_view::npos;
  return is_integer ? use(IntegerFormat()) : use(InexactFormat(dtype));
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
