// The command line that the small example programs share.
#pragma once

#include <exception>
#include <initializer_list>
#include <iostream>
#include <string>

#include <ndview/ndview.hpp>

namespace examples {

/// The body of `main` for `program [OUTPUT.npy]`. Calls `show` on each item in the batch of that
/// file, which must have these `axes` and may have any real dtype, or else of `synthetic()`.
inline int for_each_in_batch(int argc, char** argv, std::initializer_list<const char*> axes,
                             ndv::Tensor<float> (*synthetic)(),
                             void (*show)(ndv::TensorView<const float>)) {
  std::string shape;
  for (const char* axis : axes) shape.append(shape.empty() ? "[" : ", ").append(axis);
  shape += ']';

  const std::string path = argc > 1 ? argv[1] : "";
  if (argc > 2 || path.starts_with('-')) {
    const bool was_asked = path == "--help" || path == "-h";
    (was_asked ? std::cout : std::cerr)
        << "usage: " << argv[0] << " [OUTPUT.npy]\nThe model's output has shape " << shape << ".\n";
    return was_asked ? 0 : 2;
  }
  try {
    const auto batch = ndv::asarray<float>(argc > 1 ? ndv::load_npy(path) : synthetic());
    if (batch.rank() != std::ssize(axes)) {
      std::cerr << path << " has shape " << batch.shape() << ", not " << shape << '\n';
      return 1;
    }
    if (argc == 1) std::cerr << "No file given: using synthetic data of " << batch.shape() << '\n';
    for (const auto item : batch) show(item);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

}  // namespace examples
