#include "ndview/vision.hpp"

#include <gflags/gflags.h>

#include <array>
#include <cstdint>
#include <functional>
#include <iostream>
#include <opencv2/dnn.hpp>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "benchmarks/support.hpp"
#include "harness/main.hpp"
#include "harness/peer_process.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"

DEFINE_string(filter, "", "only the rows whose title contains this");

namespace bench {
namespace {

using ndv::index_t;
using ndv::Interpolation;
using std::to_string;

constexpr const char* usage =
    R"(races the vision functions against PyTorch and OpenCV on one thread. Each allocates its result,
but OpenCV keeps its own. "vs" is how many times as fast ndview is.)";

/// One call of each library. `pytorch` is a request to its process, and the peers may be left out.
struct Entry {
  std::string title;
  std::function<ndv::AnyTensor()> ndview;
  std::string pytorch;
  Call opencv;
  /// The mean distance from PyTorch's result that still counts as the same.
  double tolerance = 0;
};

class VisionRace {
 public:
  void give(const std::string& name, const ndv::AnyTensor& array) const {
    ndv::save_npy(directory_ + "/" + name + ".npy", array);
  }

  void row(const Entry& entry) {
    if (entry.title.find(FLAGS_filter) == std::string::npos) return;
    std::vector<Batch> calls{repeated([&] { entry.ndview(); })};
    if (entry.opencv) calls.push_back(repeated(entry.opencv));
    if (!entry.pytorch.empty()) {
      python_.ask(entry.pytorch);
      python_.ask("save");
      const auto expected = ndv::cast<double>(ndv::load_npy(directory_ + "/result.npy"));
      if (ndv::mean(ndv::abs(ndv::subtract(ndv::cast<double>(entry.ndview()), expected))) >
          entry.tolerance)
        throw std::runtime_error("the results differ for " + entry.title);
      calls.emplace_back([&](int repeats) { python_.ask("run " + to_string(repeats)); });
    }
    const std::vector<double> seconds = time_in_batches(calls);
    const auto lead = [&](bool races, double peer) {
      return format_number(races ? std::optional(peer / seconds[0]) : std::nullopt);
    };
    table_.print_row({entry.title, format_microseconds(seconds[0]),
                      lead(!entry.pytorch.empty(), seconds.back()),
                      lead(entry.opencv != nullptr, seconds[1])});
  }

  void summarise() {
    std::cout << "\nndview " << ndv::simd_target() << ", " << python_.ask("versions") << ", OpenCV "
              << CV_VERSION << '\n';
  }

 private:
  PeerProcess python_{NDVIEW_BENCH_PYTHON, NDVIEW_BENCH_SCRIPT};
  std::string directory_ = python_.ask("where");
  Table table_{{{"operation", 54, true}, {"ndview us"}, {"vs PyTorch"}, {"vs OpenCV"}}};
};

/// Each object is seen by about `per_object` boxes, as by a detector's neighbouring anchors.
void race_nms(VisionRace& race, index_t count, index_t per_object) {
  constexpr float iou = 0.5F;
  const auto objects =
      ndv::add(ndv::multiply(uniform<float>({count / per_object, 4}, 0, 1), {640, 640, 100, 100}),
               {0, 0, 20, 20});
  const auto seen = ndv::add(ndv::repeat(objects, per_object, 0), normal<float>({count, 4}, 2));
  const auto boxes = ndv::box_convert(seen, ndv::BoxFormat::cxcywh, ndv::BoxFormat::xyxy);
  const auto scores = ndv::cast<float>(ndv::add(ndv::argsort(uniform<double>({count}, 0, 1)), 1));
  const auto classes = ndv::repeat(ndv::mod(ndv::arange(count / per_object), 80), per_object, 0);
  race.give("boxes", boxes);
  race.give("scores", scores);
  race.give("classes", classes);

  std::vector<cv::Rect2d> rectangles;
  for (const auto box : boxes.with_rank<2>())
    rectangles.emplace_back(box[0], box[1], box[2] - box[0], box[3] - box[1]);
  const auto score_list = ndv::to_vector(scores);
  const auto class_list = ndv::to_vector(ndv::cast<int>(classes));
  std::vector<int> kept;
  const std::string title =
      "nms, " + to_string(count) + " boxes, " + to_string(per_object) + " an object";
  race.row({title, [&] { return ndv::nms(boxes, scores, iou); }, "nms " + to_string(iou),
            [&] { cv::dnn::NMSBoxes(rectangles, score_list, 0, iou, kept); }});
  if (per_object == 1) return;
  race.row({"batched_" + title, [&] { return ndv::batched_nms(boxes, scores, classes, iou); },
            "batched_nms " + to_string(iou),
            [&] { cv::dnn::NMSBoxesBatched(rectangles, score_list, class_list, 0, iou, kept); }});
}

enum class Pixels { interleaved, planar };

template <class T>
void race_resize(VisionRace& race, Pixels pixels, index_t channels, cv::Size from, cv::Size to,
                 Interpolation mode = Interpolation::linear, bool antialias = false) {
  const bool is_planar = pixels == Pixels::planar;
  const auto image = uniform<T>(is_planar ? ndv::Shape{channels, from.height, from.width}
                                          : ndv::Shape{from.height, from.width, channels},
                                0, 255);
  const ndv::ResizeOptions options{.mode = mode,
                                   .antialias = antialias,
                                   .axes = is_planar ? ndv::Shape{1, 2} : ndv::Shape{0, 1}};
  race.give("image", image);

  // OpenCV takes a planar image a plane at a time, and has no antialiasing.
  std::vector<cv::Mat> results(static_cast<std::size_t>(is_planar ? channels : 1));
  const int type = CV_MAKETYPE(cv::DataType<T>::depth, is_planar ? 1 : static_cast<int>(channels));
  const auto index = static_cast<std::size_t>(mode);
  const Call opencv = [&] {
    T* plane = image.data();
    for (cv::Mat& result : results) {
      cv::resize(cv::Mat(from, type, plane), result, to, 0, 0,
                 std::array{cv::INTER_NEAREST, cv::INTER_LINEAR, cv::INTER_CUBIC}[index]);
      plane += from.area();
    }
  };
  const std::string name = std::array{"nearest", "bilinear", "bicubic"}[index];
  const std::string layout = is_planar ? "chw" : "hwc";
  const auto text = [](cv::Size size, const char* by) {
    return to_string(size.height) + by + to_string(size.width);
  };
  race.row({name + (antialias ? " antialiased " : " ") + (sizeof(T) == 1 ? "u8 " : "f32 ") +
                layout + " " + to_string(channels) + ", " + text(from, "x") + " to " +
                text(to, "x"),
            [&] { return ndv::resize(image, {to.height, to.width}, options); },
            "resize " + layout + " " + name + (antialias ? " 1 " : " 0 ") + text(to, " "),
            antialias ? nullptr : opencv, sizeof(T) == 1 ? 0.5 : 0.01});
}

void race_resizes(VisionRace& race) {
  using Byte = std::uint8_t;
  using enum Pixels;
  race_resize<Byte>(race, interleaved, 3, {1920, 1080}, {640, 640});
  race_resize<Byte>(race, interleaved, 3, {1920, 1080}, {224, 224});
  race_resize<Byte>(race, interleaved, 3, {1280, 720}, {640, 360});
  race_resize<Byte>(race, interleaved, 3, {640, 480}, {224, 224});
  race_resize<Byte>(race, interleaved, 3, {500, 375}, {1066, 800});
  race_resize<Byte>(race, interleaved, 4, {1280, 720}, {640, 640});
  race_resize<Byte>(race, interleaved, 4, {1280, 720}, {640, 360});
  race_resize<float>(race, planar, 1, {1280, 720}, {640, 360});
  race_resize<Byte>(race, planar, 3, {1280, 720}, {640, 640});
  race_resize<Byte>(race, planar, 1, {1280, 720}, {640, 360});
  race_resize<float>(race, interleaved, 3, {1280, 720}, {640, 640});
  race_resize<float>(race, interleaved, 3, {640, 480}, {224, 224});
  race_resize<float>(race, interleaved, 64, {64, 64}, {128, 128});
  race_resize<float>(race, planar, 3, {640, 480}, {224, 224});
  race_resize<float>(race, planar, 21, {128, 128}, {512, 512});
  for (const Interpolation mode : {Interpolation::nearest, Interpolation::cubic}) {
    race_resize<Byte>(race, interleaved, 3, {1280, 720}, {640, 640}, mode);
    race_resize<float>(race, planar, 3, {224, 224}, {640, 480}, mode);
  }
  for (const Interpolation mode : {Interpolation::linear, Interpolation::cubic}) {
    race_resize<Byte>(race, interleaved, 3, {1920, 1080}, {224, 224}, mode, true);
    race_resize<Byte>(race, interleaved, 4, {640, 480}, {341, 256}, mode, true);
    race_resize<float>(race, planar, 3, {1280, 720}, {224, 224}, mode, true);
  }
}

void race_resize_argmax(VisionRace& race) {
  const auto logits = normal<float>({1, 21, 128, 128}, 3);
  race.give("image", logits);
  race.row({"resize_argmax, 1x21x128x128 to 512x512",
            [&] { return ndv::resize_argmax<std::uint8_t>(logits, {512, 512}, 1); },
            "resize_argmax 512 512", nullptr, 1e-3});
}

/// OpenCV's function has one scale for all the channels, so it does less.
void race_normalize(VisionRace& race, int side) {
  const auto image = uniform<std::uint8_t>({side, side, 3}, 0, 256);
  const cv::Mat picture(side, side, CV_8UC3, image.data());
  cv::Mat blob;
  race.row(
      {"normalize_image, " + to_string(side) + "x" + to_string(side) + "x3",
       [&] {
         return ndv::normalize_image(image.flip(-1), {0.485, 0.456, 0.406}, {0.229, 0.224, 0.225});
       },
       "",
       [&] { cv::dnn::blobFromImage(picture, blob, 1 / 57.6, {}, {123.7, 116.3, 103.5}, true); }});
}

void measure_vision() {
  keep_freed_memory();
  cv::setNumThreads(1);
  VisionRace race;
  for (const index_t count : {300, 5000, 25000}) {
    for (const index_t per_object : {20, 1}) race_nms(race, count, per_object);
  }
  race_resizes(race);
  race_resize_argmax(race);
  for (const int side : {224, 640}) race_normalize(race, side);
  race.summarise();
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_vision);
}
