#include "algorithm.hpp"

#include <iterator>
#include <map>
#include <string>

#include "failure.hpp"

namespace cohort::detail::capi {
namespace {

std::map<std::string, algorithm, std::less<>>& table() {
  static auto& rows = *new std::map<std::string, algorithm, std::less<>>;
  return rows;
}

}  // namespace

table_row::table_row(std::string_view name, const policy_info& policy, void (*describe)(description&)) {
  table()[std::string{name}] = {&policy, describe, list_fields(policy)};
}

const char* algorithm_name(std::size_t index) {
  if (index >= table().size()) return nullptr;
  return std::next(table().begin(), static_cast<std::ptrdiff_t>(index))->first.c_str();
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
