// Reads a column of weights, with decimal points or decimal commas.
#pragma once

#include <string>

#include "fields.hpp"
#include "lines.hpp"

namespace edge_list {

struct weight_reader {
  reporter file;
  bool saw_point = false;
  bool saw_comma = false;

  double read(const line& where, const std::string& field) {
    const auto refuse = [&](const char* why) {
      file.refuse(where, "the weight " + shown(field) + why + ". To ignore the weights, pass --unweighted.");
    };
    const double weight = number_in(field).value_or(-1);
    if (weight < 0) refuse(is_number(field) ? " is negative, which has no meaning for PageRank" : " is not a number");
    const bool may_be_thousands = weight >= 1 && weight < 1000 && field.size() > 4 && field[field.size() - 4] == ',';
    if (may_be_thousands) refuse(" has a comma that may mark decimals or thousands");
    saw_point |= has(field, ".");
    saw_comma |= has(field, ",");
    if (saw_point && saw_comma) refuse(" is among some with points and some with commas, so either may mark thousands");
    return weight;
  }
};

}  // namespace edge_list
