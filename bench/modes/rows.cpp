#include <benchmark/benchmark.h>
#include <gflags/gflags.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <ndview/ndview.hpp>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "benchmarks/support.hpp"
#include "harness/main.hpp"
#include "harness/names.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"

DEFINE_string(lengths, "2,12,32,80,1000", "the lengths of the rows");

namespace bench {
namespace {

constexpr const char* usage =
    R"(times one call on one row, `t[0][j]`, beside the loop that people write, both built with the
same flags. Each cell is ndview's nanoseconds, and then the loop's.)";

constexpr Index rows = 10;

/// Writes e^(x - maximum), and returns their sum.
float exponentiate_by_hand(float* out, const float* x, Index n, float maximum) {
  float sum = 0;
  for (Index i = 0; i < n; ++i) sum += out[i] = std::exp(x[i] - maximum);
  return sum;
}

void softmax_by_hand(float* out, const float* x, Index n) {
  const float sum = exponentiate_by_hand(out, x, n, *std::max_element(x, x + n));
  for (Index i = 0; i < n; ++i) out[i] /= sum;
}

float logsumexp_by_hand(float* scratch, const float* x, Index n) {
  const float maximum = *std::max_element(x, x + n);
  return maximum + std::log(exponentiate_by_hand(scratch, x, n, maximum));
}

/// Ten rows of one length, and outputs for any call on one of them.
struct Operands {
  explicit Operands(Index length)
      : n(length),
        k(std::min<Index>(n, 3)),
        t(normal<float>({1, rows, n}, 4)),
        out(ndv::empty<float>({n})),
        best(ndv::topk(t[0][0], k)),
        value(ndv::empty<float>({})),
        index(ndv::empty<Index>({})),
        order(static_cast<std::size_t>(n)) {}

  Index n;
  Index k;
  ndv::Tensor<float> t;
  ndv::Tensor<float> out;
  ndv::ValuesAndIndices<float> best;
  ndv::Tensor<float> value;
  ndv::Tensor<Index> index;
  std::vector<Index> order;
};

template <class Result>
double first_number(Result result) {
  if constexpr (std::is_pointer_v<Result>) {
    return *result;
  } else {
    return static_cast<double>(result);
  }
}

/// `ours(operands, j)` and `loop(operands, row)` each give their result, or where it lies.
void race(const Table& table, const std::string& call, auto ours, auto loop) {
  std::vector<std::string> cells{'`' + call + '`'};
  for (const Index length : parse_positive_integers(FLAGS_lengths, ',')) {
    Operands o(length);
    for (Index j = 0; j < rows; ++j) {
      const auto found = first_number(ours(o, j));
      const auto expected = first_number(loop(o, &o.t(0, j, 0)));
      if (std::fabs(found - expected) > 1e-4 * (1 + std::fabs(expected))) {
        throw std::runtime_error(call + " disagrees with the loop");
      }
    }
    const auto each_row = [](auto f) -> Call {
      return [=] {
        for (Index j = 0; j < rows; ++j) benchmark::DoNotOptimize(f(j));
      };
    };
    const std::vector<double> seconds =
        time_interleaved({each_row([&](Index j) { return ours(o, j); }),
                          each_row([&](Index j) { return loop(o, o.t.data() + j * o.n); })},
                         quick_effort);
    cells.push_back(format_number(seconds[0] / rows * 1e9) + " / " +
                    format_number(seconds[1] / rows * 1e9));
  }
  table.print_row(cells);
}

void race_softmax(const Table& table) {
  race(
      table, "argmax(softmax(row))",
      [](Operands& o, Index j) { return ndv::argmax(ndv::softmax(o.t[0][j])); },
      [](Operands& o, const float* x) {
        float* const p = o.out.data();
        softmax_by_hand(p, x, o.n);
        return std::max_element(p, p + o.n) - p;
      });
  race(
      table, "softmax_into",
      [](Operands& o, Index j) { return ndv::softmax_into(o.out, o.t[0][j]), o.out.data(); },
      [](Operands& o, const float* x) {
        return softmax_by_hand(o.out.data(), x, o.n), o.out.data();
      });
  race(
      table, "log_softmax_into",
      [](Operands& o, Index j) { return ndv::log_softmax_into(o.out, o.t[0][j]), o.out.data(); },
      [](Operands& o, const float* x) {
        const float total = logsumexp_by_hand(o.out.data(), x, o.n);
        return std::transform(x, x + o.n, o.out.data(), [=](float v) { return v - total; }) - o.n;
      });
  race(
      table, "logsumexp_into",
      [](Operands& o, Index j) {
        return ndv::logsumexp_into(o.value, o.t[0][j], 0), *o.value.data();
      },
      [](Operands& o, const float* x) { return logsumexp_by_hand(o.out.data(), x, o.n); });
}

void race_ranking(const Table& table) {
  const auto argmax_by_hand = [](Operands& o, const float* x) {
    return std::max_element(x, x + o.n) - x;
  };
  race(
      table, "argmax(row)", [](Operands& o, Index j) { return ndv::argmax(o.t[0][j]); },
      argmax_by_hand);
  race(
      table, "max_with_index_into",
      [](Operands& o, Index j) {
        return ndv::max_with_index_into(o.value, o.index, o.t[0][j], 0), *o.index.data();
      },
      argmax_by_hand);
  race(
      table, "topk_into, k = 3",
      [](Operands& o, Index j) {
        return ndv::topk_into(o.best.values, o.best.indices, o.t[0][j], o.k),
               o.best.indices(o.k - 1);
      },
      [](Operands& o, const float* x) {
        std::iota(o.order.begin(), o.order.end(), 0);
        std::ranges::partial_sort(o.order, o.order.begin() + o.k,
                                  [=](Index a, Index b) { return x[a] > x[b]; });
        return o.order[static_cast<std::size_t>(o.k - 1)];
      });
}

void race_arithmetic(const Table& table) {
  race(
      table, "sum(row)", [](Operands& o, Index j) { return ndv::sum(o.t[0][j]); },
      [](Operands& o, const float* x) { return std::accumulate(x, x + o.n, 0.F); });
  race(
      table, "multiply_into",
      [](Operands& o, Index j) { return ndv::multiply_into(o.out, o.t[0][j], 2.F), o.out.data(); },
      [](Operands& o, const float* x) {
        return std::transform(x, x + o.n, o.out.data(), [](float v) { return 2 * v; }) - o.n;
      });
}

void measure_rows() {
  std::cout << "ndview on " << ndv::simd_target() << '\n';
  std::vector<Table::Column> columns{
      {.title = "ns, ndview / by hand", .width = 22, .is_text = true}};
  for (const Index length : parse_positive_integers(FLAGS_lengths, ',')) {
    columns.push_back({.title = std::to_string(length) + " floats", .width = 11});
  }
  const Table table(columns);
  race_softmax(table);
  race_ranking(table);
  race_arithmetic(table);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_rows);
}
