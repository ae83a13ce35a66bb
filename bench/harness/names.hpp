// Problems to and from text. The parsers throw std::invalid_argument.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/problem.hpp"

namespace bench {

Op parse_op(std::string_view text);
DType parse_dtype(std::string_view text);
Index parse_integer(std::string_view text);
std::vector<Index> parse_positive_integers(std::string_view text, char separator);

/// Throws unless every implementation may assume that the problem makes sense.
void validate(const Problem& problem);

/// For example "topk5 f32 64x1000 axis 1".
std::string describe(const Problem& problem);

}  // namespace bench
