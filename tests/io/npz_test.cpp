// .npz files. archives_round_trip.py checks them against NumPy and SciPy.
#include "ndview/io/npz.hpp"

#include <gmock/gmock.h>

#include <cstdint>
#include <string>
#include <vector>

#include "io/capped_memory.hpp"
#include "io/npy_files.hpp"
#include "io/samples.hpp"
#include "ndview/ndview.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using testing::ElementsAre;
using testing::Key;

class Npz : public WithCappedMemory {
 protected:
  /// Where the first member's entry in the directory has its sizes, as stored and as inflated.
  static constexpr std::size_t stored_size = 20;
  static constexpr std::size_t inflated_size = 24;

  static auto with_field(const std::vector<std::byte>& archive, std::size_t field,
                         std::uint32_t value) {
    std::string bytes = to_text(archive);
    const std::size_t at = bytes.find("PK\1\2") + field;
    for (std::size_t i = 0; i < 4; ++i) bytes[at + i] = static_cast<char>(value >> 8 * i);
    return to_bytes(bytes);
  }

  static auto archive_of(const std::vector<std::pair<std::string, std::string>>& members) {
    detail::ZipWriter archive("archive_of");
    for (const auto& [name, contents] : members) archive.add(name, to_bytes(contents), true);
    return to_bytes(std::move(archive).finish());
  }

  static Tensor<index_t> list(std::vector<index_t> numbers) { return Tensor(std::move(numbers)); }
};

TEST_F(Npz, HoldsEveryDType) {
  bool compress = false;
  for_random_tensors([&](const AnyTensor& x) {
    compress = !compress;
    const auto file = save_npz({{"x", x}, {"y", zeros<float>({1})}}, {.compress = compress});
    expect_identical(load_npz(file, {.dtype = x.dtype()}).at("x"), x);
  });
  EXPECT_ERROR(load_npz(save_npz({{"x", zeros<bfloat16>({1})}})), dtype, "'x'", "DType::bfloat16");
}

TEST_F(Npz, KeepsNamesAsTheyAre) {
  const auto x = zeros<float>({2});
  save_npz(path("x"), {{"", x}, {"../\xC3\xA9", x}, {"a.npy", x}, {"b/", x}});
  EXPECT_THAT(load_npz(path("x")),
              ElementsAre(Key(""), Key("../\xC3\xA9"), Key("a.npy"), Key("b/")));
  EXPECT_THAT(listing(), ElementsAre("x"));
  EXPECT_TRUE(load_npz(save_npz({})).empty());
  EXPECT_THAT(load_npz(archive_of({{"a/", ""}, {"a/b", to_text(save_npy(x))}})),
              ElementsAre(Key("a/b")));

  const std::string earlier = read("x");
  EXPECT_ERROR(save_npz(path("x"), {{"a", x}, {"a", x}}), argument, "two tensors");
  EXPECT_ERROR(save_npz(path("x"), {{std::string(1, '\0'), x}}), argument, "NUL");
  EXPECT_ERROR(save_npz(path("x"), {{std::string(65'532, 'a'), x}}), overflow, "65531");
  EXPECT_EQ(read("x"), earlier);
  EXPECT_EQ(load_npz(save_npz({{std::string(65'531, 'a'), x}})).size(), 1);
}

TEST_F(Npz, SaysWhatIsWrongWithAFile) {
  const auto x = zeros<std::uint8_t>({1000});
  const auto stored = save_npz({{"a", x}, {"b", x}});
  const auto deflated = save_npz({{"a", x}}, {.compress = true});
  const std::string npy = to_text(save_npy(x));
  auto flipped = stored;
  flipped[500] = std::byte{1};
  std::string twice = to_text(stored);
  twice[twice.rfind("b.npy")] = 'a';
  EXPECT_ERROR(load_npz(flipped), format, "'a'", "CRC");
  EXPECT_ERROR(load_npz(std::span(stored).first(1500)), format, "truncated");
  EXPECT_ERROR(load_npz(with_field(stored, stored_size, 2000)), format, "overlap");
  EXPECT_ERROR(load_npz(with_field(deflated, inflated_size, 200)), format, "200 bytes");
  EXPECT_ERROR(load_npz(with_field(deflated, inflated_size, 2000)), format, "damaged");
  EXPECT_ERROR(load_npz(to_bytes(twice)), format, "two members");
  EXPECT_ERROR(load_npz(archive_of({{"a", npy}, {"a.npy", npy}})), format, "two members");
  EXPECT_ERROR(load_npz(archive_of({{"notes.txt", "text"}})), format, "'notes.txt'", "not a .npy");
  EXPECT_ERROR(load_npz(to_bytes(npy)), unsupported, "load_npy");
  EXPECT_ERROR(load_npy(stored), unsupported, "load_npz");
  expect_damage_is_handled(to_text(deflated), [](const auto& bytes) { return load_npz(bytes); });
}

TEST_F(Npz, InflatesOnlyUpToItsLimit) {
  const auto file = save_npz({{"a", zeros<std::uint8_t>({1000})}}, {.compress = true});
  EXPECT_EQ(load_npz(file, {.max_bytes = 1128}).size(), 1);
  EXPECT_ERROR(load_npz(file, {.max_bytes = 1127}), overflow, "'a'", "1128", ".max_bytes");
  EXPECT_ERROR(load_npz(with_field(file, inflated_size, 1'000'000'000)), overflow, "1000000000");
  // Each of these bytes would become a std::string.
  const auto strings = npy_file(npy_dict("|S1", "(20000000,)"), repeated("x", 20'000'000));
  EXPECT_ERROR(load_npz(archive_of({{"a.npy", strings}})), overflow, ".max_bytes");
}

TEST_F(Npz, HoldsEverySparseFormat) {
  const auto dense = zeros<float>({4, 6});
  dense(0, 5) = 1;
  dense(3, 1) = 2;
  const auto check = [](const auto& s) {
    expect_identical(to_dense(load_sparse_npz<float>(save_sparse_npz(s))), to_dense(s));
  };
  check(to_csr<std::int32_t>(dense));
  check(to_coo(dense));
  check(to_coo(dense.reshape({2, 2, 6})));
  check(to_coo(dense[0]));
  check(to_bsr(dense, {2, 3}));
  check(to_block(dense, {2, 3}));
  EXPECT_ERROR(load_sparse_npz<double>(save_sparse_npz(to_coo(dense))), dtype, "holds float32");
}

TEST_F(Npz, HoldsBlocksWhoseElementsLiePastTheirIndexType) {
  const auto place = list({0, 1'500'000'000});
  const Block<float, std::int32_t> s({2, index_t{1} << 32}, cast<std::int32_t>(place).unsqueeze(0),
                                     ones<float>({1, 2, 2}));
  EXPECT_EQ(load_sparse_npz<float>(save_sparse_npz(s)).at(1, 3'000'000'001), 1);
}

// To visit each row of this matrix would take hours.
TEST_F(Npz, PassesOverEmptyRowsOfTallBlocks) {
  constexpr index_t n = 300'000;
  const auto offsets = ones<std::int32_t>({n + 1});
  offsets(0) = 0;
  const Tensor<std::string> format(std::vector<std::string>{"bsr"}, {});
  const auto s = load_sparse_npz<float>(save_npz({{"format", format},
                                                  {"shape", list({n * n, 1})},
                                                  {"data", ones<float>({1, n, 1})},
                                                  {"indices", list({0})},
                                                  {"indptr", offsets}}));
  EXPECT_EQ(s.nnz(), n);
  EXPECT_EQ(s.at(n - 1, 0), 1);
}

TEST_F(Npz, RefusesSparseMembersThatDoNotFit) {
  const auto load_with = [](const std::string& name, const AnyTensor& member) {
    const auto dense = zeros<float>({2, 2});
    dense(1, 1) = 1;
    auto members = load_npz(save_sparse_npz(to_csr(dense)));
    members[name] = member;
    return load_sparse_npz<float>(save_npz(members));
  };
  EXPECT_ERROR(load_sparse_npz<float>(save_npz({})), format, "no member 'format'");
  EXPECT_ERROR(load_with("format", Tensor(std::vector<std::string>{"lil"}, {})), unsupported,
               "'lil'");
  EXPECT_ERROR(load_with("shape", list({2, 2, 2})), unsupported, "[2, 2, 2]");
  EXPECT_ERROR(load_with("indices", list({2})), index, "2");
  EXPECT_ERROR(load_with("indices", zeros<float>({1})), dtype, "'indices'");
  EXPECT_ERROR(load_with("data", zeros<float>({1, 1})), format, "'data'", "[1, 1]");
}

}  // namespace
}  // namespace ndv::test
