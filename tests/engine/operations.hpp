// The library's operations behind one plain function. operations.cpp is optimised and takes the
// compiler flags under test, while the references that judge it are built without them.
#pragma once

#include <string_view>

#include "ndview/view.hpp"

namespace ndv::test {

/// Each operation reads the arguments that it needs.
struct Arguments {
  AnyView x;
  AnyView y = {};  ///< a second operand, a mask, or positions to take
  AnyView values = {};
  AnyView indices = {};
  int axis = 0;
  double scalar = 1;  ///< an operand, or the temperature
};

/// Calls the `_into` form of the operation `name`. Throws if there is none for the type of `x`.
void run(std::string_view name, const Arguments& arguments);

struct Build {
  std::string_view target;
  bool is_optimised = false;
  bool has_fast_math = false;
};

/// How `run` was compiled, and the instruction set that it uses.
Build build_of_operations();

}  // namespace ndv::test
