// Uses every type that files pass to each other, so that all their functions are compiled.
#include <complex>
#include <cstdint>
#include <ostream>
#include <utility>
#include <vector>

#include "ndview/ndview.hpp"
#include "ndview/sampling.hpp"
#include "ndview/vision.hpp"

namespace {

template <class X>
void use_views_of(const X& x, std::ostream& out) {
  out << x.slice(0, ndv::range(0, 1), ndv::newaxis) << x.slice("0") << x.slice_axis(0, {0, 1})
      << x.select(0, 0) << x.narrow(0, 0, 1) << x.reshape({-1}) << x.flatten() << x.transpose()
      << x.permute({0}) << x.swap_axes(0, 1) << x.squeeze() << x.squeeze(0) << x.unsqueeze(0)
      << x.flip(0) << x.broadcast_to({1}) << x.diagonal() << x.as_strided({1}, {1}) << x.as_const()
      << x[0] << X(x)[0] << x.at(0, 0) << X(x).at(0, 0) << x.template reinterpret<std::int32_t>()
      << x.shape() << X(x).shape() << X(x).strides() << x.size_from(1) << x.size_bytes()
      << x.is_contiguous() << x.empty() << x.dtype() << ndv::clone(x) << ndv::cast<float>(x);
  for (const auto& row : x) out << row;
  auto row = x.begin();
  out << *row++ << *row-- << row[1] << row->shape() << (row - 1 < 1 + row) << x.end() - row;
  X copy;
  copy = x;
  const X moved = std::move(copy);
  out << ndv::AnyView(moved);
}

template <class X>
void use_elements_of(const X& x, std::ostream& out) {
  use_views_of(x, out);
  for (const float element : x.flat()) out << element;
  for (const auto& lane : x.lanes(0)) out << lane;
  out << x.template with_rank<2>()[0] << x.span()[0] << x.bytes().size() << x.flat()[0] << x(0);
  x[0] = 1.0F;
  x[0] = x[1];
  x[0] += 2;
}

template <class S>
void use_sparse(const S& s, std::ostream& out) {
  auto view = s.view();
  view = s.view();
  S copy = s;
  copy = s;
  for (const auto& [index, value] : s.entries()) out << index << value;
  for (const auto& [index, value] : view.entries()) out << index << value;
  out << s << s.at(0, 0) << s.values() << S(s).values() << S(s).shape() << s.extent(0) << s.nnz()
      << s.format() << s.has_duplicates() << ndv::to_dense(s) << ndv::sum(s, 0) << ndv::argmax(s, 0)
      << ndv::softmax_stored(s) << ndv::coalesce(s);
}

template <class Narrow>
void use_narrow_float(const ndv::Tensor<float>& x, std::ostream& out) {
  Narrow value(x(0));
  value += Narrow(1.5);
  value -= Narrow(2);
  value *= Narrow(std::int64_t{3});
  value /= Narrow(x[0]);
  out << value << Narrow::from_bits(value.bits()) << ndv::zeros<Narrow>({1})[0] * 2;
}

}  // namespace

void use_everything(std::vector<float> values, const std::vector<ndv::index_t>& indices,
                    std::ostream& out) {
  const ndv::TensorView view(values, {2, 2});
  const ndv::Tensor x{std::vector<float>(values), {2, 2}};
  use_elements_of(view, out);
  use_elements_of(x, out);
  use_views_of(ndv::AnyView(values.data(), ndv::DType::float32, {1}, {1}), out);
  use_views_of(ndv::AnyTensor(x), out);
  ndv::AnyTensor(x).visit<float>([&](const auto& typed) { out << typed; });
  out << ndv::TensorView(values) << ndv::TensorView(values, {1}, {1})
      << ndv::TensorView(values.data(), ndv::Shape(indices), {1});

  use_sparse(ndv::to_coo(x), out);
  use_sparse(ndv::to_csr(x), out);
  use_sparse(ndv::to_block(x, {1, 1}), out);
  use_sparse(ndv::to_bsr(x, {1, 1}), out);
  const ndv::CsrView csr({2, 2}, indices, indices, values);
  const ndv::CooView coo({2, 2}, indices, values);
  out << csr[0] << coo[0] << coo.transpose() << ndv::to_csr(x)[0] << ndv::to_coo(x).transpose()
      << ndv::to_block(x, {1, 1}).transpose() << ndv::to_bsr(x, {1, 1}).block_shape()
      << ndv::BlockView({2, 2}, ndv::TensorView(indices), view)
      << ndv::BsrView({2, 2}, indices, indices, view);

  use_narrow_float<ndv::float16>(x, out);
  use_narrow_float<ndv::float8_e5m2>(x, out);

  ndv::Executor executor = [](ndv::index_t count, ndv::Task task) { task(count); };
  ndv::SoftmaxOptions options{.executor = executor};
  options = ndv::SoftmaxOptions(options);
  executor = options.executor;
  out << ndv::softmax(x, options) << ndv::argmax(x, 0) << ndv::argmax(x) << ndv::topk(x, 1).values
      << ndv::sort(x) << ndv::add(x, 1) << ndv::sum(x, {0, 1}) << ndv::sum(x, indices)
      << ndv::unique_all(x).counts << ndv::pad(x, {{1, 1}}) << ndv::load_npy("x.npy")
      << ndv::load_npy(ndv::save_npy(x)) << ndv::load_npy(x.bytes());
  ndv::save_npy("x.npy", x);

  ndv::Sampler sampler({.top_k = 1});
  ndv::Sampler other = sampler;
  sampler = other;
  other = ndv::Sampler(std::move(sampler));
  ndv::penalize(x, indices);
  const ndv::Letterbox fit({1, 1}, x.shape());
  fit.apply_into(x, view);
  out << other(x).value_or(0) << other.candidates(x).values << fit.scale() << fit.padding()[0]
      << fit.to_image(x) << ndv::nms(x, x, 0.5) << ndv::resize(x, {1, 1});
}
