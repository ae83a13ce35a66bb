// Stockham's transform, with one signal in each element of a vector, so that nothing is shuffled.

template <VectorFloat F>
struct Complexes {
  Vec<F> re, im;
};

template <VectorFloat F>
NDVIEW_INLINE Complexes<F> operator+(const Complexes<F>& a, const Complexes<F>& b) {
  return {a.re + b.re, a.im + b.im};
}

template <VectorFloat F>
NDVIEW_INLINE Complexes<F> operator-(const Complexes<F>& a, const Complexes<F>& b) {
  return {a.re - b.re, a.im - b.im};
}

template <VectorFloat F>
NDVIEW_INLINE Complexes<F> operator*(double factor, const Complexes<F>& a) {
  return {splat(static_cast<F>(factor)) * a.re, splat(static_cast<F>(factor)) * a.im};
}

/// Sets `low` to a - ib, and `high` to a + ib.
template <VectorFloat F>
NDVIEW_INLINE void set_pair(Complexes<F>& low, Complexes<F>& high, const Complexes<F> a,
                            const Complexes<F> b) {
  low = {a.re + b.im, a.im - b.re};
  high = {a.re - b.im, a.im + b.re};
}

/// The transform of `Radix` points, in place.
template <int Radix, VectorFloat F>
NDVIEW_INLINE void butterfly(Complexes<F> (&x)[Radix]) {
  const Complexes<F> first = x[0];
  if constexpr (Radix == 2) {
    x[0] = first + x[1];
    x[1] = first - x[1];
  } else if constexpr (Radix == 3) {
    constexpr double sin_120 = 0.86602540378443865;
    const Complexes<F> sum = x[1] + x[2];
    x[0] = first + sum;
    set_pair(x[1], x[2], first - 0.5 * sum, sin_120 * (x[1] - x[2]));
  } else if constexpr (Radix == 4) {
    const Complexes<F> even = first + x[2];
    const Complexes<F> odd = x[1] + x[3];
    set_pair(x[1], x[3], first - x[2], x[1] - x[3]);
    x[0] = even + odd;
    x[2] = even - odd;
  } else {
    constexpr double cos_72 = 0.30901699437494742;
    constexpr double cos_144 = -0.80901699437494742;
    constexpr double sin_72 = 0.95105651629515357;
    constexpr double sin_144 = 0.58778525229247313;
    const Complexes<F> a = x[1] + x[4];
    const Complexes<F> b = x[2] + x[3];
    const Complexes<F> c = x[1] - x[4];
    const Complexes<F> d = x[2] - x[3];
    x[0] = first + (a + b);
    set_pair(x[1], x[4], first + (cos_72 * a + cos_144 * b), sin_72 * c + sin_144 * d);
    set_pair(x[2], x[3], first + (cos_144 * a + cos_72 * b), sin_144 * c - sin_72 * d);
  }
}

/// Stores `x` times `root`, which is null for 1.
template <VectorFloat F>
NDVIEW_INLINE void store_turned(Planes<F> to, index_t at, const Complexes<F>& x, const F* root) {
  if (root == nullptr) {
    store(to.re + at, x.re);
    store(to.im + at, x.im);
  } else {
    store(to.re + at, multiply_add(x.re, splat(root[0]), x.im * splat(-root[1])));
    store(to.im + at, multiply_add(x.re, splat(root[1]), x.im * splat(root[0])));
  }
}

/// Splits each of the `count` interleaved transforms in `job.signal` into one for each `K`, and
/// returns how many there then are.
template <VectorFloat F, int... K>
index_t stockham_pass(StockhamJob<F>& job, index_t count,
                      std::integer_sequence<int, K...> /*radix*/) {
  constexpr int radix = sizeof...(K);
  const auto [n, roots, from, to] = job;
  const index_t run = count * stockham_width<F>;
  const index_t points = n / count / radix;
  for (index_t p = 0; p < points; ++p) {
    for (index_t i = 0; i < run; i += vector_size<F>) {
      Complexes<F> x[] = {{load(from.re + (p + K * points) * run + i),
                           load(from.im + (p + K * points) * run + i)}...};
      butterfly<radix>(x);
      (store_turned(to, (p * radix + K) * run + i, x[K],
                    K * p == 0 ? nullptr : roots + K * p * count * 2),
       ...);
    }
  }
  job.signal = to;
  job.spare = from;
  return count * radix;
}

/// Returns the planes that hold the result.
template <VectorFloat F>
Planes<F> stockham(StockhamJob<F> job) {
  for (index_t count = 1; count < job.n;) {
    const index_t left = job.n / count;
    count = left % 4 == 0   ? stockham_pass(job, count, std::make_integer_sequence<int, 4>())
            : left % 2 == 0 ? stockham_pass(job, count, std::make_integer_sequence<int, 2>())
            : left % 3 == 0 ? stockham_pass(job, count, std::make_integer_sequence<int, 3>())
                            : stockham_pass(job, count, std::make_integer_sequence<int, 5>());
  }
  return job.signal;
}
