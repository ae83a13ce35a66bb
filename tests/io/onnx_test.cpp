#include "ndview/io/onnx.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <complex>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#if defined(__linux__)
#include "io/descriptors.hpp"
#endif
#include "io/onnx_messages.hpp"
#include "io/samples.hpp"
#include "io/scratch_folder.hpp"
#include "ndview/ops/arrange/create.hpp"
#include "ndview/ops/arrange/literal.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using namespace std::string_literals;

AnyTensor load_message(const std::string& message) {
  return load_tensor_proto(to_bytes(message)).tensor;
}

TEST(TensorProto, WritesWhatOnnxWrites) {
  EXPECT_EQ(to_text(save_tensor_proto(zeros<std::uint8_t>({2, 1}))), "\10\2\10\1\20\2\x4A\2\0\0"s);
  // The unused half of the last byte is written as 0.
  const unsigned char nibbles[] = {0x2F, 0xA3};
  EXPECT_EQ(to_text(save_tensor_proto(AnyView(nibbles, DType::int4, {3}), "q")),
            "\10\3\20\26\x42\1q\x4A\2\x2F\3");
}

TEST(TensorProto, RoundTripsEveryDTypeAndLayout) {
  std::string name;
  for_random_tensors([&](const AnyTensor& x) {
    name.resize((name.size() + 1) % 9, 'n');  // Moves the elements to every alignment.
    const auto [loaded_name, loaded] = load_tensor_proto(save_tensor_proto(x, name));
    EXPECT_EQ(loaded_name, name);
    expect_identical(loaded, x);
  });
}

TEST(TensorProto, ReadsRawDataAtAnyAddressAndInPlaceWhereAligned) {
  int in_place = 0;
  for (std::size_t shift = 0; shift < alignof(std::int64_t); ++shift) {
    auto file = to_bytes(head(DType::int64, {}) + field(8, std::string(shift, 'n')) +
                         field(9, "\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF"));
    const void* const raw = &file[file.size() - 8];
    const AnyTensor x = load_tensor_proto(std::move(file)).tensor;
    EXPECT_EQ(x.as<std::int64_t>().item(), -2);
    in_place += x.data() == raw ? 1 : 0;
  }
  EXPECT_EQ(in_place, std::endian::native == std::endian::little ? 1 : 0);
}

TEST(TensorProto, ReadsTypedFields) {
  const auto expect_loads = []<class T>(const std::string& data, const std::vector<T>& expected) {
    const AnyTensor x = load_message(head(dtype_of<T>, {std::ssize(expected)}) + data);
    EXPECT_EQ(elements<T>(x), expected) << x.dtype();
  };
  expect_loads(packed(5, {0, 200}) + unpacked(5, {3}), std::vector<std::uint8_t>{0, 200, 3});
  expect_loads(packed(5, {-128, 127}), std::vector<std::int8_t>{-128, 127});
  expect_loads(packed(5, {-300, 0xFFFFFFFF}), std::vector<std::int16_t>{-300, -1});
  expect_loads(packed(5, {INT32_MIN}), std::vector<std::int32_t>{INT32_MIN});
  expect_loads(packed(5, {0, 1, 256}), std::vector{false, true, true});
  expect_loads(packed(5, {0x3C00, 0xC000}), std::vector{float16(1.0F), float16(-2.0F)});
  expect_loads(unpacked(7, {INT64_MIN, 5}), Integers{INT64_MIN, 5});
  expect_loads(packed(11, {UINT32_MAX}), std::vector<std::uint32_t>{UINT32_MAX});
  expect_loads(packed(11, {-1}), std::vector<std::uint64_t>{UINT64_MAX});
  expect_loads(field(6, "") + field(6, "a\0"s), std::vector{""s, "a\0"s});
  expect_loads(field(4, "\0\0\x80\x3F"s) + encoded([](auto& writer) { writer.add_float(4, -2); }),
               std::vector{std::complex<float>(1, -2)});
  expect_loads(
      encoded([](auto& writer) { writer.add_double(10, 0.1); }) + field(10, "\0\0\0\0\0\0\0\x40"s),
      std::vector{0.1, 2.0});
  EXPECT_EQ(element_codes(load_message(head(DType::int4, {3}) + packed(5, {0x2F, 3}))),
            std::vector{"\x2F\3"s});
  EXPECT_EQ(element_codes(load_message(head(DType::uint2, {5}) + packed(5, {0xE4, 1}))),
            std::vector{"\xE4\1"s});
}

TEST(TensorProto, FollowsProtobufsRules) {
  // Any order, unknown fields, the last scalar winning, packed dims, and raw_data before the rest.
  const AnyTensor x = load_message(field(9, "old") + field(9, "\1\2") + packed(5, {9, 9}) +
                                   unpacked(2, {1, 2}) + field(99, "?") + packed(1, {1, 2}));
  EXPECT_EQ(x.shape(), (Shape{1, 2}));
  EXPECT_EQ(elements<std::uint8_t>(x), (std::vector<std::uint8_t>{1, 2}));
}

TEST(TensorProto, GivesASegmentAsAFlatRun) {
  const auto segment = [](index_t begin, index_t end) {
    return head(DType::int64, {2, 3}) + field(3, unpacked(1, {begin}) + unpacked(2, {end})) +
           packed(7, {4, 5});
  };
  const Integers run{4, 5};
  expect_identical(load_message(segment(4, 6)), TensorView(run));
  EXPECT_ERROR(load_message(segment(5, 7)), format, "5 to 7", "[2, 3]");
  EXPECT_ERROR(load_message(segment(-1, 1)), format, "-1 to 1");
  EXPECT_ERROR(load_message(segment(3, 1)), format, "3 to 1");
  EXPECT_ERROR(load_message(segment(0, 3)), format, "2 entries", "needs 3");
}

TEST(TensorProto, SaysWhenTheFileMayHoldASequenceOrAnOptional) {
  const std::string of_tensors = unpacked(2, {1});
  const std::string tensor = field(3, head(DType::float32, {1}) + field(9, "abcd"));
  const std::string messages[] = {of_tensors + tensor, field(1, "x") + of_tensors + tensor + tensor,
                                  field(1, "empty") + of_tensors,
                                  field(1, "x") + unpacked(2, {3}) + field(5, of_tensors)};
  for (const std::string& message : messages) {
    EXPECT_ERROR(load_message(message), format, "SequenceProto or an OptionalProto");
  }
  EXPECT_ERROR(load_tensor_proto_info(to_bytes(of_tensors + tensor)), format, "SequenceProto");
}

TEST(TensorProto, DescribesWhatItCouldNotLoad) {
  const Integers dims(13, 1'000'000);
  const TensorProtoInfo info = load_tensor_proto_info(
      to_bytes(head(static_cast<DType>(99), dims) + field(8, "w") + field(12, "weights") +
               field(3, unpacked(2, {8})) + external("absent.bin") + entry("checksum", "ab")));
  EXPECT_EQ(info.name, "w");
  EXPECT_EQ(info.doc_string, "weights");
  EXPECT_EQ(info.dims, dims);
  EXPECT_EQ(static_cast<int>(info.dtype), 99);
  EXPECT_EQ(info.segment.value_or(TensorProtoInfo::Segment()).end, 8);
  EXPECT_TRUE(info.is_external);
  ASSERT_EQ(info.external_data.size(), 2U);
  EXPECT_EQ(info.external_data[1].key + '=' + info.external_data[1].value, "checksum=ab");
}

TEST(TensorProto, RefusesWhatDoesNotAddUp) {
  const std::string pair = head(DType::uint8, {2}) + field(8, "w");
  EXPECT_ERROR(load_message(""), format, "load_tensor_proto", "no data type");
  EXPECT_ERROR(load_message(pair + field(9, "abc")), format, "'w'", "3 bytes", "[2] needs 2");
  EXPECT_ERROR(load_message(pair + packed(7, {1, 2})), format, "int32_data has 0 entries");
  EXPECT_ERROR(load_message(pair + packed(5, {1, 256})), format, "256", "uint8");
  EXPECT_ERROR(load_message(head(DType::string, {1}) + field(9, "a")), format, "strings");
  EXPECT_ERROR(load_message(head(DType::string, {50'000'000})), format, "needs 50000000");
  EXPECT_ERROR(load_message(head(DType::float32, {1}) + field(4, "abc")), format, "truncated");
  EXPECT_ERROR(load_message(head(DType::int8, {-1})), shape, "negative");
  EXPECT_ERROR(load_message(head(DType::int8, {INT64_MAX, 2})), overflow, "overflows");
  EXPECT_ERROR(load_message(head(DType::int8, Integers(13, 1))), unsupported, "13 axes");
  EXPECT_ERROR(load_message(head(static_cast<DType>(99), {})), unsupported, "99");
}

TEST(TensorProto, RefusesBadEncodings) {
  const std::string scalar = head(DType::uint8, {});
  EXPECT_ERROR(load_message(scalar + "\x4A\2a"), format, "truncated");
  EXPECT_ERROR(load_message(scalar + field(5, "\x80")), format, "truncated");
  EXPECT_ERROR(load_message(scalar + "\x4A\x81\x80\x80\x80\x10z"), format, "4294967297 bytes");
  EXPECT_ERROR(load_message("\10" + std::string(11, '\x80')), format, "not a valid ONNX file");
  EXPECT_ERROR(load_message(field(2, "pytorch")), format, "another kind of message");
}

TEST(TensorProto, RefusesToWriteMoreThanProtobufReads) {
  const auto x = zeros<std::uint8_t>({}).broadcast_to({INT32_MAX});
  EXPECT_ERROR(save_tensor_proto(x), overflow, "save_tensor_proto", "2 GiB");
  const auto longest = zeros<std::uint8_t>({}).broadcast_to({PTRDIFF_MAX});
  EXPECT_ERROR(save_tensor_proto(longest), overflow, "save_tensor_proto");
}

TEST(SparseTensorProto, ReadsEveryFormOfIndices) {
  for (const std::string& indices :
       {linear({1, 5}), head(DType::int64, {2, 2}) + packed(7, {0, 1, 1, 2}),
        head(DType::int8, {2}) + field(9, "\1\5"), head(DType::int16, {2}) + packed(5, {1, 5}),
        head(DType::int32, {2, 2}) + packed(5, {0, 1, 1, 2})}) {
    const NamedSparseTensor sparse = load_sparse_tensor_proto(to_bytes(sparse_message(indices)));
    EXPECT_EQ(sparse.name, "s");
    const Coo<std::int32_t> coo = sparse.as<std::int32_t>();
    EXPECT_EQ(coo.shape(), (Shape{2, 3}));
    EXPECT_EQ((std::vector{coo.at(0, 0), coo.at(0, 1), coo.at(1, 2)}), (std::vector{0, 7, -8}));
    EXPECT_EQ(coo.values().data(), sparse.values.data());
    EXPECT_ERROR(sparse.as<float>(), dtype, "int32", "float32");
  }
  const std::string no_indices = field(1, head(DType::int32, {0})) + unpacked(3, {4});
  EXPECT_EQ(load_sparse_tensor_proto(to_bytes(no_indices)).as<std::int32_t>().at(3), 0);
}

TEST(SparseTensorProto, RefusesBadIndices) {
  const auto load = [](const std::string& indices) {
    return load_sparse_tensor_proto(to_bytes(sparse_message(indices)));
  };
  EXPECT_ERROR(load(linear({1, 6})), index, "'s'", "6", "[2, 3]");
  EXPECT_ERROR(load(linear({5, 1})), index, "ascend");
  EXPECT_ERROR(load(linear({1, 1})), index, "duplicates");
  EXPECT_ERROR(load(linear({1})), shape, "[1]", "2 values");
  EXPECT_ERROR(load(head(DType::uint8, {2}) + packed(5, {1, 5})), format, "uint8",
               "signed integers");
  EXPECT_ERROR(load(head(DType::int8, {2}) + packed(5, {-1, 5})), index, "-1");
  EXPECT_ERROR(load_sparse_tensor_proto(to_bytes(field(1, named_byte("s", 1)))), shape, "[nnz]");
  EXPECT_ERROR(load_sparse_tensor_proto(to_bytes("")), format, "no values");
}

TEST(Initializers, AreFoundByName) {
  const auto model = to_bytes(unpacked(1, {8}) +
                              field(7, field(5, named_byte("b", 1)) + field(5, named_byte("a", 2)) +
                                           field(15, sparse_message(linear({1, 5})))));
  const auto tensors = load_initializers(model);
  ASSERT_EQ(tensors.size(), 2U);
  EXPECT_EQ(tensors.at("b").as<std::uint8_t>().item(), 1);
  EXPECT_EQ(load_initializer(model, "a").as<std::uint8_t>().item(), 2);
  EXPECT_EQ(load_initializers_info(model).at(1).name, "a");
  EXPECT_EQ(load_sparse_initializers(model).at("s").shape, (Shape{2, 3}));

  EXPECT_ERROR(load_initializer(model, "c"), argument, "'c'", "load_initializers_info");
  EXPECT_ERROR(load_initializers(to_bytes(named_byte("a", 1))), format, "no graph");
  const std::string once = field(5, named_byte("a", 1));
  EXPECT_ERROR(load_initializers(to_bytes(field(7, once + once))), format, "two", "'a'");
}

TEST(Initializers, AreFoundInSubgraphsOnRequest) {
  const std::string leaf = field(5, named_byte("w", 3));
  const std::string list = field(1, field(5, field(1, "cases") + field(11, "") + field(11, leaf)));
  const auto model = to_bytes(field(7, leaf + list + node_with_subgraph("body", leaf + list)));
  EXPECT_EQ(load_initializers(model).size(), 1U);
  std::string names;
  for (const auto& named : load_initializers(model, {.subgraphs = true})) {
    names += named.first + ' ';
  }
  EXPECT_EQ(names, "0/cases/1/w 1/body/0/cases/1/w 1/body/w w ");
  EXPECT_EQ(load_initializer(model, "1/body/w", {.subgraphs = true}).size(), 1);
}

TEST(Initializers, KeepTheirScopeUnderAnAttributeWithNoName) {
  const std::string node = field(1, field(5, field(6, field(5, named_byte("w", 3)))));
  const auto model = to_bytes(field(7, node));
  EXPECT_EQ(load_initializers_info(model, {.subgraphs = true}).at(0).name, "0//w");
}

TEST(Constants, AreFoundByOutputInEveryForm) {
  const auto floats = [](unsigned number, const std::vector<float>& values) {
    return encoded([&](auto& out) {
      for (const float value : values) out.add_float(number, value);
    });
  };
  const std::string pairs = head(DType::int8, {2, 2}) + packed(5, {0, 1, 1, 2});
  const auto constants = load_constants(to_bytes(field(
      7, constant_node("tensor", "value", field(5, named_byte("unused", 3))) +
             constant_node("float", "value_float", floats(2, {0.5F})) +
             constant_node("floats", "value_floats", floats(7, {1, 2})) +
             constant_node("int", "value_int", unpacked(3, {-4})) +
             constant_node("zero", "value_int", "") + constant_node("none", "value_ints", "") +
             constant_node("ints", "value_ints", packed(8, {5, 6})) +
             constant_node("string", "value_string", field(4, "a")) +
             constant_node("strings", "value_strings", field(9, "b") + field(9, "")) +
             constant_node("linear", "sparse_value", field(22, sparse_message(linear({1, 5})))) +
             constant_node("pairs", "sparse_value", field(22, sparse_message(pairs))))));
  EXPECT_EQ(constants.size(), 11U);
  expect_identical(constants.at("tensor"), full<std::uint8_t>({}, 3));
  expect_identical(constants.at("float"), full<float>({}, 0.5F));
  expect_identical(constants.at("floats"), tensor<float>({1, 2}));
  expect_identical(constants.at("int"), full<std::int64_t>({}, -4));
  expect_identical(constants.at("zero"), zeros<std::int64_t>({}));
  expect_identical(constants.at("none"), zeros<std::int64_t>({0}));
  expect_identical(constants.at("ints"), tensor<std::int64_t>({5, 6}));
  expect_identical(constants.at("string"), full<std::string>({}, "a"));
  expect_identical(constants.at("strings"), Tensor(std::vector<std::string>{"b", ""}));
  expect_identical(constants.at("linear"), tensor<std::int32_t>({{0, 7, 0}, {0, 0, -8}}));
  expect_identical(constants.at("pairs"), constants.at("linear"));
}

TEST(Constants, AreOnlyThoseOfOnnxAndOfTheGraphsAskedFor) {
  const std::string one = constant_node("c", "value_int", unpacked(3, {1}));
  const std::string foreign = field(1, field(4, "Constant") + field(7, "com.example"));
  const auto model = to_bytes(field(7, foreign + node_with_subgraph("body", one) + one));
  EXPECT_EQ(load_constants(model).size(), 1U);
  EXPECT_EQ(load_constants(model, {.subgraphs = true}).begin()->first, "1/body/c");
}

TEST(Constants, AreRefusedWithTheCause) {
  const auto load = [](const std::string& nodes) {
    return load_constants(to_bytes(field(7, nodes)));
  };
  const std::string one = constant_node("c", "value_int", unpacked(3, {1}));
  const std::string node = field(2, "c") + field(4, "Constant");
  const std::string zero = field(5, field(1, "value_int"));
  EXPECT_ERROR(load(one + one), format, "two", "'c'");
  EXPECT_ERROR(load(constant_node("", "value_int", "")), format, "no output");
  EXPECT_ERROR(load(constant_node("c", "valor", "")), format, "'c'", "'valor'");
  EXPECT_ERROR(load(field(1, node)), format, "no value");
  EXPECT_ERROR(load(field(1, node + zero + zero)), format, "more than one");
  const std::string vast = field(22, sparse_message(linear({1, 5}), {1 << 20, 1 << 20}));
  EXPECT_ERROR(load(constant_node("c", "sparse_value", vast)), overflow, "sparse constants");
}

TEST(Initializers, HandleDamage) {
  const std::string graph =
      field(5, named_byte("a", 1)) + field(5, linear({1, -2})) +
      field(5, head(DType::string, {1}) + field(6, "x") + field(8, "t")) +
      field(15, sparse_message(linear({1, 5}))) +
      constant_node("c", "sparse_value", field(22, sparse_message(linear({1, 5}))));
  expect_damage_is_handled(field(7, node_with_subgraph("body", graph)), [](const auto& model) {
    static_cast<void>(load_initializers(model, {.subgraphs = true}));
    static_cast<void>(load_sparse_initializers(model, {.subgraphs = true}));
    static_cast<void>(load_constants(model, {.subgraphs = true}));
    InitializerReader reader(model, {.subgraphs = true});
    for (const auto& info : reader.info()) static_cast<void>(reader.load(info.name));
  });
}

class OnnxFiles : public InScratchFolder {
 protected:
  OnnxFiles() {
    std::filesystem::create_directories(path("model/sub"));
    write("model/w.bin", "abcdef");
    write("model/sub/w.bin", "ghijkl");
    write("outside.bin", "mnopqr");
  }

  /// The `count` bytes that these entries point to, from a file in the folder "model".
  std::string load_external(const std::string& entries, index_t count = 6) {
    write("model/t.pb", head(DType::uint8, {count}) + entries);
    return element_codes(load_tensor_proto(path("model/t.pb")).tensor)[0];
  }
};

TEST_F(OnnxFiles, AreSavedAndLoaded) {
  const std::vector<std::string> words{"one", "two"};
  save_tensor_proto(path("t.pb"), TensorView(words), "words");
  EXPECT_EQ(load_tensor_proto_info(path("t.pb")).name, "words");
  expect_identical(load_tensor_proto(path("t.pb")).tensor, TensorView(words));

  NamedSparseTensor sparse{"s", {9}, Tensor(Integers{2, 8}), {TensorView(words), nullptr}};
  save_sparse_tensor_proto(path("s.pb"), sparse);
  sparse.shape = {8};
  EXPECT_ERROR(save_sparse_tensor_proto(path("s.pb"), sparse), index, "8");
  expect_identical(load_sparse_tensor_proto(path("s.pb")).values, TensorView(words));
}

TEST_F(OnnxFiles, HoldSparseTensorsSortedAndSummed) {
  const std::int32_t indices[] = {5, 1, 5};
  const std::uint8_t values[] = {3, 7, 4};
  const CooView coo({2, 3}, indices, values);
  const auto coordinates = Tensor(Integers{0, 1, 1, 2}, {2, 2});
  const std::string expected =
      field(1, head(DType::uint8, {2}) + field(8, "s") + field(9, "\7\7")) +
      field(2, to_text(save_tensor_proto(coordinates))) + unpacked(3, {2, 3});
  EXPECT_EQ(to_text(save_sparse_tensor_proto(coo, "s")), expected);
  save_sparse_tensor_proto(path("s.pb"), coo, "s");
  EXPECT_EQ(read("s.pb"), expected);
}

#if defined(__linux__)
TEST_F(OnnxFiles, AreAppendedToADescriptor) {
  const NamedSparseTensor sparse{"s", {9}, Tensor(Integers{2, 8}), Tensor(Integers{1, 2})};
  write("log", "old");
  const Opened log(path("log"), O_WRONLY | O_APPEND);
  save_tensor_proto(log.path(), sparse.values);
  save_sparse_tensor_proto(log.path(), sparse);
  EXPECT_EQ(read("log"), "old" + to_text(save_tensor_proto(sparse.values)) +
                             to_text(save_sparse_tensor_proto(sparse)));
}

TEST_F(OnnxFiles, FromADescriptorHaveNoFolder) {
  write("model/t.pb", head(DType::uint8, {6}) + external("w.bin"));
  const Opened file(path("model/t.pb"), O_RDONLY);
  EXPECT_ERROR(load_tensor_proto(file.path()), argument, "external_data_folder");
  const auto loaded = load_tensor_proto(file.path(), {.external_data_folder = path("model")});
  EXPECT_EQ(element_codes(loaded.tensor)[0], "abcdef");
}
#endif

TEST_F(OnnxFiles, ReadExternalData) {
  EXPECT_EQ(load_external(external("w.bin")), "abcdef");
  EXPECT_EQ(load_external(external("sub/w.bin") + entry("checksum", "?")), "ghijkl");
  EXPECT_EQ(load_external(external("x/../w.bin") + entry("offset", "4"), 2), "ef");
  EXPECT_EQ(load_external(external("w.bin") + entry("offset", "1") + entry("length", "2"), 2),
            "bc");

  const auto message = to_bytes(head(DType::uint8, {6}) + external("w.bin"));
  const auto loaded = load_tensor_proto(message, {.external_data_folder = path("model/sub/")});
  EXPECT_EQ(element_codes(loaded.tensor)[0], "ghijkl");
  EXPECT_ERROR(load_tensor_proto(message), argument, "external_data_folder");
}

TEST_F(OnnxFiles, ShareOneExternalFileInPlace) {
  write("model/w.bin", std::string(1 << 20, 'w'));
  const auto part = [](const std::string& offset) {
    return field(5, head(DType::uint8, {4}) + field(8, offset) + external("w.bin") +
                        entry("offset", offset) + entry("length", "4"));
  };
  write("model/m.onnx", field(7, part("0") + part("4096")));
  const auto tensors = load_initializers(path("model/m.onnx"));
  EXPECT_EQ(tensors.at("4096").data(), tensors.at("0").as<std::uint8_t>().data() + 4096);
}

TEST_F(OnnxFiles, ThatShareExternalBytesGiveSeparateTensors) {
  write("model/w.bin", std::string(1 << 20, 'w'));
  std::string graph;
  for (const int offset : {4, 2, 7, 8, 0})
    graph += field(5, external_bytes(std::to_string(offset), "w.bin", offset, 4));
  write("model/m.onnx", field(7, graph));
  const auto tensors = load_initializers(path("model/m.onnx"));
  for (const auto& [name, x] : tensors) fill(x.as<std::uint8_t>(), name[0]);
  for (const auto& [name, x] : tensors) EXPECT_EQ(element_codes(x)[0], std::string(4, name[0]));
  EXPECT_EQ(tensors.at("8").data(), tensors.at("0").as<std::uint8_t>().data() + 8);
}

TEST_F(OnnxFiles, AreToldApartFromOtherFormats) {
  EXPECT_ERROR(load_initializers(to_bytes("version https://git-lfs")), unsupported, "git lfs pull");
  EXPECT_ERROR(load_tensor_proto(to_bytes("\x93NUMPY")), unsupported, "load_npy");
  EXPECT_ERROR(load_constants(to_bytes("\x1F\x8B")), unsupported, "gzip");
}

TEST_F(OnnxFiles, KeepExternalDataInsideItsFile) {
  const std::string file = external("w.bin");
  EXPECT_ERROR(load_external(file + entry("offset", "7"), 0), format, "offset 7", "6 bytes");
  EXPECT_ERROR(load_external(file + entry("offset", "1") + entry("length", "18446744073709551615")),
               format, "run past");
  EXPECT_ERROR(load_external(file, 7), format, "6 bytes", "needs 7");
  for (const char* number : {"-1", "", "1x", "99999999999999999999"}) {
    EXPECT_ERROR(load_external(file + entry("length", number)), format, "not a number");
  }
}

TEST_F(OnnxFiles, KeepExternalDataInsideItsFolder) {
  EXPECT_ERROR(load_external(unpacked(14, {1})), format, "missing");
  EXPECT_ERROR(load_external(external("absent.bin")), io, "t.pb", "'absent.bin'");
  EXPECT_ERROR(load_external(external(path("outside.bin").string())), format, "absolute");
  EXPECT_ERROR(load_external(external("w.bin\0x"s)), format, "NUL");
  EXPECT_ERROR(load_external(external("\xFF.bin")), format, "UTF-8");
  EXPECT_ERROR(load_external(external("sub")), format, "not a regular file");
  for (const char* location : {"../outside.bin", "sub/../../outside.bin", "a..b"}) {
    EXPECT_ERROR(load_external(external(location)), format, location, "'..'");
  }
#if !defined(_WIN32)
  namespace fs = std::filesystem;
  fs::create_symlink("w.bin", path("model/link"));
  EXPECT_ERROR(load_external(external("link")), format, "symbolic link", "follow_links");
  // Its name starts as the model's folder's does.
  fs::create_directory(path("model2"));
  write("model2/w.bin", "stuvwx");
  fs::create_directory_symlink("../model2", path("model/door"));
  EXPECT_ERROR(load_external(external("door/w.bin")), format, "leads out", "follow_links");
  fs::create_hard_link(path("outside.bin"), path("model/hard"));
  EXPECT_ERROR(load_external(external("hard")), format, "hard link", "follow_links");
#endif
}

#if !defined(_WIN32)
// Hugging Face's cache keeps each file under its hash, and links to it from a snapshot's folder.
TEST_F(OnnxFiles, FollowLinksOnRequest) {
  namespace fs = std::filesystem;
  fs::create_directories(path("blobs"));
  write("blobs/1a", field(7, field(5, external_bytes("w", "model.onnx_data", 1, 2))));
  write("blobs/2b", "abc");
  fs::create_hard_link(path("blobs/2b"), path("blobs/3c"));
  fs::create_symlink("../blobs/1a", path("model/model.onnx"));
  fs::create_symlink("../blobs/2b", path("model/model.onnx_data"));
  EXPECT_ERROR(load_initializers(path("model/model.onnx")), format, "{.follow_links = true}");
  InitializerReader reader(path("model/model.onnx"), {.follow_links = true});
  EXPECT_EQ(element_codes(reader.load("w"))[0], "bc");
  EXPECT_EQ(element_codes(reader.load("w"))[0], "bc");

  const auto load = [&](const std::string& location) {
    return load_tensor_proto(to_bytes(external_bytes("w", location, 0, 1)),
                             {.external_data_folder = path("model"), .follow_links = true});
  };
  fs::create_symlink("../blobs", path("model/folder"));
  fs::create_symlink("nowhere", path("model/dangling"));
  EXPECT_ERROR(load("../outside.bin"), format, "'..'");
  EXPECT_ERROR(load("folder"), format, "not a regular file");
  EXPECT_ERROR(load("dangling"), io, "'dangling'");
}
#endif

}  // namespace
}  // namespace ndv::test
