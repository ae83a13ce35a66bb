// The cv::Mat of OpenCV 4 and 5.
#pragma once

#include <opencv2/core.hpp>

#include <climits>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include "ndview/interop/common/foreign.hpp"
#include "ndview/view.hpp"

namespace ndv {

/// Options of `to_opencv`.
struct OpencvOptions {
  /// Whether the last axis becomes the Mat's channels. By default it does at rank 3 only, as in
  /// OpenCV's Python bindings.
  std::optional<bool> channels_last = {};
  /// Lets read-only elements pass. A Mat cannot mark them so: the caller promises not to write.
  bool as_input = false;
};

namespace detail::inline NDVIEW_BUILD {

inline constexpr TypeCode opencv_depths[] = {
    {DType::uint8, CV_8U},      {DType::int8, CV_8S},      {DType::uint16, CV_16U},
    {DType::int16, CV_16S},     {DType::int32, CV_32S},    {DType::float16, CV_16F},
    {DType::float32, CV_32F},   {DType::float64, CV_64F},
#if CV_VERSION_MAJOR >= 5
    {DType::bfloat16, CV_16BF}, {DType::boolean, CV_Bool}, {DType::uint64, CV_64U},
    {DType::int64, CV_64S},     {DType::uint32, CV_32U},
#endif
};

#if CV_VERSION_MAJOR >= 5
inline constexpr int opencv_min_rank = 0;
inline constexpr int opencv_max_rank = cv::MatShape::MAX_DIMS;
#else
inline constexpr int opencv_min_rank = 2;
inline constexpr int opencv_max_rank = 32;
#endif

inline Layout opencv_layout(const cv::Mat& mat) {
  const index_t element_bytes = CV_ELEM_SIZE1(mat.type());
  if (mat.dims == 0 && mat.empty()) return empty_layout(2);
  Layout layout;
  for (int axis = 0; axis < mat.dims; ++axis) {
    layout.append(mat.size[axis], stride_in_elements("from_opencv", mat.step[axis], element_bytes));
  }
  if (mat.channels() > 1) layout.append(mat.channels(), 1);
  return strided("from_opencv", layout.shape, layout.strides, element_bytes);
}

/// Lets a Mat's reference count hold an Owner. Whatever it is asked to allocate, OpenCV's own does.
class OwnerAllocator final : public cv::MatAllocator {
 public:
  static void attach(cv::Mat& mat, Owner owner) {
    // Never destroyed, since a Mat may itself be static.
    static const auto* const allocator = new OwnerAllocator;
    auto share = std::make_unique<Owner>(std::move(owner));
    mat.u = new cv::UMatData(allocator);
    mat.u->data = mat.u->origdata = mat.data;
    mat.u->size = static_cast<std::size_t>(mat.dataend - mat.data);
    mat.u->userdata = share.release();
    mat.u->refcount = 1;
  }

  cv::UMatData* allocate(int dims, const int* sizes, int type, void* data, std::size_t* steps,
                         cv::AccessFlag access, cv::UMatUsageFlags usage) const override {
    return cv::Mat::getStdAllocator()->allocate(dims, sizes, type, data, steps, access, usage);
  }

  bool allocate(cv::UMatData* data, cv::AccessFlag access,
                cv::UMatUsageFlags usage) const override {
    return cv::Mat::getStdAllocator()->allocate(data, access, usage);
  }

  void deallocate(cv::UMatData* data) const override {
    delete static_cast<Owner*>(data->userdata);
    delete data;
  }
};

/// The layout of a view's pixels: without the axis of channels, and of a rank that a Mat can have.
inline Layout pixel_layout(const Layout& of_view, bool channels_last) {
  Layout pixels = of_view;
  if (channels_last) {
    if (of_view.rank() == 0 || of_view.shape[-1] < 1 || of_view.shape[-1] > CV_CN_MAX) {
      fail(ErrorKind::shape, "to_opencv",
           {"shape ", of_view.shape, " does not end in 1 to ", CV_CN_MAX,
            " channels; pass {.channels_last = false}"});
    }
    if (of_view.size() != 0 && of_view.shape[-1] > 1 && of_view.strides[-1] != 1) {
      fail_inexpressible("to_opencv", of_view, "does not keep a pixel's channels together");
    }
    pixels = without_axis(of_view, of_view.rank() - 1);
  }
  if (pixels.rank() > opencv_max_rank) {
    fail(
        ErrorKind::shape, "to_opencv",
        {"shape ", of_view.shape, " has more than a Mat's ", opencv_max_rank, " axes; reshape it"});
  }
  // Only as a column can a single axis have gaps.
  const bool has_gaps = !is_row_major(of_view);
  while (pixels.rank() < (has_gaps ? 2 : opencv_min_rank)) pixels.append(1, 0);
  return pixels;
}

inline cv::Mat export_mat(const AnyView& x, Owner owner, const OpencvOptions& options) {
  constexpr const char* operation = "to_opencv";
  const int depth = code_of(operation, "OpenCV", opencv_depths, x.dtype());
  if (x.is_read_only() && !options.as_input) {
    fail(ErrorKind::read_only, operation,
         {"a Mat cannot mark the elements of shape ", x.shape(),
          " read-only; pass {.as_input = true}, or clone them"});
  }
  const bool channels_last = options.channels_last.value_or(x.rank() == 3);
  const Layout pixels = pixel_layout(layout_of(x), channels_last);
  const int channels = channels_last ? static_cast<int>(x.extent(-1)) : 1;

  int sizes[max_rank] = {};
  std::size_t steps[max_rank] = {};
  // A Mat's pixels are adjacent along its last axis, and each other axis steps over the later ones.
  index_t least_stride = channels;
  for (int axis = pixels.rank() - 1; axis >= 0; --axis) {
    const index_t extent = pixels.extent(axis);
    if (extent > INT_MAX) {
      fail(ErrorKind::overflow, operation, {"shape ", x.shape(), " overflows a Mat's int sizes"});
    }
    const index_t stride = extent == 1 || x.empty() ? least_stride : pixels.stride(axis);
    if (axis == pixels.rank() - 1 ? stride != least_stride : stride < least_stride) {
      fail_inexpressible(operation, layout_of(x), "is not row-major with gaps between rows only");
    }
    sizes[axis] = static_cast<int>(extent);
    steps[axis] = static_cast<std::size_t>(stride * storage_bytes(operation, x.dtype()));
    least_stride = stride * extent;
  }
  if (x.empty()) return {pixels.rank(), sizes, CV_MAKETYPE(depth, channels)};
  cv::Mat mat(pixels.rank(), sizes, CV_MAKETYPE(depth, channels), exported_data(operation, x),
              steps);
  if (owner) OwnerAllocator::attach(mat, std::move(owner));
  return mat;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A tensor that shares a Mat's elements, as another Mat would. It has the Mat's axes, and then one
/// for the channels if there are several.
[[nodiscard]] inline AnyTensor from_opencv(const cv::Mat& mat) {
  const DType dtype = detail::dtype_with_code(detail::opencv_depths, mat.depth());
  if (dtype == DType::undefined) {
    detail::fail(ErrorKind::unsupported, "from_opencv", {"no dtype has depth ", mat.depth()});
  }
  return {detail::foreign_view("from_opencv", mat.data, dtype, detail::opencv_layout(mat)),
          std::make_shared<cv::Mat>(mat)};
}

/// A Mat over the elements of `x`: it shares the buffer of a tensor, and borrows that of a view.
/// One axis gives a column in OpenCV 4. An error if `x` is not row-major but for gaps between rows,
/// or is read-only and not passed `as_input`.
template <detail::Dense X>
[[nodiscard]] cv::Mat to_opencv(const X& x, const OpencvOptions& options = {}) {
  return detail::export_mat(AnyView(x), detail::owner_of(x), options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
