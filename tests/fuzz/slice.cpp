// Slice strings, against a second parser and Python's own rules. The first byte picks the view.
#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "view_model.hpp"

namespace ndv::fuzz {
namespace {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

std::optional<Wide> number(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text = trimmed(text.substr(1));
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) return {};
  Wide value = 0;
  for (const char digit : text) value = std::min(value * 10 + (digit - '0'), Wide{1} << 100);
  return is_negative ? -value : value;
}

/// As Python's `range(extent)[item]`.
std::optional<Run> run_of(std::string_view item, Wide extent) {
  if (const std::optional<Wide> index = number(item)) {
    if (*index < -extent || *index >= extent) return {};
    return Run{(*index + extent) % extent, 0, {}};
  }
  std::vector<std::string_view> parts = split(item, ':');
  if (parts.size() != 2 && parts.size() != 3) return {};
  parts.resize(3);
  const auto is_valid = [](std::string_view part) { return part.empty() || number(part); };
  if (!std::all_of(parts.begin(), parts.end(), is_valid)) return {};
  return python_slice(number(parts[0]), number(parts[1]), number(parts[2]).value_or(1), extent);
}

Expected sliced(const List& shape, std::string_view text) {
  std::vector<std::string_view> items = split(text, ',');
  if (items.back().empty()) items.pop_back();
  const auto is_new_axis = [](std::string_view item) {
    return item == "None" || item == "newaxis";
  };
  if (std::count(items.begin(), items.end(), "...") == 0) items.emplace_back("...");
  const auto rest = items.erase(std::find(items.begin(), items.end(), "..."));
  const auto named = std::ssize(items) - std::count_if(items.begin(), items.end(), is_new_axis);
  if (named > std::ssize(shape)) return {};
  items.insert(rest, shape.size() - static_cast<std::size_t>(named), ":");

  List result;
  std::vector<Run> runs;
  std::vector<std::size_t> result_axes;
  for (const std::string_view item : items) {
    if (is_new_axis(item)) {
      result.push_back(1);
      continue;
    }
    const std::optional<Run> run = run_of(item, shape[runs.size()]);
    if (!run) return {};
    runs.push_back(*run);
    result_axes.push_back(result.size());
    if (run->length) result.push_back(*run->length);
  }
  if (result.size() > max_rank) return {};
  return Derived{result, [=](const List& index) {
                   List source;
                   for (std::size_t axis = 0; axis < runs.size(); ++axis) {
                     const auto& [start, step, length] = runs[axis];
                     source.push_back(length ? start + step * index[result_axes[axis]] : start);
                   }
                   return source;
                 }};
}

const std::vector<AnyView>& views() {
  static const std::vector<AnyView> all = {
      {nowhere(), DType::float32, {}},
      {nowhere(), DType::float32, {7}},
      {nowhere(), DType::int64, {3, 0, 2}},
      {nowhere(), DType::float32, {2, 5, 4, 3}, {1, -24, 0, 2}},
      {nowhere(), DType::int4, {5, 9}},
      {nowhere(), DType::uint8, {INT64_MAX}},
      {nowhere(), DType::uint8, {3, 1 << 30}, {-(index_t{1} << 61), 1 << 30}},
      {nowhere(), DType::float16, {2, 1, 3, 2, 1, 2, 4, 1, 2, 2, 3, 2}},
  };
  return all;
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> inputs;
  for (std::size_t view = 0; view < views().size(); ++view) {
    for (const char* text : {"", "0, :, 1:-1, ::-1", "..., None, -1", "5:-9:-2, newaxis,"}) {
      inputs.push_back(static_cast<char>(view) + std::string(text));
    }
  }
  return inputs;
}

void check(std::string_view input) {
  Choices choices(input);
  const AnyView& x = views()[static_cast<std::size_t>(choices.below(std::ssize(views())))];
  const std::string_view text = choices.rest();
  compare(x, unless_refused([&] { return x.slice(text); }), sliced(list_of(x.shape()), text));
}

}  // namespace ndv::fuzz
