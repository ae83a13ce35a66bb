#include <gflags/gflags.h>

#include <cstdint>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "benchmarks/support.hpp"
#include "harness/main.hpp"
#include "harness/peer_process.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"
#include "ndview/linalg.hpp"
#include "ndview/ndview.hpp"

DEFINE_string(filter, "", "only the rows whose matrix and operation, as printed, contain this");

namespace bench {
namespace {

constexpr const char* usage =
    R"(races sparse operations against SciPy and torch.sparse, each allocating its result.
It needs 4 GB.)";

constexpr Effort effort{
    .rounds = 11, .seconds_per_round = 1e-3, .seconds_per_call = 1.0, .checked_elements = 0};

struct Matrix {
  std::string layout;
  Index size;
  Index per_row;

  [[nodiscard]] std::string name() const {
    return layout + " " + std::to_string(size) + " " + std::to_string(per_row);
  }
};

class SparseRace {
 public:
  SparseRace() {
    std::cout << "ndview " << ndv::simd_target() << ", " << peers_.ask("versions") << '\n';
  }

  void against_peers() {
    const Table table({{"layout, side, per row", 24, true},
                       {"operation", 22, true},
                       {"ndview ms"},
                       {"peer ms", 8},
                       {"times faster"}});
    for (const Index per_row : {10, 200}) {
      along_axes(table, {"csr", 100'000, per_row}, &SparseRace::csr);
      along_axes(table, {"coo", 100'000, per_row}, &SparseRace::coo);
      products(table, {"csr", 100'000, per_row}, &SparseRace::csr);
      products(table, {"coo", 100'000, per_row}, &SparseRace::coo);
      for (const char* layout : {"coo", "shuffled_coo"}) {
        race(table, {layout, 100'000, per_row}, &SparseRace::coo, "to_csr", -1,
             [](const auto& s) { return ndv::to_csr(s); });
      }
      densify(table, {"csr", 8000, per_row}, &SparseRace::csr);
      densify(table, {"coo", 8000, per_row}, &SparseRace::coo);
    }
    along_axes(table, {"bsr", 100'000, 64}, &SparseRace::bsr);
    products(table, {"bsr", 100'000, 64}, &SparseRace::bsr);
    densify(table, {"bsr", 8000, 64}, &SparseRace::bsr);
  }

  void growth() {
    const Matrix small{"csr", 1'000'000, 1};
    const Matrix large{"csr", 1'000'000, 10};
    if (!is_chosen(large.name() + " growth")) return;
    const Csr few = csr(small);
    const Csr many = csr(large);
    std::cout << '\n';
    const Table table(
        {{"growth, csr 1000000", 0, true}, {"10^6 entries, ms"}, {"10^7, ms"}, {"ratio"}});
    for (const int axis : {1, 0}) {
      const auto on = [axis](const Csr& s) {
        return [&s, axis] { static_cast<void>(ndv::argmax(s, axis)); };
      };
      table.print_row(cells({"argmax, axis " + std::to_string(axis)}, {on(few), on(many)}));
    }
  }

  /// Products with a vector, each written by hand in two ways.
  void entries() {
    if (!is_chosen("csr entries")) return;
    std::cout << '\n';
    const Table table({{"layout, side, per row", 24, true},
                       {"loop", 22, true},
                       {"raw ms"},
                       {"entries() ms"},
                       {"ratio"}});
    for (const Index per_row : {10, 200}) {
      const Matrix matrix{"csr", 100'000, per_row};
      const Csr s = csr(matrix);
      const auto vector = normal<float>({matrix.size}, 1);
      const auto result = ndv::zeros<float>({matrix.size});
      const float* const x = vector.data();
      float* const y = result.data();
      const auto compare = [&](const char* title, auto body) {
        const auto raw = [&s, body] {
          const std::int32_t* const offsets = s.row_offsets().data();
          const std::int32_t* const columns = s.columns().data();
          const float* const values = s.values().data();
          for (Index row = 0, rows = s.extent(0); row < rows; ++row) {
            for (Index i = offsets[row]; i < offsets[row + 1]; ++i)
              body(row, columns[i], values[i]);
          }
        };
        const auto by_entries = [&s, body] {
          for (auto [index, value] : s.entries()) body(index[0], index[1], value);
        };
        table.print_row(cells({matrix.name(), title}, {raw, by_entries}));
      };
      compare("y[j] += v * x[i]", [=](Index i, Index j, float v) { y[j] += v * x[i]; });
      compare("y[i] += v * x[j]", [=](Index i, Index j, float v) { y[i] += v * x[j]; });
    }
  }

 private:
  using Csr = ndv::Csr<float, std::int32_t>;

  [[nodiscard]] static bool is_chosen(const std::string& row) {
    return row.find(FLAGS_filter) != std::string::npos;
  }

  void make(const Matrix& matrix) {
    if (std::exchange(made_, matrix.name()) != matrix.name()) peers_.ask("make " + made_);
  }

  template <class T>
  ndv::Tensor<T> load(const char* name) const {
    const ndv::AnyTensor file = ndv::load_npy(directory_ + "/" + name + ".npy");
    return ndv::clone(file.as<T>());
  }

  Csr csr(const Matrix& m) {
    make(m);
    return {{m.size, m.size},
            load<std::int32_t>("offsets"),
            load<std::int32_t>("indices"),
            load<float>("values")};
  }

  ndv::Bsr<float, std::int32_t> bsr(const Matrix& m) {
    make(m);
    return {{m.size, m.size},
            load<std::int32_t>("offsets"),
            load<std::int32_t>("indices"),
            load<float>("values")};
  }

  ndv::Coo<float, std::int32_t> coo(const Matrix& m) {
    make(m);
    return {{m.size, m.size}, load<std::int32_t>("indices").transpose(), load<float>("values")};
  }

  /// Adds the times of two calls, and the second over the first.
  static std::vector<std::string> cells(std::vector<std::string> row,
                                        const std::vector<Call>& calls) {
    const std::vector<double> seconds = time_interleaved(calls, effort);
    for (const double each : seconds) row.push_back(format_number(each * 1e3));
    row.push_back(format_number(seconds[1] / seconds[0]));
    return row;
  }

  template <class Result>
  void check(const Result& result) {
    const std::string path = directory_ + "/result.npy";
    if constexpr (requires { result.nnz(); }) {
      ndv::save_npy(path, ndv::to_csr(result).values());
    } else {
      ndv::save_npy(path, result);
    }
    peers_.ask("check");
  }

  /// An `axis` of -1 is none.
  template <class S, class Operation>
  void race(const Table& table, const Matrix& matrix, S (SparseRace::*get)(const Matrix&),
            const std::string& name, int axis, Operation operation) {
    const std::string title = axis < 0 ? name : name + ", axis " + std::to_string(axis);
    if (!is_chosen(matrix.name() + " " + title)) return;
    const S s = (this->*get)(matrix);
    peers_.ask("prepare " + name + " " + std::to_string(axis));
    check(operation(s));
    table.print_row(cells({matrix.name(), title},
                          {[&] { static_cast<void>(operation(s)); }, [&] { peers_.ask("run"); }}));
  }

  template <class S>
  void along_axes(const Table& table, const Matrix& matrix, S (SparseRace::*get)(const Matrix&)) {
    for (const int axis : {1, 0}) {
      race(table, matrix, get, "softmax_stored", axis,
           [=](const S& s) { return ndv::softmax_stored(s, axis); });
      race(table, matrix, get, "argmax", axis, [=](const S& s) { return ndv::argmax(s, axis); });
      race(table, matrix, get, "sum", axis, [=](const S& s) { return ndv::sum(s, axis); });
    }
  }

  template <class S>
  void products(const Table& table, const Matrix& matrix, S (SparseRace::*get)(const Matrix&)) {
    for (const Index width : {1, 8, 64}) {
      const auto dense = normal<float>({matrix.size, width}, 1);
      const auto transposed = ndv::clone(dense.transpose());
      ndv::save_npy(directory_ + "/dense.npy", dense);
      const std::string size = std::to_string(width);
      race(table, matrix, get, "times_dense_" + size, -1,
           [&](const S& s) { return ndv::matmul(s, dense); });
      race(table, matrix, get, "dense_times_" + size, -1,
           [&](const S& s) { return ndv::matmul(transposed, s); });
    }
  }

  template <class S>
  void densify(const Table& table, const Matrix& matrix, S (SparseRace::*get)(const Matrix&)) {
    race(table, matrix, get, "to_dense", -1, [](const S& s) { return ndv::to_dense(s); });
  }

  PeerProcess peers_{NDVIEW_BENCH_PYTHON, NDVIEW_BENCH_SCRIPT};
  std::string directory_ = peers_.ask("where");
  std::string made_;
};

void measure_sparse() {
  SparseRace race;
  race.against_peers();
  race.entries();
  race.growth();
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_sparse);
}
