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
#include <optional>
#include <string>

#include <cohort/cohort.h>

#include "callbacks.hpp"
#include "must.hpp"
#include "signature.hpp"
#include "xla.hpp"

namespace cohort_python {
namespace {

class plan {
 public:
  explicit plan(const signature& wanted) : compiled_(wanted.compile()) {}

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

  compiled_plan compiled_;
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
  handlers["cpu"] = nb::capsule{xla_host_handler()};
  handlers["CUDA"] = nb::capsule{xla_gpu_handler()};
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
}  // namespace cohort_python

NB_MODULE(_native, module) {
  using namespace cohort_python;
  using namespace nb::literals;
  nb::set_leak_warnings(false);  // Plans stay in a cache until the interpreter ends.
  nb::class_<signature>(module, "Signature")
      .def(nb::init<std::string, operands, operands, operands, functions, settings, settings,
                    std::optional<std::string>, std::optional<int>>(),
           "algorithm"_a, "inputs"_a, "outputs"_a, "scalars"_a, "functions"_a, "options"_a, "policy"_a,
           "tuning"_a.none(), "gpu"_a.none())
      .def("fill_cache", &signature::fill_cache);
  nb::class_<plan>(module, "Plan")
      .def(nb::init<const signature&>())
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
