#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "ctc/ctc.hpp"
#include "harness/main.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"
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
  const auto x = examples::synthetic_detections()[0];
  const ndv::Letterbox fit({720, 1280}, {640, 640});
  race(
      table, "YOLO detections, 1x84x8400",
      [&] { return examples::decode_yolo(x, fit, 0.25F, 0.7); },
      [&] { return by_hand::decode_yolo(x.data(), x.extent(0) - 4, x.extent(1), 0.25F, 0.7); },
      [](const auto& ours, const auto& theirs) {
        for (ndv::index_t i = 0; i < ours.scores.size() && i < std::ssize(theirs); ++i) {
          const by_hand::Detection found{
              {ours.boxes(i, 0), ours.boxes(i, 1), ours.boxes(i, 2), ours.boxes(i, 3)},
              ours.scores(i),
              ours.classes(i)};
          if (found != theirs.data()[i]) return false;
        }
        return ours.scores.size() == std::ssize(theirs);
      });
}

void race_segmentation(const Table& table) {
  const auto x = examples::synthetic_scene()[0];
  race(
      table, "label image, 1x21x128x128",
      [&] { return ndv::resize_argmax<std::uint8_t>(x, {4 * x.extent(1), 4 * x.extent(2)}, 0); },
      [&] { return by_hand::label_image(x.data(), x.extent(0), x.extent(1), x.extent(2)); },
      [](const auto& ours, const auto& theirs) { return ndv::to_vector(ours) == theirs; });
}

void race_ctc(const Table& table, const std::string& name, const ndv::Tensor<float>& batch) {
  const auto x = batch[0];
  race(
      table, name, [&] { return examples::decode_ctc(x, 0); },
      [&] { return by_hand::decode_ctc(x.data(), x.extent(0), x.extent(1), 0); }, std::equal_to{});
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
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_pipelines);
}
