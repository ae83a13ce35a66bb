#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "ctc/ctc.hpp"
#include "harness/main.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"
#include "sampling/sampling.hpp"
#include "segmentation/segmentation.hpp"
#include "support/by_hand.hpp"
#include "support/synthetic.hpp"
#include "yolo/yolo.hpp"

namespace bench {
namespace {

namespace by_hand = examples::by_hand;

constexpr const char* usage =
    R"(races the pipelines in examples/ against the loops in examples/support/by_hand.hpp, both
built with the same flags. Each call allocates its result, and the results must be equal.)";

/// Times two functions, and prints their row once `agree` has accepted their last results.
template <class Ours, class Theirs, class Agree>
void race(const Table& table, const std::string& name, Ours ours, Theirs theirs, Agree agree) {
  auto our_result = ours();
  auto their_result = theirs();
  const std::vector<double> seconds = time_interleaved(
      {[&] { our_result = ours(); }, [&] { their_result = theirs(); }}, full_effort);
  if (!agree(our_result, their_result)) throw std::runtime_error("the results differ for " + name);
  table.print_row({name, format_microseconds(seconds[0]), format_microseconds(seconds[1]),
                   format_number(seconds[1] / seconds[0])});
}

void race_yolo(const Table& table) {
  constexpr float threshold = 0.25F;
  const auto x = examples::synthetic_detections()[0];
  race(
      table, "YOLO candidates, 1x84x8400", [&] { return examples::decode_yolo(x, threshold); },
      [&] { return by_hand::decode_yolo(x.data(), x.extent(0) - 4, x.extent(1), threshold); },
      [](const auto& ours, const auto& theirs) {
        return theirs == by_hand::Candidates{ndv::to_vector(ours.boxes),
                                             ndv::to_vector(ours.scores),
                                             ndv::to_vector(ours.classes)};
      });
}

void race_segmentation(const Table& table) {
  const auto x = examples::synthetic_scene()[0];
  race(
      table, "label image, 1x21x512x512", [&] { return examples::label_image(x); },
      [&] { return by_hand::label_image(x.data(), x.extent(0), x.size_from(1)); },
      [](const auto& ours, const auto& theirs) { return ndv::to_vector(ours) == theirs; });
}

void race_ctc(const Table& table, const std::string& name, const ndv::Tensor<float>& batch) {
  const auto x = batch[0];
  race(
      table, name, [&] { return examples::decode_ctc(x, 0); },
      [&] { return by_hand::decode_ctc(x.data(), x.extent(0), x.extent(1), 0); }, std::equal_to{});
}

void race_sampling(const Table& table) {
  const auto x = examples::synthetic_next_token().at(0, 0);
  const examples::Sampling settings;
  by_hand::Sampler sampler(settings.temperature, settings.top_k, settings.top_p);
  std::mt19937 our_engine;
  std::mt19937 their_engine;
  const auto ours = [&] { return examples::sample_token(x, settings, our_engine); };
  const auto theirs = [&] { return sampler.sample(x.data(), x.size(), their_engine); };
  race(table, "sampling, 1x1x151936", ours, theirs, [&](auto /*ours*/, auto /*theirs*/) {
    // The two have drawn different numbers of times by now.
    their_engine = our_engine;
    for (int draw = 0; draw < 200; ++draw) {
      if (ours() != theirs()) return false;
    }
    return true;
  });
}

void measure_pipelines() {
  const Table table({{.title = "pipeline", .width = 28, .is_text = true},
                     {"ndview us"},
                     {"by hand us"},
                     {"times as fast"}});
  race_yolo(table);
  race_segmentation(table);
  race_ctc(table, "CTC of speech, 1x500x32", examples::synthetic_speech());
  race_ctc(table, "CTC of text, 1x80x6625", examples::synthetic_ctc(80, 6625));
  race_sampling(table);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_pipelines);
}
