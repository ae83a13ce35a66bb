// The calls of the array functions that are timed: alone in main.cpp, and beside NumPy and PyTorch
// in modes/array.cpp.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "benchmarks/support.hpp"

namespace bench {

struct ArrayInputs {
  template <class T>
  ndv::Tensor<T> named(const char* name, const ndv::Tensor<T>& array) {
    by_name.emplace(name, array);
    return array;
  }

  std::map<std::string, ndv::AnyTensor> by_name;

  ndv::Tensor<float> scores = named("scores", uniform<float>({80, 8400}, 0, 1));
  ndv::Tensor<float> scales = named("scales", uniform<float>({80}, 0.5, 1.5));
  ndv::Tensor<float> hidden = named("hidden", normal<float>({32, 128, 768}, 1));
  ndv::Tensor<float> bias = named("bias", normal<float>({768}, 1));
  ndv::Tensor<float> embeddings = named("embeddings", normal<float>({512, 768}, 1));
  ndv::Tensor<float> planes = named("planes", normal<float>({3, 640, 640}, 1));
  ndv::Tensor<float> pixels = named("pixels", normal<float>({640, 640, 3}, 1));
  ndv::Tensor<float> vocabulary = named("vocabulary", ndv::softmax(normal<float>({128256}, 3)));
  ndv::Tensor<bool> hits = named("hits", ndv::greater(scores, 0.99));
  ndv::Tensor<bool> halves = named("halves", ndv::greater(scores, 0.5));
  ndv::Tensor<bool> boxes = named("boxes", ndv::greater(scores[0], 0.9));
  ndv::Tensor<std::uint8_t> bytes = named("bytes", uniform<std::uint8_t>({80, 8400}, 0, 256));
  ndv::Tensor<std::int64_t> best = named("best", uniform<std::int64_t>({5, 8400}, 0, 80));
  ndv::Tensor<std::int64_t> picks = named("picks", uniform<std::int64_t>({80, 300}, 0, 8400));
  ndv::Tensor<std::int64_t> columns = named("columns", uniform<std::int64_t>({1000}, 0, 8400));
  ndv::Tensor<std::int64_t> ids = named("ids", uniform<std::int64_t>({4, 128}, 0, 512));
  ndv::Tensor<float> attention = named("attention", normal<float>({12, 384, 384}, 3));
  ndv::Tensor<bool> causal = named("causal", ndv::tril(ndv::ones<bool>({384, 384})));
  ndv::Tensor<float> logits = named("logits", normal<float>({512, 50257}, 3));
  ndv::Tensor<std::int64_t> targets = named("targets", uniform<std::int64_t>({512}, 0, 50257));
  ndv::Tensor<std::uint8_t> image = named("image", uniform<std::uint8_t>({640, 640, 3}, 0, 256));
  /// An attention mask, for sentences of 64 to 128 tokens.
  ndv::Tensor<std::int64_t> tokens =
      named("tokens", ndv::cast<std::int64_t>(ndv::less(ndv::arange(std::int64_t{128}),
                                                        uniform<std::int64_t>({32, 1}, 64, 129))));
};

struct ArrayCall {
  std::string name;  ///< also that of the peers' calls, in peers/array_peers.py
  std::string title;
  std::function<ndv::AnyTensor()> run;
};

/// Each call allocates its result. They borrow `in`.
inline std::vector<ArrayCall> array_calls(const ArrayInputs& in) {
  using namespace ndv::operators;
  return {
      {"greater", "greater [80, 8400]", [&] { return ndv::greater(in.scores, 0.5); }},
      {"greater_uint8", "greater, uint8 [80, 8400]", [&] { return ndv::greater(in.bytes, 128); }},
      {"count_nonzero", "count_nonzero [80, 8400]",
       [&] { return ndv::count_nonzero(in.hits, {0, 1}); }},
      {"count_nonzero_0", "count_nonzero [80, 8400], axis 0",
       [&] { return ndv::count_nonzero(in.hits, 0); }},
      {"flatnonzero", "flatnonzero [80, 8400], 1% set", [&] { return ndv::flatnonzero(in.hits); }},
      {"nonzero", "nonzero [80, 8400], 1% set", [&] { return ndv::nonzero(in.hits); }},
      {"where", "where [80, 8400]", [&] { return ndv::where(in.halves, in.scores, 0); }},
      {"take_0", "take 512 of [512, 768], axis 0",
       [&] { return ndv::take(in.embeddings, in.ids, 0); }},
      {"take_1", "take 1000 of [80, 8400], axis 1",
       [&] { return ndv::take(in.scores, in.columns, 1); }},
      {"take_along_axis_0", "take_along_axis 5 of [80, 8400], axis 0",
       [&] { return ndv::take_along_axis(in.scores, in.best, 0); }},
      {"take_along_axis_1", "take_along_axis 300 of [80, 8400], axis 1",
       [&] { return ndv::take_along_axis(in.scores, in.picks, 1); }},
      {"compress_1", "compress [80, 8400], axis 1",
       [&] { return ndv::compress(in.boxes, in.scores, 1); }},
      {"sum", "sum [80, 8400]", [&] { return ndv::sum(in.scores, {0, 1}); }},
      {"sum_1", "sum [32, 128, 768], axis 1", [&] { return ndv::sum(in.hidden, 1); }},
      {"sum_2", "sum [32, 128, 768], axis 2", [&] { return ndv::sum(in.hidden, 2); }},
      {"mean_pixels", "mean [640, 640, 3], axes 0 and 1",
       [&] { return ndv::mean(in.pixels, {0, 1}); }},
      {"mean_planes", "mean [3, 640, 640], axis 0", [&] { return ndv::mean(in.planes, 0); }},
      {"amax_0", "amax [80, 8400], axis 0", [&] { return ndv::amax(in.scores, 0); }},
      {"amin_1", "amin [80, 8400], axis 1", [&] { return ndv::amin(in.scores, 1); }},
      {"amax_uint8_0", "amax, uint8 [80, 8400], axis 0", [&] { return ndv::amax(in.bytes, 0); }},
      {"norm_0", "norm [512, 768], axis 0", [&] { return ndv::norm(in.embeddings, 0); }},
      {"norm_1", "norm [512, 768], axis 1", [&] { return ndv::norm(in.embeddings, 1); }},
      {"normalize_0", "normalize [512, 768], axis 0",
       [&] { return ndv::normalize(in.embeddings, 0); }},
      {"normalize_1", "normalize [512, 768], axis 1",
       [&] { return ndv::normalize(in.embeddings, 1); }},
      {"masked_mean_1", "masked_mean [32, 128, 768], axis 1",
       [&] { return ndv::masked_mean(in.hidden, in.tokens, 1); }},
      {"masked_mean_last", "masked_mean [80, 8400], axis 1",
       [&] { return ndv::masked_mean(in.scores, in.halves, 1); }},
      {"var_1", "var [512, 768], axis 1", [&] { return ndv::var(in.embeddings, 1); }},
      {"argmax_planes", "argmax [3, 640, 640], axes 1 and 2",
       [&] { return ndv::argmax(in.planes, {1, 2}); }},
      {"bincount", "bincount, int64 [5, 8400], 80 bins", [&] { return ndv::bincount(in.best); }},
      {"masked_softmax", "masked_softmax [12, 384, 384]",
       [&] { return ndv::masked_softmax(in.attention, in.causal); }},
      {"cross_entropy", "cross_entropy [512, 50257]",
       [&] { return ndv::cross_entropy(in.logits, in.targets); }},
      {"standardise", "(x / 255 - m) / s, uint8 [640, 640, 3]",
       [&] { return (in.image / 255.F - in.bias.narrow(0, 0, 3)) / in.scales.narrow(0, 0, 3); }},
      {"log1p", "log1p [80, 8400]", [&] { return ndv::log1p(in.scores); }},
      {"expm1", "expm1 [512, 768]", [&] { return ndv::expm1(in.embeddings); }},
      {"sigmoid", "sigmoid [512, 768]", [&] { return ndv::sigmoid(in.embeddings); }},
      {"exp", "exp [512, 768]", [&] { return ndv::exp(in.embeddings); }},
      {"tanh", "tanh [512, 768]", [&] { return ndv::tanh(in.embeddings); }},
      {"log", "log [80, 8400]", [&] { return ndv::log(in.scores); }},
      {"sqrt", "sqrt [80, 8400]", [&] { return ndv::sqrt(in.scores); }},
      {"log10", "log10 [80, 8400]", [&] { return ndv::log10(in.scores); }},
      {"sin", "sin [512, 768]", [&] { return ndv::sin(in.embeddings); }},
      {"floor", "floor [512, 768]", [&] { return ndv::floor(in.embeddings); }},
      {"maximum", "maximum [512, 768] and [768]",
       [&] { return ndv::maximum(in.embeddings, in.bias); }},
      {"add_uint8", "add, uint8 [80, 8400] and a scalar", [&] { return ndv::add(in.bytes, 3); }},
      {"clip", "clip [512, 768]", [&] { return ndv::clip(in.embeddings, -1, 1); }},
      {"add", "add [512, 768] and [768]", [&] { return ndv::add(in.embeddings, in.bias); }},
      {"subtract", "subtract [640, 640, 3] and [3]",
       [&] { return ndv::subtract(in.pixels, in.bias.narrow(0, 0, 3)); }},
      {"multiply", "multiply [80, 8400] and a scalar", [&] { return ndv::multiply(in.scores, 2); }},
      {"divide", "divide [80, 8400] and [80, 1]",
       [&] { return ndv::divide(in.scores, in.scales.unsqueeze(1)); }},
      {"quantize", "quantize [80, 8400]",
       [&] { return ndv::quantize<std::uint8_t>(in.scores, 1.0 / 128, 3); }},
      {"dequantize", "dequantize [80, 8400]", [&] { return ndv::dequantize(in.bytes, 0.5, 3); }},
      {"dequantize_0", "dequantize [80, 8400], per row",
       [&] { return ndv::dequantize(in.bytes, in.scales, 0, {.axis = 0}); }},
      {"top_p", "top_p [128256], 0.9", [&] { return ndv::top_p(in.vocabulary, 0.9).indices; }},
      {"to_pixels", "copy [3, 640, 640] to [640, 640, 3]",
       [&] { return ndv::clone(in.planes.permute({1, 2, 0})); }},
      {"to_planes", "copy [640, 640, 3] to [3, 640, 640]",
       [&] { return ndv::clone(in.pixels.permute({2, 0, 1})); }},
      {"transpose", "copy [80, 8400] to [8400, 80]",
       [&] { return ndv::clone(in.scores.transpose()); }},
  };
}

}  // namespace bench
