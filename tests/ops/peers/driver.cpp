// Runs the calls that check_against_numpy.py wrote to one file, and writes the results to another.
// With no arguments, it lists what can be called.
#include <cstddef>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "ops/peers/arrange_calls.hpp"
#include "ops/peers/calls.hpp"
#include "ops/peers/eigen_calls.hpp"
#include "ops/peers/math_calls.hpp"
#include "ops/peers/operator_calls.hpp"
#include "ops/peers/reduce_calls.hpp"
#include "ops/peers/sampling_calls.hpp"
#include "ops/peers/vision_calls.hpp"
#include "ops/peers/vocabulary_calls.hpp"

namespace ndv::test {
namespace {

Calls all_calls() {
  Calls calls;
  offer_arranging(calls);
  offer_eigen(calls);
  offer_reductions(calls);
  offer_math(calls);
  offer_operators(calls);
  offer_sampling(calls);
  offer_vision(calls);
  offer_vocabulary(calls);
  return calls;
}

Shape read_list(std::istream& in) {
  int count = 0;
  in >> count;
  Shape list;
  for (index_t entry = 0; count > 0 && in >> entry; --count) list.push_back(entry);
  return list;
}

/// A line with the view's shape, strides and offset and its buffer's length, then that as .npy.
AnyTensor read_argument(std::istream& in) {
  const Shape shape = read_list(in);
  const Shape strides = read_list(in);
  index_t offset = 0;
  std::streamsize length = 0;
  (in >> offset >> length).ignore();
  std::vector<std::byte> npy(static_cast<std::size_t>(length));
  in.read(reinterpret_cast<char*>(npy.data()), length);
  return clone(load_npy(npy)).as_strided(shape, strides, offset);
}

/// A line with the number of results, then each as .npy; or a line with the error.
void answer(std::ostream& out, const Calls& calls, const std::string& name,
            const Arguments& arguments) {
  try {
    const Results results = calls.run(name, arguments);
    out << results.size() << '\n';
    for (const AnyTensor& result : results) {
      const std::vector<std::byte> npy = save_npy(result);
      out.write(reinterpret_cast<const char*>(npy.data()), std::ssize(npy));
    }
  } catch (const Error& error) {
    out << error.what() << '\n';
  }
}

}  // namespace
}  // namespace ndv::test

int main(int argc, char** argv) {
  const ndv::test::Calls calls = ndv::test::all_calls();
  if (argc != 3) {
    std::cout << calls.catalogue();
    return 0;
  }
  std::ifstream in(argv[1], std::ios::binary);
  std::ofstream out(argv[2], std::ios::binary);
  std::string name;
  for (int count = 0; in >> name >> count;) {
    ndv::test::Arguments arguments;
    for (; count > 0; --count) arguments.all.push_back(ndv::test::read_argument(in));
    ndv::test::answer(out, calls, name, arguments);
  }
}
