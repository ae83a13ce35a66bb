// .npz files. What loads must survive being saved and loaded again. A checksum would stop most
// changes to a member, so an input that is no archive gives the members of one of SciPy's.
#include "ndview/io/npz.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "file_model.hpp"

namespace ndv::fuzz {
namespace {

void check_archive(std::string_view input) {
  const NpzOptions options{.max_bytes = 1 << 20};
  const auto tensors = unless_refused([&] { return load_npz(test::to_bytes(input), options); });
  if (!tensors) return;
  const auto saved = unless_refused([&] { return save_npz(*tensors); });
  if (!saved) {
    // 'S' strings need not be UTF-8, and only those that are can be saved.
    REQUIRE(std::ranges::any_of(
        *tensors, [](const auto& member) { return member.second.dtype() == DType::string; }));
    return;
  }
  const auto again = load_npz(*saved);
  REQUIRE(again.size() == tensors->size());
  for (const auto& [name, x] : *tensors) require_identical(again.at(name), x);
}

void check_scipy_members(Choices choices) {
  const char* const formats[] = {"coo", "csr", "csc", "dia", "bsr"};
  const int format = choices.below(5);
  const auto list = [&](int count) {
    const Shape numbers = choices.integers(count);
    return Tensor(std::vector(numbers.begin(), numbers.end()));
  };
  Shape data_shape;
  for (int axis = 0; axis < (format < 3 ? 1 : format - 1); ++axis)
    data_shape.push_back(choices.below(4));
  const auto data = empty<float>(data_shape);
  fill(data, 1);
  std::map<std::string, AnyTensor> members{
      {"format", Tensor(std::vector<std::string>{formats[format]}, {})},
      {"shape", list(choices.below(8) == 0 ? 1 : 2)},
      {"data", data},
      {"indptr", list(choices.below(5))}};
  for (const char* name : {"indices", "row", "col", "offsets"})
    members[name] = list(static_cast<int>(data_shape[0]));

  const auto s = unless_refused([&] { return load_sparse_npz<float>(save_npz(members)); });
  if (!s) return;
  REQUIRE(s->is_coalesced() && s->nnz() <= data.size());
  const auto again = load_sparse_npz<float>(save_sparse_npz(*s));
  require_identical(again.indices(), s->indices());
  require_identical(again.values(), s->values());
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> inputs = random_choices();
  for (const AnyTensor& x : sample_tensors()) {
    inputs.push_back(test::to_text(
        save_npz({{"a", x}, {"b", zeros<bool>({3})}}, {.compress = inputs.size() % 2 == 0})));
  }
  return inputs;
}

void check(std::string_view input) {
  input.starts_with("PK") ? check_archive(input) : check_scipy_members(Choices(input));
}

}  // namespace ndv::fuzz
