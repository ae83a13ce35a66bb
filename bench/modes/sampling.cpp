#include <llama-cpp.h>

#include <cmath>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "benchmarks/support.hpp"
#include "harness/main.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"
#include "ndview/sampling.hpp"

namespace bench {
namespace {

constexpr const char* usage =
    R"(races Sampler against llama.cpp's sampler chain, from a row of 151,936 logits to a token.)";

constexpr ndv::index_t vocabulary = 151'936;

/// The filters are in llama.cpp's default order. Every row has temperature 1, which needs no step.
class LlamaSampler {
 public:
  explicit LlamaSampler(const ndv::SamplerOptions& options) {
    if (options.top_k > 0) add(llama_sampler_init_top_k(static_cast<int>(options.top_k)));
    if (options.top_p < 1) add(llama_sampler_init_top_p(static_cast<float>(options.top_p), 1));
    if (options.min_p > 0) add(llama_sampler_init_min_p(static_cast<float>(options.min_p), 1));
    add(llama_sampler_init_dist(1));
  }

  /// What `llama_sampler_sample` does with a context's logits. Returns how many tokens were left.
  ndv::index_t draw(const float* logits) {
    llama_token_data* const tokens = tokens_.data();
    for (llama_token i = 0; i < vocabulary; ++i) tokens[i] = {i, logits[i], 0};
    llama_token_data_array row{tokens, tokens_.size(), -1, false};
    llama_sampler_apply(chain_.get(), &row);
    return static_cast<ndv::index_t>(row.size);
  }

 private:
  void add(llama_sampler* step) { llama_sampler_chain_add(chain_.get(), step); }

  llama_sampler_ptr chain_{llama_sampler_chain_init(llama_sampler_chain_default_params())};
  std::vector<llama_token_data> tokens_{vocabulary};
};

void race(const Table& table, const std::string& title, const ndv::Tensor<float>& logits,
          const ndv::SamplerOptions& options) {
  ndv::Sampler ours(options);
  LlamaSampler theirs(options);
  const ndv::index_t kept = ours.candidates(logits).indices.size();
  // llama.cpp adds the probabilities one by one in float32, which moves the edge of a wide nucleus.
  if (std::abs(theirs.draw(logits.data()) - kept) > kept / 100)
    throw std::runtime_error("the kept tokens differ for " + title);
  const std::vector<double> seconds = time_interleaved(
      {[&] { static_cast<void>(ours(logits)); }, [&] { theirs.draw(logits.data()); }}, full_effort);
  table.print_row({title, std::to_string(kept), format_microseconds(seconds[0]),
                   format_microseconds(seconds[1]), format_number(seconds[1] / seconds[0])});
}

void measure_sampling() {
  std::cout << "ndview on " << ndv::simd_target() << "\n\n";
  const Table table(
      {{"filters", 32, true}, {"tokens kept"}, {"ndview us"}, {"llama.cpp us"}, {"times as fast"}});
  const auto peaked = normal<float>({vocabulary}, 5);
  const auto flat = normal<float>({vocabulary}, 2);
  race(table, "top-k 50", peaked, {.top_k = 50});
  race(table, "top-k 50, top-p 0.95, min-p 0.05", peaked,
       {.top_k = 50, .top_p = 0.95, .min_p = 0.05});
  race(table, "top-p 0.9", peaked, {.top_p = 0.9});
  race(table, "top-p 0.9, flat logits", flat, {.top_p = 0.9});
  race(table, "min-p 0.05", peaked, {.min_p = 0.05});
  race(table, "none", peaked, {});
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_sampling);
}
