// What a load allocates, and how much of that its result keeps.
#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#if defined(__linux__)
#include "io/descriptors.hpp"
#endif
#include "io/heap.hpp"
#include "io/onnx_messages.hpp"
#include "io/samples.hpp"
#include "io/scratch_folder.hpp"
#include "ndview/io/npy.hpp"
#include "ndview/io/onnx.hpp"

namespace ndv::test {
namespace {

class FileMemory : public InScratchFolder {
 protected:
  static constexpr std::int64_t tensor_bytes = 30'000;
  /// Enough for an owner, a name, and the 4 KiB that docs/files.md allows.
  static constexpr std::int64_t overhead = 5000;

  /// What `load` allocates, while its result is still alive.
  template <class Load>
  static HeapUse use_of(const Load& load) {
    const HeapUse before = heap_use();
    [[maybe_unused]] const auto result = load();
    return {heap_use().live - before.live, heap_use().total - before.total};
  }

  template <class Load>
  void expect_holds_only_itself(const Load& load) const {
    const std::int64_t held = use_of(load).live;
    EXPECT_GE(held, tensor_bytes);
    EXPECT_LE(held, tensor_bytes + overhead);
    EXPECT_TRUE(element_codes(load())[0] == values);
  }

  /// A model of `count` initializers named by their numbers, whose messages `make` gives.
  template <class Make>
  void write_model(int count, const Make& make, unsigned kind = 5) const {
    std::string graph;
    for (int i = 0; i < count; ++i) graph += field(kind, make(std::to_string(i), i));
    write(model, field(7, graph));
  }

  void expect_each_loader_keeps_one_tensor(const OnnxOptions& options) const {
    expect_holds_only_itself([&] { return load_initializer(model, "3", options); });
    expect_holds_only_itself([&] { return load_initializers(model, options).at("3"); });
    expect_holds_only_itself([&] { return InitializerReader(model, options).load("3"); });
  }

  const std::string values = std::string(tensor_bytes, 'v');
  const std::filesystem::path model = path("m.onnx");
  const OnnxOptions unmapped{.memory_map = false};
};

TEST_F(FileMemory, OfAnInitializerThatWasReadIsItsOwnBytes) {
  const auto inside = [&](const std::string& name, int) { return named_bytes(name, values); };
  write_model(10, inside);  // Too small to be mapped.
  expect_each_loader_keeps_one_tensor({});
  write_model(100, inside);
  expect_each_loader_keeps_one_tensor(unmapped);
  const auto borrowed = to_bytes(read(model));
  expect_holds_only_itself([&] { return InitializerReader(borrowed).load("3"); });
  // A mapping takes nothing from the heap.
  EXPECT_LE(use_of([&] { return load_initializer(model, "3"); }).live, overhead);
  EXPECT_LE(use_of([&] { return InitializerReader(model).load("3"); }).live, overhead);
}

TEST_F(FileMemory, OfExternalDataIsOnlyWhatWasAskedFor) {
  for (const int count : {10, 100}) {
    write("w.bin", std::string(static_cast<std::size_t>(count * tensor_bytes), 'v'));
    write_model(10, [](const std::string& name, int i) {
      return external_bytes(name, "w.bin", i * tensor_bytes, tensor_bytes);
    });
    const OnnxOptions options{.memory_map = count == 10};
    expect_each_loader_keeps_one_tensor(options);
    EXPECT_LE(use_of([&] { return load_initializer(model, "3", options); }).total,
              2 * tensor_bytes);
  }
}

TEST_F(FileMemory, OfASparseInitializerIsItsOwnBytes) {
  Integers indices;
  for (std::int64_t i = 0; i < tensor_bytes; ++i) indices.push_back(i);
  const std::string rest =
      field(2, to_text(save_tensor_proto(TensorView(indices)))) + unpacked(3, {tensor_bytes});
  write_model(
      5, [&](const std::string& name, int) { return field(1, named_bytes(name, values)) + rest; },
      15);
  const auto load = [&] { return load_sparse_initializers(model, unmapped).at("3"); };
  expect_holds_only_itself([&] { return load().values; });
  EXPECT_LE(use_of([&] { return load().indices; }).live, 8 * tensor_bytes + overhead);
}

TEST_F(FileMemory, LeavesOutWhatFollowsATensor) {
  write("t.pb", named_bytes("t", values) + field(12, values));
  expect_holds_only_itself([&] { return load_tensor_proto(path("t.pb")).tensor; });
  const std::string npy = to_text(save_npy(AnyView(values.data(), DType::uint8, {tensor_bytes})));
  write("x.npy", npy + npy);
  expect_holds_only_itself([&] { return load_npy(path("x.npy")); });
#if defined(__linux__)
  expect_holds_only_itself([&] {
    int ends[2];
    EXPECT_EQ(pipe2(ends, O_NONBLOCK), 0);
    Opened(ends[1]).print(npy);
    return load_npy(Opened(ends[0]).path());
  });
#endif
}

TEST_F(FileMemory, OfAFileOfOneTensorIsAllocatedOnce) {
  save_npy(path("x.npy"), zeros<std::uint8_t>({tensor_bytes}));
  EXPECT_LE(use_of([&] { return load_npy(path("x.npy")); }).total, tensor_bytes + overhead);
  write("t.pb", named_bytes("t", values));
  EXPECT_LT(use_of([&] { return load_tensor_proto(path("t.pb")); }).total, 2 * tensor_bytes);
}

TEST_F(FileMemory, OfALoadByAReaderDoesNotGrowWithTheModel) {
  const auto use_of_last = [&](int count) {
    write_model(count, [&](const std::string& name, int i) {
      return named_byte(i + 1 < count ? name : "last", 1);
    });
    InitializerReader reader(model, unmapped);
    return use_of([&] { return reader.load("last"); }).total;
  };
  EXPECT_EQ(use_of_last(10'000), use_of_last(10));
}

}  // namespace
}  // namespace ndv::test
