// What an algorithm's file makes of a signature: operands, the source of its types, kernels, and host code.
#pragma once

#include <cohort/cohort.h>

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <cohort/device/launcher.hpp>

#include "kernel_group.hpp"
#include "policies.hpp"
#include "program.hpp"
#include "signature.hpp"

namespace cohort::detail::capi {

struct plan_machine;
using plan_launcher = basic_launcher<plan_machine>;

// Runs twice for each call: see device/launcher.hpp.
using host_code = std::function<void(plan_launcher&, const cohort_call&)>;

class recipe;
using recipe_source = std::function<recipe(const cohort_call&)>;

// Its own definitions serve every group of kernels but the checks.
class description : public signature_reader, public definitions {
 public:
  description(const cohort_signature& given, const policy_info& usual) : signature_reader(given), policy(&usual) {}

  const policy_info* policy;
  host_code run;

  // If no plan is wanted, but only its programs, those of its inner plans go here.
  std::vector<program>* inner_programs = nullptr;

  // For a sharded algorithm, which describes a plain one and then changes it.
  bool is_sharded = false;
  bool stops_early = false;   // Its results are partials, so it needs no identity.
  bool always_waits = false;  // Its ranks agree even in a call that is not checked.
  recipe_source recipe_of;    // unless the recipe holds no values

  template <stand_in Iterator>
  input_operand<Iterator> take_input(std::string_view wanted) {
    const operand found = place_input(wanted);
    define_array(Iterator::stand_in_name, found.type, found.type.input_spelling());
    return {found};
  }

  template <stand_in Iterator>
  output_operand<Iterator> take_output(std::string_view wanted, const item_type& usual) {
    const operand found = place_output(wanted, usual);
    define_array(Iterator::stand_in_name, found.type, found.type.spelling + "*");
    return {found};
  }

  // Says that every call writes all of this output, so that one in host memory need not be copied to the GPU.
  void fills(const operand& out) { operands.fills_output[out.place] = true; }

  // These are compiled with the plan. The last of them that has a policy shows the plan's.
  kernel_group& kernels() { return groups_.front(); }

  // A new group, which is compiled when a call first needs one of its kernels. It starts with the lines of `shared`.
  kernel_group& rare_kernels(const definitions& shared = {}) {
    kernel_group& group = groups_.emplace_back();
    group.adopt(shared);
    return group;
  }

  // Such a group for a kernel that validates an input. It depends on that input's type alone, so many plans share it.
  template <class Iterator>
  kernel_group& check_kernels(const input_operand<Iterator>& subject) {
    kernel_group& group = rare_kernels();
    group.is_check = true;
    group.alias(Iterator::stand_in_name, subject.type.input_spelling());
    return group;
  }

  // Brings in the caller's code, which takes so many operands.
  void link(const function& own, int arity = 2);

  // A custom type is plain bytes, unless `lines` define its name as something else.
  void define_plain(const item_type& type);
  void define_custom(const item_type& type, const std::string& lines) { custom_types_[type.spelling] = lines; }

  [[nodiscard]] const std::deque<kernel_group>& groups() const { return groups_; }
  [[nodiscard]] program write(const kernel_group& group, std::string_view selector) const;

 private:
  void define_array(const std::string& stand_in_name, const item_type& type, std::string_view iterator);

  std::deque<kernel_group> groups_{1};
  std::map<std::string, std::string> custom_types_;
  std::string linked_, own_source_, lto_ir_;
};

}  // namespace cohort::detail::capi
