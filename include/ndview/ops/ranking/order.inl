// The keys of a vector of elements.

template <VectorInteger K>
NDVIEW_INLINE Vec<K> keys(const IntegerOrder<K>& order, Vec<K> bits) {
  return bits ^ splat(order.flip);
}

template <VectorInteger K>
NDVIEW_INLINE Vec<K> keys(const FloatBitsOrder<K>& order, Vec<K> bits) {
  const Vec<K> zero = splat<K>(0);
  const Vec<K> size = bits & splat(highest_value<K>);
  const Vec<K> number = select(zero > (bits ^ splat(order.flip)), zero - size, size);
  return select(size > splat(order.infinity), splat(order.nan_key), number);
}

template <VectorFloat F, bool Largest>
NDVIEW_INLINE Vec<F> keys(const NumberOrder<F, Largest>& /*order*/, Vec<F> values) {
  return Largest ? values : -values;
}

template <class Order>
NDVIEW_INLINE Vec<typename Order::Key> load_keys(const Order& order,
                                                 const typename Order::Key* from) {
  return keys(order, load(from));
}

/// Elements outside `part` have the key of `rest`.
template <class Order, class Part, class K = typename Order::Key>
NDVIEW_INLINE Vec<K> load_keys(const Order& order, const K* from, Part part,
                               Vec<K> rest = splat<K>(0)) {
  return keys(order, load(from, part, rest));
}
