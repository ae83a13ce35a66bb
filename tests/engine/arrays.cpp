#include "engine/arrays.hpp"

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <type_traits>

#include "engine/operations.hpp"

namespace ndv::test {
namespace {

using TestedTypes =
    detail::TypeList<float, double, float16, bfloat16, bool, std::int8_t, std::uint8_t,
                     std::int16_t, std::int32_t, std::int64_t, std::uint64_t>;

/// An array at one end of a stretch of guarded memory. Its gaps are all ones: NaN to a kernel that
/// reads them.
class InMemory {
 public:
  /// Mapping fresh pages for each call would take most of the time of a sweep.
  static constexpr std::size_t capacity = 256 << 20;

  InMemory(const GuardedBytes& memory, Array& array, Arrangement arrangement, Random& random)
      : array_(array),
        placement_(array.shape, arrangement, random),
        element_bytes_(dtype_bits(array.dtype) / 8),
        span_(static_cast<std::size_t>(placement_.span * element_bytes_)) {
    if (span_ > capacity) throw std::length_error("the array outgrows its memory");
    start_ = memory.data() + (between(random, 0, 3) == 0 ? 0 : capacity - span_);
    std::memset(start_, 0xFF, span_);
  }

  [[nodiscard]] AnyView view() const {
    if (array_.dtype == DType::undefined) return {};
    return {start_ + placement_.first * element_bytes_, array_.dtype, array_.shape,
            placement_.strides};
  }

  void write() const {
    for_each_element(
        [](std::byte* placed, std::byte* dense, auto bytes) { std::memcpy(placed, dense, bytes); });
  }

  /// Copies the elements back, and returns whether the gaps survived.
  [[nodiscard]] bool read() const {
    array_.bytes.resize(static_cast<std::size_t>(view().size_bytes()));
    for_each_element([](std::byte* placed, std::byte* dense, auto bytes) {
      std::memcpy(dense, placed, bytes);
      std::memset(placed, 0xFF, bytes);
    });
    return span_ == 0 ||
           (*start_ == std::byte{0xFF} && std::memcmp(start_, start_ + 1, span_ - 1) == 0);
  }

 private:
  template <class Visit>
  void for_each_element(const Visit& visit) const {
    index_t extents[] = {1, 1, 1};
    index_t strides[] = {0, 0, 0};
    for (int axis = 0, next = 2; axis < array_.shape.rank(); ++axis) {
      if (array_.shape[-1 - axis] == 1) continue;
      extents[next] = array_.shape[-1 - axis];
      strides[next--] = placement_.strides[-1 - axis] * element_bytes_;
    }
    with_width_of(array_.dtype, [&](auto word) {
      std::byte* dense = array_.bytes.data();
      for (index_t i = 0; i < extents[0]; ++i) {
        for (index_t j = 0; j < extents[1]; ++j) {
          std::byte* const row =
              start_ + placement_.first * element_bytes_ + i * strides[0] + j * strides[1];
          for (index_t k = 0, count = extents[2], step = strides[2]; k < count;
               ++k, dense += sizeof word) {
            visit(row + k * step, dense, std::integral_constant<std::size_t, sizeof word>());
          }
        }
      }
    });
  }

  Array& array_;
  Placement placement_;
  index_t element_bytes_;
  std::size_t span_;
  std::byte* start_;
};

}  // namespace

Array Array::of(DType dtype, const Shape& shape, const Lane& numbers) {
  Array array{dtype, shape};
  const auto convert = [&]<class T>(std::type_identity<T>) {
    array.bytes.resize(numbers.size() * sizeof(T));
    for (auto* next = reinterpret_cast<T*>(array.bytes.data()); const Exact number : numbers) {
      *next++ = static_cast<T>(static_cast<double>(number));
    }
  };
  detail::with_element_type("Array", dtype, convert, TestedTypes());
  return array;
}

std::vector<double> Array::numbers() const {
  const auto convert = [&]<class T>(std::type_identity<T>) {
    const auto* const first = reinterpret_cast<const T*>(bytes.data());
    std::vector<double> result(bytes.size() / sizeof(T));
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = static_cast<double>(first[i]);
    return result;
  };
  return detail::with_element_type("Array", dtype, convert, TestedTypes());
}

bool evaluate(std::string_view name, Call& call, Arrangement arrangement, Random& random) {
  constexpr std::size_t size = InMemory::capacity;
  static const GuardedBytes memory[] = {{size, true}, {size, true}, {size, true}, {size, true}};
  const InMemory x(memory[0], call.x, arrangement, random);
  const InMemory y(memory[1], call.y, arrangement, random);
  const InMemory values(memory[2], call.values, arrangement, random);
  const InMemory indices(memory[3], call.indices, arrangement, random);
  x.write();
  y.write();
  run(name, {x.view(), y.view(), values.view(), indices.view(), call.axis, call.scalar});
  return values.read() && indices.read();
}

double rounded_to(DType dtype, Exact value) {
  if (dtype == DType::float16) return float16(value);
  if (dtype == DType::bfloat16) return bfloat16(value);
  return dtype == DType::float32 ? static_cast<float>(value) : static_cast<double>(value);
}

}  // namespace ndv::test
