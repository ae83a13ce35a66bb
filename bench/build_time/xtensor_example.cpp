// The job of ndview_example.cpp, written with xtensor and only the headers that it needs.
#include <cstddef>
#include <iostream>
#include <vector>
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xarray.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/io/xio.hpp>
#include <xtensor/misc/xsort.hpp>
#include <xtensor/views/xview.hpp>

void print_labels(const float* data) {
  const auto logits = xt::adapt(data, 120, xt::no_ownership(), std::vector<std::size_t>{1, 10, 12});
  const auto sentence = xt::view(logits, 0);
  const xt::xarray<float> exps = xt::exp(sentence - xt::amax(sentence, {1}, xt::keep_dims));
  const xt::xarray<float> probs = exps / xt::sum(exps, {1}, xt::keep_dims);
  const xt::xarray<float> score = xt::amax(probs, {1});
  const auto label = xt::argmax(probs, 1);
  std::cout << label << '\n';
}
