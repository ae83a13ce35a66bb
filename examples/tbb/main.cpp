// Lends a oneTBB arena to ndview. Any other pool plugs in the same way: one parallel-for.
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <iostream>
#include <ndview/ndview.hpp>

int main() {
  tbb::task_arena arena(2);
  const ndv::Executor pool = [&arena](ndv::index_t count, ndv::Task task) {
    arena.execute([&] { tbb::parallel_for(ndv::index_t{0}, count, task); });
  };

  // Attention scores in which each token prefers itself.
  const auto scores = ndv::zeros<float>({12, 384, 384});
  ndv::fill(scores.diagonal(0, 1, 2), 8);

  ndv::softmax_into(scores, scores, {.executor = pool});
  std::cout << "the last token's attention to itself: " << scores[-1][-1][-1] << '\n';
}
