#include "algorithm.hpp"

#include <map>
#include <string>

#include "failure.hpp"

namespace cohort::detail::capi {
namespace {

std::map<std::string_view, algorithm>& table() {
  static auto& rows = *new std::map<std::string_view, algorithm>;
  return rows;
}

}  // namespace

table_row::table_row(std::string_view name, const policy_info& policy, void (*describe)(description&)) {
  table()[name] = {&policy, describe, list_fields(policy)};
}

const algorithm& find_algorithm(const char* name) {
  if (name == nullptr) throw failure{COHORT_BAD_ARGUMENT, "algorithm is a null pointer"};
  if (const auto found = table().find(name); found != table().end()) return found->second;
  std::string message = "cohort: there is no algorithm '" + std::string{name} + "', only";
  for (const auto& [known, row] : table()) message.append(" ").append(known).append(",");
  message.pop_back();
  throw unknown_name{name, message};
}

}  // namespace cohort::detail::capi
