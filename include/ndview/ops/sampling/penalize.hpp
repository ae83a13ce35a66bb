// penalize: making the tokens that have already come less likely.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "ndview/ops/sampling/logits.hpp"

namespace ndv {

/// The options of `penalize`. The defaults change nothing.
struct PenaltyOptions {
  /// Divides a positive logit and multiplies a negative one, as in transformers. Positive.
  double repetition = 1;
  /// Is then subtracted for each time that the token came.
  double frequency = 0;
  /// Is then subtracted once.
  double presence = 0;
};

namespace detail::inline NDVIEW_BUILD {

/// How often each token of a range comes: a hash table on the stack, so that no token allocates.
class TokenCounts {
 public:
  struct Slot {
    std::uint32_t offset;  ///< from the start of the range
    std::uint32_t count;
  };

  /// Counts the tokens from `first` on, of at most `width` values. False if too many differ.
  template <Dense History>
  bool count(const History& history, index_t first, index_t width) {
    const index_t length = history.size();
    size_ = std::bit_ceil(static_cast<std::uint32_t>(smaller(2 * length, most_slots)));
    for (std::uint32_t i = 0; i < size_; ++i) slots_[i] = {};
    index_t room = most_slots * 3 / 4;
    for (index_t i = 0; i < length; ++i) {
      const index_t past = Index(history(i)) - first;
      if (past < 0 || past >= width) continue;
      const auto offset = static_cast<std::uint32_t>(past);
      // Fibonacci hashing spreads neighbouring tokens apart.
      std::uint32_t place = (offset * 0x9E3779B9U >> 21) & (size_ - 1);
      while (slots_[place].count != 0 && slots_[place].offset != offset)
        place = (place + 1) & (size_ - 1);
      slots_[place].offset = offset;
      if (slots_[place].count++ == 0 && --room == 0) return false;
    }
    return true;
  }

  /// Empty slots have a count of 0.
  [[nodiscard]] const Slot* begin() const { return slots_; }
  [[nodiscard]] const Slot* end() const { return slots_ + size_; }

 private:
  static constexpr index_t most_slots = 2048;

  Slot slots_[most_slots];
  std::uint32_t size_ = 0;
};

inline void check_penalties(const PenaltyOptions& options) {
  if (!is_finite(options.repetition) || options.repetition <= 0) {
    fail(ErrorKind::argument, "penalize",
         {"repetition = ", options.repetition, " is not positive and finite; 1 switches it off"});
  }
  if (!is_finite(options.frequency) || !is_finite(options.presence)) {
    fail(ErrorKind::argument, "penalize",
         {"frequency = ", options.frequency, " and presence = ", options.presence,
          " are not both finite"});
  }
}

template <Floating T, Dense History>
void penalize_logits(const TensorView<T, 1>& logits, const History& history,
                     const PenaltyOptions& options) {
  static_assert(Integer<value_t<History>>, "the history holds tokens, which are integers");
  check_penalties(options);
  check_one_axis("penalize", "the history", history.shape());
  const index_t vocabulary = logits.size();
  for (index_t i = 0, length = history.size(); i < length; ++i) {
    if (const index_t token = Index(history(i)); token < 0 || token >= vocabulary) {
      fail(ErrorKind::index, "penalize",
           {"token ", +history(i), ", at position ", i,
            " of the history, is out of range for logits of shape ", logits.shape()});
    }
  }

  // A history with more distinct tokens than the table holds is taken a range at a time.
  TokenCounts counts;
  index_t width = vocabulary;
  for (index_t first = 0; first < vocabulary; first += width) {
    // Low tokens are the common ones, so each range may be wider than the last.
    width = smaller(smaller(2 * width, vocabulary - first), INT32_MAX);
    while (!counts.count(history, first, width)) width /= 2;
    for (const auto [offset, count] : counts) {
      if (count == 0) continue;
      T& logit = logits(first + offset);
      const auto before = convert<double>(logit);
      if (!is_finite(before)) continue;
      const double scaled = before < 0 ? before * options.repetition : before / options.repetition;
      logit = round_result<T>(scaled - (count * options.frequency + options.presence));
    }
  }
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// Applies the penalties, in place, to the logit of each token in `history`. An error if a token is
/// negative or past the vocabulary. It allocates nothing.
template <class Logits, detail::ArrayLike History = detail::BracedIndices>
  requires detail::ArrayLike<std::remove_cvref_t<Logits>>
void penalize(Logits&& logits, const History& history, const PenaltyOptions& options = {}) {
  detail::penalize_logits(detail::writable_logits("penalize", logits), detail::as_view(history),
                          options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
