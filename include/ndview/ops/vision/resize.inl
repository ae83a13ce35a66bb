// The kernels of resampling, for one target.

#include "ndview/ops/vision/blend_rows.inl"
#include "ndview/ops/vision/halve.inl"
#include "ndview/ops/vision/interleaved.inl"
#include "ndview/ops/vision/planar.inl"
