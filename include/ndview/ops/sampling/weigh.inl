// Summing the weights of the tokens that a cutoff keeps, for each target.

/// Stores the weights of four vectors of logits, and returns their sum. A logit that is not above
/// its bound has none.
template <int... Each>
NDVIEW_INLINE Vec<float> weigh_group(std::integer_sequence<int, Each...> /*vectors*/,
                                     float* weights, const float* logits, const float* bounds,
                                     Vec<float> maximum, const Exponential<float>& exponential) {
  constexpr index_t w = vector_size<float>;
  const Vec<float> zero = splat(0.0F);
  Vec<float> x[] = {load(logits + Each * w)...};
  const Mask<float> kept[] = {x[Each] > load(bounds + Each * w)...};
  if (to_bits((kept[Each] || ...)) == 0) {
    (store(weights + Each * w, zero), ...);
    return zero;
  }
  ((x[Each] = opaque(x[Each] - maximum)), ...);
  exponential(x);
  ((x[Each] = select(kept[Each], x[Each], zero)), ...);
  (store(weights + Each * w, x[Each]), ...);
  return opaque(opaque(x[0] + x[1]) + opaque(x[2] + x[3]));
}

/// The order of the additions is fixed, so a cutoff that keeps more never gives a smaller sum.
inline void weigh_tokens(const WeighJob& given) {
  constexpr index_t group = 4 * vector_size<float>;
  const WeighJob job = given;  // a copy cannot alias the sums
  const Exponential<float> exponential(job.scale);
  const Vec<float> maximum = splat(job.maximum);

  // A window on these gives each position its bound: before the cutoff's end, a tie is above it.
  const float masked = -infinity_of<float>();
  const float just_below = std::nextafter(job.cutoff.logit, masked);
  float bounds[2 * group];
  float last_group[group];
  for (index_t i = 0; i < group; ++i) {
    bounds[i] = just_below;
    bounds[group + i] = job.cutoff.logit;
    last_group[i] = masked;
  }
  const index_t whole = job.count / group * group;
  std::memcpy(last_group, job.logits + whole,
              static_cast<std::size_t>(job.count - whole) * sizeof(float));

  for (index_t first = 0; first < job.count; first += tokens_per_sum) {
    Vec<float> sum = splat(0.0F);
    for (index_t i = first; i < smaller(first + tokens_per_sum, job.count); i += group) {
      sum = sum + weigh_group(std::make_integer_sequence<int, 4>(), job.weights + (i - first),
                              i < whole ? job.logits + i : last_group,
                              bounds + larger(0, smaller(group - (job.cutoff.end - i), group)),
                              maximum, exponential);
    }
    job.sums[first / tokens_per_sum] = first_element(sum_across(sum));
  }
}
