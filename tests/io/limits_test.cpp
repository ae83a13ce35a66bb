// The limits of docs/files.md, each at its edge and far past it, with 256 MB of address space.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <new>
#include <string>

#include "io/capped_memory.hpp"
#include "io/npy_files.hpp"
#include "io/onnx_messages.hpp"
#include "io/samples.hpp"
#include "ndview/io/npy.hpp"
#include "ndview/io/onnx.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

class Limits : public WithCappedMemory {
 protected:
  /// A model with `graph` as a subgraph, `depth` levels down.
  static auto nested(std::string graph, int depth, const std::string& attribute = "body") {
    for (int level = 0; level < depth; ++level) graph = node_with_subgraph(attribute, graph);
    return to_bytes(field(7, graph));
  }
};

TEST_F(Limits, OnRank) {
  const auto npy = [](std::size_t rank) {
    return load_npy(to_bytes(npy_file(npy_dict("|u1", "(" + repeated("1,", rank) + ")"), "x", 2)));
  };
  EXPECT_EQ(npy(12).rank(), 12);
  EXPECT_ERROR(npy(13), unsupported, "12 axes");
  EXPECT_ERROR(npy(400'000), unsupported, "12 axes");

  const auto message = [](std::size_t rank) {
    return to_bytes(field(1, std::string(rank, '\1')) + named_byte("w", 1));
  };
  EXPECT_EQ(load_tensor_proto(message(12)).tensor.rank(), 12);
  EXPECT_ERROR(load_tensor_proto(message(13)), unsupported, "13 axes");
  EXPECT_EQ(load_tensor_proto_info(message(256)).dims.size(), 256U);
  EXPECT_ERROR(load_tensor_proto_info(message(257)), overflow, "256 dims");
  EXPECT_ERROR(load_tensor_proto(message(20 * mebibyte)), overflow, "256 dims");
  EXPECT_ERROR(load_sparse_tensor_proto(to_bytes(field(3, std::string(20 * mebibyte, '\1')))),
               overflow, "256 dims");
}

TEST_F(Limits, OnTheNpyHeader) {
  const auto load = [](std::size_t length) {
    std::string dict = npy_dict("|u1", "()");
    dict.resize(length, ' ');
    return load_npy(to_bytes(npy_file(dict, "x", 2)));
  };
  EXPECT_EQ(load(mebibyte).size(), 1);
  EXPECT_ERROR(load(mebibyte + 1), overflow, "1048576 bytes of header");
  const std::string longest("\x93NUMPY\2\0\xFF\xFF\xFF\xFF{", 13);
  EXPECT_ERROR(load_npy(to_bytes(longest)), overflow, "header");
}

TEST_F(Limits, OnWhatASmallNpyFileClaims) {
  const auto load = [&](const char* descr, const char* shape, DType dtype = {}) {
    write("x.npy", npy_file(npy_dict(descr, shape, "True"), "0123456789abcdef"));
    return load_npy(path("x.npy"), {.dtype = dtype});
  };
  for (const char* descr : {"<f4", ">f4", "|b1", "|S1", "<U1"}) {
    EXPECT_ERROR(load(descr, "(20000, 20000)"), format, "truncated", "[20000, 20000]");
    EXPECT_ERROR(load(descr, "(4294967296, 0, 4294967296)"), overflow, "overflows");
  }
  EXPECT_ERROR(load("|V1", "(2000000000,)", DType::int4), format, "truncated");
  EXPECT_ERROR(load("|S999999999", "()"), format, "needs 999999999 bytes");
  EXPECT_TRUE(load("|S999999999", "(0,)").empty());
}

TEST_F(Limits, OnWhatASmallOnnxFileClaims) {
  write("w.bin", "abcd");
  const auto load = [&](const std::string& message) {
    return load_tensor_proto(to_bytes(message), {.external_data_folder = folder});
  };
  for (const std::string& data : {field(9, "abcd"), field(4, "abcd"), external("w.bin")}) {
    EXPECT_ERROR(load(head(DType::float32, {20'000, 20'000}) + data), format, "[20000, 20000]");
    EXPECT_ERROR(load(head(DType::float32, {1LL << 32, 1LL << 32}) + data), overflow, "overflows");
  }
  EXPECT_ERROR(load(head(DType::string, {50'000'000}) + field(6, "")), format, "needs 50000000");
  EXPECT_ERROR(load(head(DType::uint8, {1 << 30}) + "\x4A\x80\x80\x80\x80\4"), format, "truncated");
  const auto sparse = to_bytes(sparse_message(linear({1, 5}), {1LL << 31, 1LL << 31}));
  EXPECT_EQ(load_sparse_tensor_proto(sparse).as<std::int32_t>().at(0, 5), -8);
}

#if defined(NDVIEW_TEST_CAPS_MEMORY)
TEST_F(Limits, OfTheMachineAreReportedToo) {
  write("x.npy", "");
  std::filesystem::resize_file(path("x.npy"), 300 * mebibyte);
  EXPECT_ERROR(load_npy(path("x.npy")), io, "cannot map", "314572800 bytes");
  EXPECT_THROW(static_cast<void>(load_npy(path("x.npy"), {.memory_map = false})), std::bad_alloc);
}
#endif

TEST_F(Limits, OnNesting) {
  const std::string leaf = field(5, named_byte("w", 3));
  EXPECT_EQ(load_initializers(nested(leaf, 32), {.subgraphs = true}).size(), 1U);
  for (const int depth : {33, 5000}) {
    EXPECT_ERROR(load_initializers(nested(leaf, depth), {.subgraphs = true}), overflow,
                 "32 levels");
  }
}

TEST_F(Limits, OnInitializers) {
  const auto model = [](std::size_t count) { return nested(repeated(field(5, ""), count), 0); };
  EXPECT_EQ(load_initializers_info(model(500'000)).size(), 500'000U);
  EXPECT_TRUE(InitializerReader(model(500'000)).contains(""));
  EXPECT_ERROR(InitializerReader(model(500'001)), overflow, "500000 initializers");
  EXPECT_ERROR(load_initializers_info(model(500'001)), overflow, "500000 initializers");
  EXPECT_ERROR(load_initializers(model(5'000'000)), overflow, "500000 initializers");
}

TEST_F(Limits, OnTheNamesThatSubgraphsAdd) {
  // Each path is 32 times "0/aaa...a/", or 4096 bytes.
  const auto load = [](std::size_t count) {
    const auto model = nested(repeated(field(5, ""), count), 32, std::string(125, 'a'));
    return load_initializers_info(model, {.subgraphs = true});
  };
  EXPECT_EQ(load(4096).back().name.size(), 4096U);
  EXPECT_ERROR(load(4097), overflow, "subgraph paths");
  EXPECT_ERROR(load(100'000), overflow, "subgraph paths");
}

TEST_F(Limits, OnExternalDataEntries) {
  const auto info = [](std::size_t count) {
    return load_tensor_proto_info(to_bytes(repeated(field(13, ""), count)));
  };
  EXPECT_EQ(info(256).external_data.size(), 256U);
  EXPECT_ERROR(info(257), overflow, "256 external_data");
  EXPECT_ERROR(info(4'000'000), overflow, "256 external_data");

  write("ww", "a");
  const auto load = [&](const std::string& location) {
    const auto message = to_bytes(head(DType::uint8, {}) + external(location));
    return load_tensor_proto(message, {.external_data_folder = folder});
  };
  EXPECT_EQ(load(repeated("./", 2047) + "ww").tensor.size(), 1);
  EXPECT_ERROR(load(repeated("./", 2047) + "/ww"), overflow, "4096 bytes");
  EXPECT_ERROR(load(repeated("a/", 4'000'000)), overflow, "4096 bytes");
}

TEST_F(Limits, OnTensorsThatShareExternalBytes) {
  write("w.bin", std::string(mebibyte + 1, 'w'));
  // Each is misaligned, and so a copy.
  const auto load = [&](int count) {
    std::string graph;
    for (int i = 0; i < count; ++i) {
      graph += field(5, head(DType::int32, {mebibyte / 4}) + field(8, std::to_string(i)) +
                            external("w.bin") + entry("offset", "1"));
    }
    return load_initializers(nested(graph, 0), {.external_data_folder = folder});
  };
  EXPECT_EQ(load(32).size(), 32U);
  EXPECT_ERROR(load(33), overflow, "external files");
  EXPECT_ERROR(load(1000), overflow, "external files");
}

TEST_F(Limits, OnExternalBytesCountEachNameOfAReaderOnce) {
  write("w.bin", std::string(mebibyte, 'w'));
  std::string graph = field(5, head(DType::uint8, {1}) + field(8, "bad") + external("w.bin"));
  for (int i = 0; i < 33; ++i)
    graph += field(5, external_bytes(std::to_string(i), "w.bin", 0, mebibyte));
  for (const bool maps : {true, false}) {
    InitializerReader reader(nested(graph, 0),
                             {.external_data_folder = folder, .memory_map = maps});
    for (int i = 0; i < 32; ++i) {
      EXPECT_ERROR(reader.load("bad"), format, "needs 1");
      EXPECT_FALSE(reader.load(std::to_string(i)).empty());
      EXPECT_FALSE(reader.load("0").empty());
    }
    for (int turn = 0; turn < 2; ++turn)
      EXPECT_ERROR(reader.load("32"), overflow, "external files");
    EXPECT_FALSE(reader.load("31").empty());
  }
}

TEST_F(Limits, OnTheStringsOfAMessage) {
  const std::string text(mebibyte, 'x');
  const TensorView one(&text, {});
  EXPECT_ERROR(save_tensor_proto(one.broadcast_to({2048})), overflow, "2 GiB");
  EXPECT_ERROR(save_tensor_proto(one.broadcast_to({PTRDIFF_MAX / sizeof(std::string)})), overflow,
               "save_tensor_proto");
}

}  // namespace
}  // namespace ndv::test
