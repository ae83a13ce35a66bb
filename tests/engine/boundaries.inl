// The boundaries that depend on the width of a vector.

template <VectorFloat F>
std::vector<index_t> kernel_boundaries(test::Engine engine) {
  constexpr index_t w = vector_size<F>;
  if (engine == test::Engine::softmax) {
    return {short_row<F>, strip_width<F>, row_chunk<F>, 3 * row_chunk<F> / 2, half_chunk};
  }
  if (engine == test::Engine::ranking) {
    return {8 * w * most_searched_chunks, sweep_width<F>,        sweep_width<std::int8_t>,
            sweep_width<std::int16_t>,    run_rows<std::int8_t>, run_rows<F>};
  }
  return {};
}
