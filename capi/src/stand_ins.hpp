// The library instantiates the host code of device/ once, with these types in place of the caller's. Each has the
// layout of the real type. Generated source gives the real types these same names, so the C++ spelling of an entry with
// stand-ins is, over there, the entry of the real kernel.
#pragma once

#include <cohort/core/traits.hpp>
#include <jit/layout.hpp>

namespace cohort::detail::capi {

struct address {
  using value_type = index;
  const void* pointer;

  index& operator[](index) const;
};

struct input : address {};
struct output : address {};
struct offset_array : address {};
struct edge_array : address {};

struct mean_output : mean_place {
  using value_type = index;
};

struct recipe {
  template <class In, class Out>
  using item = In;
  template <class Item>
  using accumulator = Item;
  template <class Item>
  using result = Item;

  alignas(init_at) unsigned char bytes[recipe_bytes];
};

// For argmin and argmax, with positions of 64 bits.
struct wide_recipe : recipe {};

struct step_rule : step_range {};

struct selector {};

}  // namespace cohort::detail::capi
