// Shapes and indices for the models, in integers too wide to overflow.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "ndview/core/layout/shape.hpp"

namespace ndv::fuzz {

using Wide = __int128;
using List = std::vector<Wide>;

inline List list_of(const Shape& shape) { return {shape.begin(), shape.end()}; }

inline Shape shape_of(const List& list) {
  Shape shape;
  for (const Wide entry : list) shape.push_back(static_cast<index_t>(entry));
  return shape;
}

/// Saturates far beyond any valid size.
inline Wide product(const List& extents) {
  Wide size = 1;
  for (const Wide extent : extents) size = std::clamp(size * extent, Wide{-1}, Wide{1} << 63);
  return size;
}

inline Wide ravel(const List& index, const List& shape) {
  Wide flat = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) flat = flat * shape[axis] + index[axis];
  return flat;
}

inline List unravel(Wide flat, List shape) {
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    flat /= std::exchange(shape[axis], flat % shape[axis]);
  }
  return shape;
}

inline List with(List list, std::size_t axis, Wide value) {
  list[axis] = value;
  return list;
}

inline List inserted(List list, std::size_t axis, Wide value) {
  list.insert(list.begin() + static_cast<std::ptrdiff_t>(axis), value);
  return list;
}

inline List without(List list, std::size_t axis) {
  list.erase(list.begin() + static_cast<std::ptrdiff_t>(axis));
  return list;
}

/// Whether no extent is negative, and the product of those that are not 0 is at most `most`.
inline bool has_at_most(Wide most, List shape) {
  if (std::any_of(shape.begin(), shape.end(), [](Wide extent) { return extent < 0; })) return false;
  std::erase(shape, 0);
  return product(shape) <= most;
}

/// The first, middle and last elements of a shape, and the second and last along each axis.
inline std::vector<List> probes(const List& shape) {
  if (std::count(shape.begin(), shape.end(), 0) > 0) return {};
  std::vector<List> indices(3, List(shape.size()));
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    indices[1][axis] = shape[axis] / 2;
    indices[2][axis] = shape[axis] - 1;
    if (shape[axis] == 1) continue;
    indices.emplace_back(shape.size())[axis] = 1;
    indices.emplace_back(shape.size())[axis] = shape[axis] - 1;
  }
  return indices;
}

}  // namespace ndv::fuzz
