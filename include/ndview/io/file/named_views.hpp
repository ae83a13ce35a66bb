// The tensors of a file that holds several, by name.
#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ndview/core/text/utf8.hpp"
#include "ndview/io/file/context.hpp"
#include "ndview/io/file/limits.hpp"
#include "ndview/view.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

/// A name and a tensor, both borrowed for a call.
struct NamedView {
  template <TensorLike X>
  NamedView(std::string_view given_name, const X& x) : name(given_name), view(x) {}

  std::string_view name;
  AnyView view;
};

/// The parameter type of a save: `{{"a", x}, {"b", y}}`, or a container of such pairs.
class NamedViews {
 public:
  NamedViews(std::initializer_list<NamedView> list) : all_(list) {}

  template <class Pairs>
    requires TensorLike<typename Pairs::value_type::second_type>
  NamedViews(const Pairs& pairs) {
    for (const auto& [name, x] : pairs) all_.emplace_back(name, x);
  }

  /// An error if a name comes twice, or is not UTF-8.
  [[nodiscard]] ByName<AnyView> checked(const char* operation) const {
    limits::tensors.enforce(operation, all_.size());
    ByName<AnyView> views;
    for (const auto& [name, view] : all_) {
      if (!is_utf8(name))
        fail(ErrorKind::argument, operation, {"the name ", in_quotes(name), " is not valid UTF-8"});
      if (!views.emplace(name, view).second)
        fail(ErrorKind::argument, operation, {"two tensors are named ", in_quotes(name)});
    }
    return views;
  }

 private:
  std::vector<NamedView> all_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
