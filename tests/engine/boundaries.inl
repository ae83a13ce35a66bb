// The boundaries that depend on the width of a vector.

template <VectorFloat F>
std::vector<index_t> kernel_boundaries(test::Engine engine) {
  constexpr index_t w = vector_size<F>;
  if (engine == test::Engine::softmax) {
    return {strip_width<F>,
            row_chunk<F>,
            longest_whole_row<F>,
            most_grouped_rows,
            half_chunk,
            most_single_row_bytes / bytes_of<F>,
            most_few_rows_bytes / bytes_of<F>};
  }
  if (engine == test::Engine::ranking) {
    return {8 * w * most_searched_chunks,
            sweep_width<F>,
            sweep_width<std::int8_t>,
            sweep_width<std::int16_t>,
            run_rows<std::int8_t>,
            run_rows<F>,
            longest_short_row_bytes / bytes_of<F>};
  }
  return {};
}
