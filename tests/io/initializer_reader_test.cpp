// InitializerReader: names, lifetimes, and loading a name twice.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "io/onnx_messages.hpp"
#include "io/samples.hpp"
#include "io/scratch_folder.hpp"
#include "ndview/io/onnx.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

class Reader : public InScratchFolder {
 protected:
  static std::string model_of(const std::string& initializer) {
    return field(7, field(5, initializer));
  }
  static std::string loaded(InitializerReader& reader, const std::string& name) {
    return element_codes(reader.load(name))[0];
  }

  const std::filesystem::path model = path("m.onnx");
};

static_assert(!std::is_copy_constructible_v<InitializerReader>);
static_assert(!std::is_reference_v<decltype(std::declval<InitializerReader>().info())>);

TEST_F(Reader, FindsNames) {
  const std::string graph = field(5, named_bytes("b", "first")) + field(5, named_bytes("a", "x")) +
                            field(5, named_bytes("b", "second")) +
                            field(15, sparse_message(linear({1, 5}))) +
                            node_with_subgraph("body", field(5, named_bytes("a", "inner")));
  write(model, field(7, graph));
  InitializerReader reader(model, {.subgraphs = true});
  std::string names;
  for (const TensorProtoInfo& info : reader.info()) names += info.name + ' ';
  EXPECT_EQ(names, "b a b 0/body/a ");
  EXPECT_EQ(reader.info()[2].dims, Integers{6});
  EXPECT_EQ(loaded(reader, "b"), "first");
  EXPECT_EQ(loaded(reader, "0/body/a"), "inner");
  EXPECT_TRUE(reader.contains("a"));
  EXPECT_FALSE(reader.contains("s"));
  EXPECT_FALSE(InitializerReader(model).contains("0/body/a"));
  EXPECT_ERROR(reader.load("c"), argument, "InitializerReader", "m.onnx", "'c'", "info()");
  EXPECT_ERROR(InitializerReader(to_bytes(named_byte("a", 1))), format, "no graph");
}

TEST_F(Reader, GivesBackEveryDTypeAndLayout) {
  std::vector<AnyTensor> tensors;
  std::string graph;
  for_random_tensors([&](const AnyTensor& x) {
    graph += field(5, to_text(save_tensor_proto(x, std::to_string(tensors.size()))));
    tensors.push_back(x);
  });
  write(model, field(7, graph) + field(6, std::string(1 << 20, ' ')));
  for (const bool maps : {true, false}) {
    InitializerReader reader(model, {.memory_map = maps});
    for (std::size_t turn = 2 * tensors.size(); turn-- > 0;) {
      const std::size_t i = turn % tensors.size();
      expect_identical(reader.load(std::to_string(i)), tensors[i]);
    }
  }
}

TEST_F(Reader, OutlivesBorrowedBytesAndCanBeMoved) {
  auto bytes = to_bytes(model_of(named_bytes("w", "abc")));
  InitializerReader first(bytes);
  std::ranges::fill(bytes, std::byte{0});
  InitializerReader second = std::move(first);
  first = InitializerReader(to_bytes(field(7, "")));
  EXPECT_EQ(loaded(second, "w"), "abc");
}

TEST_F(Reader, PointsIntoAMovedVector) {
  auto bytes = to_bytes(model_of(named_bytes("w", "abc")));
  const void* const last = &bytes[bytes.size() - 3];
  const AnyTensor w = InitializerReader(std::move(bytes)).load("w");
  EXPECT_EQ(w.data(), last);
  EXPECT_EQ(element_codes(w)[0], "abc");
}

TEST_F(Reader, DoesNotShowWritesToAnEarlierLoad) {
  for (const int size : {3, 1 << 20}) {
    const std::string values(static_cast<std::size_t>(size), 'v');
    write("w.bin", values);
    for (const auto& message : {named_bytes("w", values), external_bytes("w", "w.bin", 0, size)}) {
      write(model, model_of(message));
      for (const bool maps : {true, false}) {
        InitializerReader reader(model, {.memory_map = maps});
        for (int turn = 0; turn < 3; ++turn) {
          const auto w = reader.load("w").as<std::uint8_t>();
          EXPECT_EQ(std::exchange(w(2), std::uint8_t{0}), 'v');
        }
      }
    }
  }
}

TEST_F(Reader, KeepsToTheModelThatItOpened) {
  const std::string values(1 << 20, 'v');
  write(model, model_of(named_bytes("w", values)));
  InitializerReader reader(model);
  save_tensor_proto(model, zeros<float>({1}));
  for (int turn = 0; turn < 2; ++turn) EXPECT_TRUE(loaded(reader, "w") == values);
}

TEST_F(Reader, FindsExternalDataThatComesLaterFromAnyWorkingDirectory) {
  write(model, model_of(external_bytes("w", "w.bin", 1, 2)));
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder);
  InitializerReader reader("m.onnx");
  std::filesystem::current_path(before);
  EXPECT_ERROR(reader.load("w"), io, "'w.bin'");
  write("w.bin", "abc");
  EXPECT_EQ(loaded(reader, "w"), "bc");
}

}  // namespace
}  // namespace ndv::test
