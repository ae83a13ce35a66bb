// .npy files. What loads must be what a second, trusting reader finds, and must survive being saved
// and loaded again. The first byte is the dtype that the caller names.
#include "ndview/io/npy.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "file_model.hpp"
#include "io/npy_files.hpp"

namespace ndv::fuzz {
namespace {

struct Contents {
  std::string_view descr;
  bool is_fortran = false;
  Shape shape;
  std::string_view data;
};

/// Reads a file that is known to be well formed, from the strings, numbers and words of its dict.
Contents read_trusting(std::string_view file) {
  const std::size_t start = file.at(6) == 1 ? 10 : 12;
  const auto length = static_cast<std::size_t>(little_endian(file.substr(8, start - 8)));
  const std::string_view dict = file.substr(start, length);
  Contents contents;
  contents.data = file.substr(start + length);
  bool is_descr_next = false;
  for (std::size_t at = 0; at < dict.size(); ++at) {
    const char c = dict[at];
    if (c == '#') at = std::min(dict.find('\n', at), dict.size());
    if (c == 'T' || c == 'F') contents.is_fortran = c == 'T';
    if (c == '(') contents.shape = {};
    if (c >= '0' && c <= '9') {
      const std::size_t end = dict.find_first_not_of("0123456789", at);
      contents.shape.push_back(std::stoll(std::string(dict.substr(at, end - at))));
      at = end - 1;
    }
    if (c == '\'' || c == '"') {
      const std::string_view text = dict.substr(at + 1, dict.find(c, at + 1) - at - 1);
      if (is_descr_next) contents.descr = text;
      is_descr_next = !is_descr_next && text == "descr";
      at += text.size() + 1;
    }
  }
  return contents;
}

/// The first `count` words of `width` bytes each, little-endian.
std::string words(const Contents& contents, index_t count, index_t width) {
  REQUIRE(count * width <= std::ssize(contents.data));
  std::string bytes(contents.data.substr(0, static_cast<std::size_t>(count * width)));
  for (auto word = bytes.begin(); word != bytes.end() && contents.descr[0] == '>'; word += width) {
    std::reverse(word, word + width);
  }
  return bytes;
}

/// The letter and number of a descr such as '<f4', or 0 and 0 for one such as 'float32'.
std::pair<char, index_t> kind_and_count(std::string_view descr) {
  descr.remove_prefix(descr.find_first_not_of("<>=|"));
  if (descr.size() < 2 || std::isdigit(descr[1]) == 0) return {};
  return {descr[0], std::stoll(std::string(descr.substr(1)))};
}

void check_strings(const AnyView& x, const Contents& contents) {
  const auto [kind, length] = kind_and_count(contents.descr);
  const index_t unit = kind == 'U' ? 4 : 1;
  const std::string bytes = words(contents, x.size() * length, unit);
  std::string_view rest = bytes;
  for (const std::string& text : x.as<const std::string>().flat()) {
    std::string stored;
    for (const char c : text) {
      // Each byte of 'S' is a unit. In UTF-8, one that starts 10 adds six bits to the last.
      std::uint64_t code = static_cast<unsigned char>(c);
      if (kind == 'U' && code >> 6 == 2) {
        code = little_endian(stored.substr(stored.size() - 4)) << 6 | (code & 0x3F);
        stored.resize(stored.size() - 4);
      } else if (kind == 'U') {
        code &= 0xFFU >> std::countl_one(static_cast<unsigned char>(c));
      }
      for (index_t i = 0; i < unit; ++i) stored += static_cast<char>(code >> 8 * i);
    }
    REQUIRE(!text.ends_with('\0') && std::ssize(stored) <= length * unit);
    stored.resize(static_cast<std::size_t>(length * unit));
    REQUIRE(rest.starts_with(stored));
    rest.remove_prefix(stored.size());
  }
}

void check_long_doubles(const AnyView& x, const Contents& contents) {
  const std::string bytes = words(contents, x.size_bytes() / 8, sizeof(long double));
  for (std::size_t i = 0; i < bytes.size() / sizeof(long double); ++i) {
    long double wide = 0;
    std::memcpy(&wide, &bytes[i * sizeof wide], sizeof wide);
    const double loaded = static_cast<const double*>(x.data())[i];
    REQUIRE(std::isnan(loaded) ? std::isnan(static_cast<double>(wide))
                               : loaded == static_cast<double>(wide));
  }
}

/// `x` is in the order of the file.
void check_elements(const AnyView& x, const Contents& contents, DType named) {
  REQUIRE(x.is_contiguous() && (named == DType::undefined || x.dtype() == named));
  if (x.dtype() == DType::string) return check_strings(x, contents);
  const auto [kind, stated_bytes] = kind_and_count(contents.descr);
  const index_t bits = dtype_bits(x.dtype());
  if (kind != 0 && kind != 'V') REQUIRE(std::string_view(dtype_name(x.dtype()))[0] == kind);
  if (bits >= 64 && stated_bytes > bits / 8) return check_long_doubles(x, contents);
  REQUIRE(kind == 0 || stated_bytes == (bits + 7) / 8);
  if (bits >= 8) {
    const index_t parts = x.dtype() == DType::complex64 || x.dtype() == DType::complex128 ? 2 : 1;
    return require_bytes(x, words(contents, x.size() * parts, bits / 8 / parts));
  }
  std::string packed;
  index_t at = 0;
  for (const char code : words(contents, x.size(), 1)) {
    if (at % 8 == 0) packed += '\0';
    packed.back() = static_cast<char>(packed.back() | (code & ((1 << bits) - 1)) << at % 8);
    at += bits;
  }
  require_bytes(x, packed);
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> inputs;
  for (const AnyTensor& x : sample_tensors()) {
    inputs.push_back(static_cast<char>(x.dtype()) + test::to_text(save_npy(x)));
  }
  const std::string data(64, '\0');
  for (const char* descr : {">i2", ">c8", ">U1", "|S3", "=half", "<f16"}) {
    const auto named = static_cast<char>(descr[0] == '<' ? DType::float64 : DType::undefined);
    inputs.push_back(named + test::npy_file(test::npy_dict(descr, "(2L, 2)", "True"), data, 2));
  }
  return inputs;
}

void check(std::string_view input) {
  Choices choices(input);
  const int number = choices.below(64);
  const NpyOptions options{.dtype = static_cast<DType>(number < 28 ? number : 0)};
  const std::vector<std::byte> file = test::to_bytes(choices.rest());
  const auto x = unless_refused([&] { return load_npy(file, options); });
  if (!x) return;
  require_identical(load_npy(std::vector(file), options), *x);

  const Contents contents = read_trusting(choices.rest());
  REQUIRE(x->shape() == contents.shape);
  check_elements(contents.is_fortran ? x->transpose() : *x, contents, options.dtype);

  // 'S' strings need not be UTF-8, and only those that are can be saved.
  const auto saved = unless_refused([&] { return save_npy(*x); });
  REQUIRE(saved || kind_and_count(contents.descr).first == 'S');
  if (saved) require_identical(load_npy(*saved, {.dtype = x->dtype()}), *x);
}

}  // namespace ndv::fuzz
