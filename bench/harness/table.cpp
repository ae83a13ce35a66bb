#include "harness/table.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <utility>

namespace bench {

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {
  std::vector<std::string> titles;
  std::vector<std::string> rules;
  for (Column& column : columns_) {
    column.width = std::max({column.width, static_cast<int>(column.title.size()), 4});
    titles.push_back(column.title);
    rules.emplace_back(static_cast<std::size_t>(column.width), '-');
    if (!column.is_text) {
      rules.back().back() = ':';
    }
  }
  std::cout << '\n';
  print_row(titles);
  print_row(rules);
}

void Table::print_row(const std::vector<std::string>& cells) const {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    std::cout << "| " << (columns_[i].is_text ? std::left : std::right)
              << std::setw(columns_[i].width) << cells.at(i) << ' ';
  }
  std::cout << "|\n" << std::flush;
}

Table::Column problem_column() { return {.title = "operation", .width = 35, .is_text = true}; }

std::string format_number(std::optional<double> value) {
  if (!value) {
    return "-";
  }
  int decimals = 0;
  for (const double limit : {99.95, 9.995, 0.0995}) {
    decimals += *value < limit ? 1 : 0;
  }
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << *value;
  return text.str();
}

std::string format_microseconds(double seconds) { return format_number(seconds * 1e6); }

std::optional<double> geometric_mean(const std::vector<double>& values) {
  if (values.empty()) {
    return std::nullopt;
  }
  double sum_of_logs = 0.0;
  for (const double value : values) {
    sum_of_logs += std::log(value);
  }
  return std::exp(sum_of_logs / static_cast<double>(values.size()));
}

}  // namespace bench
