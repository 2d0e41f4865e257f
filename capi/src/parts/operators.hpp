// Operators and tests, built in or the caller's own. Nothing here asks that an operator be associative.
#pragma once

#include <string_view>

#include "description.hpp"

namespace cohort::detail::capi {

// The stand-in for the operator.
struct operation {};

// Checks that the operator suits these values, and defines `operation` on the type that generated source calls
// `operand_type`. Beside the common built-in ones, an algorithm's default may be any type of its headers, by name.
void define_operator(description& plan, const function& op, const item_type& values, std::string_view operand_type);

// Makes a custom type the one that the caller's source works on. `whose` is what a compile error calls that function.
void take_type_from(description& plan, std::string_view whose, std::string_view type, const item_type& custom);

// Takes a function that gives a bool. There are no built-in ones to choose from, so it is the caller's or `is_default`.
function take_test(description& plan, std::string_view role);

// Defines the type `name`, which calls the caller's test of one or two items. 16-bit floats reach that as floats, as
// they do an operator.
void define_test(description& plan, std::string_view name, std::string_view whose, const function& test,
                 const item_type& items, int arity);

bool is_bitwise(const function& op);

// Whether one type converts to the other: both are real, both are complex, or they are the same custom type.
bool are_alike(const item_type& a, const item_type& b);

}  // namespace cohort::detail::capi
