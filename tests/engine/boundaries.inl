// The boundaries that depend on the width of a vector.

template <FloatLane F>
std::vector<index_t> kernel_boundaries(test::Engine engine) {
  constexpr index_t w = lanes<F>;
  if (engine == test::Engine::softmax) {
    return {short_row<F>, strip_width<F>, row_piece<F>, 3 * row_piece<F> / 2, half_piece};
  }
  if (engine == test::Engine::ranking) {
    return {8 * w * most_searched_pieces, sweep_width<F>,        sweep_width<std::int8_t>,
            sweep_width<std::int16_t>,    run_rows<std::int8_t>, run_rows<F>};
  }
  return {};
}
