// What a rank tells the others before a checked call, and how they compare that.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <cohort/host/error.hpp>

namespace cohort::detail {

// Every call sends one of the same size first, so that ranks in different calls still meet.
struct statement {
  index rows = 0;
  unsigned long long digest = 0;  // of the whole text, which may have been cut
  bool has_failed = false;
  char text[495]{};  // the cause of the failure, or else the call's terms: a line "name\tvalue" for each

  statement() = default;
  statement(index own_rows, bool failed, std::string_view words) : rows(own_rows), has_failed(failed) {
    words.copy(text, sizeof text - 1);
    for (const char letter : words) digest = (digest ^ static_cast<unsigned char>(letter)) * 0x100000001b3 + 1;
  }

  // The value of a term, or "nothing".
  [[nodiscard]] std::string_view value_of(std::string_view name) const {
    std::string_view found = "nothing";
    for_each_term([&](std::string_view term, std::string_view value) { found = term == name ? value : found; });
    return found;
  }

  void for_each_term(auto use) const {
    std::string_view rest = words();
    for (auto end = rest.find('\n'); end != std::string_view::npos;
         rest.remove_prefix(end + 1), end = rest.find('\n')) {
      const auto tab = std::min(rest.find('\t'), end - 1);
      use(rest.substr(0, tab), rest.substr(tab + 1, end - tab - 1));
    }
  }

  [[nodiscard]] std::string_view words() const { return {text, std::find(text, text + sizeof text, '\0')}; }
};
static_assert(sizeof(statement) == 512);

// Throws on every rank alike if one has failed, or if two differ.
inline void require_agreement(std::string_view where, std::span<const statement> all) {
  const auto failed = std::ranges::find_if(all, &statement::has_failed);
  if (failed != all.end()) fail(where, "rank ", failed - all.begin(), " has failed: ", failed->words());

  const auto other = std::ranges::find_if(all, [&](const statement& each) { return each.digest != all[0].digest; });
  if (other == all.end()) return;
  const auto compare = [&](std::string_view name, std::string_view /*value*/) {
    if (all[0].value_of(name) == other->value_of(name)) return;
    fail(where, "the ranks disagree on ", name, ": rank 0 has ", all[0].value_of(name), ", and rank ",
         other - all.begin(), " has ", other->value_of(name));
  };
  all[0].for_each_term(compare);
  other->for_each_term(compare);
  fail(where, "ranks 0 and ", other - all.begin(), " disagree on the call");
}

}  // namespace cohort::detail
