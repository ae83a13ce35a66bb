// Results as text.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace bench {

/// Prints each row as it comes, as Markdown.
class Table {
 public:
  struct Column {
    std::string title;
    int width = 0;         ///< At least the title's.
    bool is_text = false;  ///< Text aligns left, numbers right.
  };

  /// Prints the titles.
  explicit Table(std::vector<Column> columns);

  void print_row(const std::vector<std::string>& cells) const;

 private:
  std::vector<Column> columns_;
};

/// The column for `describe(problem)`.
Table::Column problem_column();

/// About three digits and no exponent, or "-" for nothing.
std::string format_number(std::optional<double> value);
std::string format_microseconds(double seconds);

std::optional<double> geometric_mean(const std::vector<double>& values);

}  // namespace bench
