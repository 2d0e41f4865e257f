// cohort._native: libcohort's plans, over the addresses of packed arrays. _native.pyi has the types.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <cohort/cohort.h>

#include "callbacks.hpp"
#include "xla.hpp"

namespace nb = nanobind;
using namespace nb::literals;
using cohort_python::callbacks;
using cohort_python::pointer_to;

namespace {

using operands = std::vector<std::tuple<std::string, int, std::size_t, std::size_t, std::vector<int>>>;
using functions = std::vector<std::tuple<std::string, std::string, std::optional<nb::bytes>, std::optional<nb::bytes>>>;
using settings = std::vector<std::pair<std::string, long long>>;

// Calls libcohort without the interpreter's lock, and turns a failure into an exception: `cause`, if the call sets it.
template <class Call>
void must(Call call, const std::exception_ptr& cause = {}) {
  const cohort_status status = [&] {
    const nb::gil_scoped_release unlocked;
    return call();
  }();
  if (status == COHORT_OK) return;
  if (cause) std::rethrow_exception(cause);
  const nb::object kind = status == COHORT_COMPILE_FAILED
                              ? nb::module_::import_("cohort").attr("CompileError")
                              : nb::borrow(status == COHORT_BAD_ARGUMENT    ? PyExc_ValueError
                                           : status == COHORT_OUT_OF_MEMORY ? PyExc_MemoryError
                                                                            : PyExc_RuntimeError);
  PyErr_Format(kind.ptr(), "%s", cohort_message());
  throw nb::python_error{};
}

cohort_back_end back_end_for(std::optional<int> gpu) { return gpu ? COHORT_ON_GPU : COHORT_AUTOMATIC; }

// Fills one of a signature's lists. Its entries point into `given`.
template <class Entry, std::size_t Most, class Given, class Convert>
void fill(Entry (&list)[Most], const std::vector<Given>& given, Convert convert) {
  if (given.size() > Most) throw nb::value_error("a list is longer than libcohort takes");
  for (std::size_t i = 0; i < given.size(); ++i) list[i] = std::apply(convert, given[i]);
}

class plan {
 public:
  plan(const std::string& algorithm, const operands& inputs, const operands& outputs, const operands& scalars,
       const functions& roles, const settings& options, const settings& policy,
       const std::optional<std::string>& tuning, std::optional<int> gpu)
      : compiled_{nullptr, inputs.size(), outputs.size(), scalars.size(), gpu} {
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

    cohort_signature signature{};
    signature.algorithm = algorithm.c_str();
    fill(signature.inputs, inputs, operand);
    fill(signature.outputs, outputs, operand);
    fill(signature.scalars, scalars, operand);
    fill(signature.functions, roles, function);
    fill(signature.options, options, setting);
    fill(signature.policy, policy, setting);
    signature.tuning = tuning ? tuning->c_str() : nullptr;
    signature.back_end = back_end_for(gpu);
    signature.device = gpu.value_or(0);
    cohort_plan* compiled = nullptr;
    must([&] { return cohort_compile(&signature, &compiled); });
    compiled_.plan.reset(compiled, cohort_destroy);
  }

  // Without `checked`, only a call that is captured in a graph goes unchecked.
  void launch(const nb::list& addresses, const nb::list& counts, const nb::list& scalars, nb::handle stream,
              std::optional<bool> checked, bool waits, nb::handle library, nb::handle beside) const {
    callbacks python{library, beside};
    cohort_call call = call_of(addresses, counts, scalars, stream, checked, python);
    call.waits = waits;
    must([&] { return cohort_launch(compiled_.plan.get(), &call); }, python.error);
  }

  void launch_among(const nb::list& addresses, const nb::list& counts, const nb::list& scalars, nb::handle stream,
                    bool checked, nb::handle ranks, nb::handle beside, const std::string& terms) const {
    callbacks python{ranks, beside};
    cohort_communicator communicator = python.communicator();
    communicator.terms = terms.c_str();
    cohort_call call = call_of(addresses, counts, scalars, stream, checked, python);
    call.communicator = &communicator;
    must([&] { return cohort_launch(compiled_.plan.get(), &call); }, python.error);
  }

  void lend_to_xla(std::int64_t key) const { cohort_python::lend_to_xla(key, compiled_); }

 private:
  // `addresses` and `counts` are those of the inputs and then the outputs.
  cohort_call call_of(const nb::list& addresses, const nb::list& counts, const nb::list& scalars, nb::handle stream,
                      std::optional<bool> checked, callbacks& python) const {
    if (addresses.size() != compiled_.inputs + compiled_.outputs || counts.size() != addresses.size() ||
        scalars.size() != compiled_.scalars) {
      throw nb::value_error("the operands are not those of the plan");
    }
    cohort_call call{};
    for (std::size_t i = 0; i < compiled_.inputs; ++i) {
      call.inputs[i] = {pointer_to(addresses[i]), nb::cast<std::size_t>(counts[i])};
    }
    for (std::size_t i = 0; i < compiled_.outputs; ++i) {
      call.outputs[i] = {pointer_to(addresses[compiled_.inputs + i]),
                         nb::cast<std::size_t>(counts[compiled_.inputs + i])};
    }
    for (std::size_t i = 0; i < compiled_.scalars; ++i) call.scalars[i] = nb::cast<nb::bytes>(scalars[i]).data();
    call.stream = pointer_to(stream);
    call.allocate = compiled_.gpu ? callbacks::allocate : nullptr;
    call.allocator = &python;
    call.check = !checked ? COHORT_CHECKED_UNLESS_CAPTURED : *checked ? COHORT_CHECKED : COHORT_UNCHECKED;
    call.host_arrays = !compiled_.gpu;
    return call;
  }

  cohort_python::compiled_plan compiled_;
};

// The ranks then exchange host memory, so this needs nothing of a GPU that has failed or is full.
void withdraw(nb::handle ranks, const nb::bytes& cause) {
  callbacks python{ranks, {}};
  const cohort_communicator communicator = python.communicator();
  const cohort_queue host{COHORT_ON_SIMULATOR, 0, nullptr};
  const char* text = cause.c_str();
  must([&] { return cohort_withdraw(&host, &communicator, text); }, python.error);
}

// Copies to or from the memory of a plan for this `gpu`, and waits.
void copy(std::optional<int> gpu, nb::handle stream, nb::handle to, nb::handle from, std::size_t bytes) {
  const cohort_queue queue{back_end_for(gpu), gpu.value_or(0), pointer_to(stream)};
  void* target = pointer_to(to);
  const void* source = pointer_to(from);
  must([&] { return cohort_copy(&queue, target, source, bytes); });
  must([&] { return cohort_wait(&queue); });
}

nb::dict policy_fields() {
  nb::dict is_flag;
  for (const cohort_field* field = cohort_policy_fields(); field->name != nullptr; ++field) {
    is_flag[field->name] = field->is_flag != 0;
  }
  return is_flag;
}

// By the names of XLA's platforms.
nb::dict xla_handlers() {
  nb::dict handlers;
  handlers["cpu"] = nb::capsule{cohort_python::xla_host_handler()};
  handlers["CUDA"] = nb::capsule{cohort_python::xla_gpu_handler()};
  return handlers;
}

int arch_of(int gpu) {
  int arch = 0;
  must([&] { return cohort_get_arch(gpu, &arch); });
  return arch;
}

bool is_row_major(nb::handle exported) {
  nb::ndarray<nb::ro, nb::c_contig> array;
  return nb::try_cast(exported, array, false);
}

}  // namespace

NB_MODULE(_native, module) {
  nb::set_leak_warnings(false);  // Plans stay in a cache until the interpreter ends.
  nb::class_<plan>(module, "Plan")
      .def(nb::init<const std::string&, const operands&, const operands&, const operands&, const functions&,
                    const settings&, const settings&, const std::optional<std::string>&, std::optional<int>>(),
           "algorithm"_a, "inputs"_a, "outputs"_a, "scalars"_a, "functions"_a, "options"_a, "policy"_a,
           "tuning"_a.none(), "gpu"_a.none())
      .def("launch", &plan::launch, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
           nb::arg())
      .def("launch_among", &plan::launch_among)
      .def("lend_to_xla", &plan::lend_to_xla);
  module.def("xla_handlers", xla_handlers);
  module.def("withdraw", withdraw);
  module.def("copy", copy, nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
  module.def("arch_of", arch_of);
  module.def("is_row_major", is_row_major);
  module.def("policy_fields", policy_fields);
}
