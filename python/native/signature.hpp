// What a plan is compiled for, as Python states it. _native.pyi has the types.
#pragma once

#include <cstddef>
#include <list>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <cohort/cohort.h>

#include "must.hpp"
#include "xla.hpp"

namespace cohort_python {

using operands = std::vector<std::tuple<std::string, int, std::size_t, std::size_t, std::vector<int>>>;
using functions = std::vector<std::tuple<std::string, std::string, std::optional<nb::bytes>, std::optional<nb::bytes>>>;
using settings = std::vector<std::pair<std::string, long long>>;

inline cohort_back_end back_end_for(std::optional<int> gpu) { return gpu ? COHORT_ON_GPU : COHORT_AUTOMATIC; }

// Fills one of a signature's lists. Its entries point into `given`.
template <class Entry, std::size_t Most, class Given, class Convert>
void fill(Entry (&list)[Most], const std::vector<Given>& given, Convert convert) {
  if (given.size() > Most) throw nb::value_error("a list is longer than libcohort takes");
  for (std::size_t i = 0; i < given.size(); ++i) list[i] = std::apply(convert, given[i]);
}

class signature {
 public:
  signature(std::string algorithm, operands inputs, operands outputs, operands scalars, functions roles,
            settings options, settings policy, std::optional<std::string> tuning, std::optional<int> gpu)
      : algorithm_(std::move(algorithm)),
        inputs_(std::move(inputs)),
        outputs_(std::move(outputs)),
        scalars_(std::move(scalars)),
        roles_(std::move(roles)),
        options_(std::move(options)),
        policy_(std::move(policy)),
        tuning_(std::move(tuning)),
        gpu_(gpu) {}

  [[nodiscard]] compiled_plan compile() const {
    cohort_plan* compiled = nullptr;
    pass_to([&](const cohort_signature& given) { return cohort_compile(&given, &compiled); });
    return {{compiled, cohort_destroy}, inputs_.size(), outputs_.size(), scalars_.size(), gpu_};
  }

  void fill_cache(int arch) const {
    pass_to([&](const cohort_signature& given) { return cohort_fill_cache(&given, arch); });
  }

 private:
  void pass_to(const auto& call) const {
    std::list<std::vector<cohort_type_kind>> field_lists;
    const auto operand = [&](const std::string& name, int kind, std::size_t size, std::size_t alignment,
                             const std::vector<int>& fields) {
      auto& kinds = field_lists.emplace_back();
      for (const int field : fields) kinds.push_back(static_cast<cohort_type_kind>(field));
      kinds.push_back(COHORT_DEFAULT_TYPE);
      return cohort_operand{name.c_str(), static_cast<cohort_type_kind>(kind), size, alignment,
                            fields.empty() ? nullptr : kinds.data()};
    };
    const auto function = [](const std::string& role, const std::string& name, const std::optional<nb::bytes>& source,
                             const std::optional<nb::bytes>& lto_ir) {
      return cohort_function{role.c_str(), name.c_str(), source ? source->c_str() : nullptr,
                             lto_ir ? lto_ir->data() : nullptr, lto_ir ? lto_ir->size() : 0};
    };
    const auto setting = [](const std::string& name, long long value) { return cohort_setting{name.c_str(), value}; };

    cohort_signature given{};
    given.algorithm = algorithm_.c_str();
    fill(given.inputs, inputs_, operand);
    fill(given.outputs, outputs_, operand);
    fill(given.scalars, scalars_, operand);
    fill(given.functions, roles_, function);
    fill(given.options, options_, setting);
    fill(given.policy, policy_, setting);
    given.tuning = tuning_ ? tuning_->c_str() : nullptr;
    given.back_end = back_end_for(gpu_);
    given.device = gpu_.value_or(0);
    must([&] { return call(given); });
  }

  std::string algorithm_;
  operands inputs_, outputs_, scalars_;
  functions roles_;
  settings options_, policy_;
  std::optional<std::string> tuning_;
  std::optional<int> gpu_;
};

}  // namespace cohort_python
