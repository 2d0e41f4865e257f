// cohort._native: libcohort's plans, over arrays that come through DLPack.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <cohort/cohort.h>

namespace nb = nanobind;
using namespace nb::literals;

namespace {

using input = nb::ndarray<nb::ro, nb::c_contig>;
using output = nb::ndarray<nb::c_contig>;

// Takes a run's temporary memory from `lender.lend(bytes)`, which gives an address. No exception may cross libcohort,
// so one is kept here.
struct python_allocator {
  nb::handle lender;
  std::exception_ptr error{};

  static void* allocate(void* allocator, std::size_t bytes) noexcept {
    auto& self = *static_cast<python_allocator*>(allocator);
    const nb::gil_scoped_acquire locked;
    try {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      return reinterpret_cast<void*>(nb::cast<std::size_t>(self.lender.attr("lend")(bytes)));
    } catch (...) {
      self.error = std::current_exception();
      return nullptr;
    }
  }
};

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

const char* text_of(const std::optional<std::string>& text) { return text ? text->c_str() : nullptr; }
const void* data_of(const std::optional<nb::bytes>& bytes) { return bytes ? bytes->data() : nullptr; }

class plan {
 public:
  // `types` are those of the input, output, accumulator, offsets, edges and initial value.
  plan(int algorithm, int segments, int bins, std::array<int, 6> types, std::array<std::size_t, 2> custom,
       const std::vector<int>& fields, int op, const std::optional<std::string>& name,
       const std::optional<nb::bytes>& code, std::size_t columns, bool has_init, bool reverse, bool reproducible,
       const std::optional<std::string>& tuning, std::array<int, 7> policy, std::optional<int> gpu)
      : custom_size_(custom[0]), on_host_(!gpu) {
    const auto type = [&](int i) { return static_cast<cohort_type_kind>(types[i]); };
    std::vector<cohort_type_kind> field_types(fields.size() + 1, COHORT_DEFAULT_TYPE);
    for (std::size_t i = 0; i < fields.size(); ++i) field_types[i] = static_cast<cohort_type_kind>(fields[i]);
    const cohort_description description{
        static_cast<cohort_algorithm>(algorithm),
        static_cast<cohort_segments>(segments),
        static_cast<cohort_bins>(bins),
        type(0),
        type(1),
        type(2),
        type(3),
        type(4),
        custom[0],
        custom[1],
        {static_cast<cohort_operator_kind>(op), text_of(name), data_of(code), code ? code->size() : 0},
        columns,
        has_init,
        reverse,
        reproducible,
        text_of(tuning),
        {policy[0], policy[1], policy[2], policy[3], policy[4], policy[5], policy[6], {}},
        gpu ? COHORT_ON_GPU : COHORT_AUTOMATIC,
        gpu.value_or(0),
        fields.empty() ? nullptr : field_types.data(),
        type(5),
        {}};
    cohort_plan* built = nullptr;
    must([&] { return cohort_build(&description, &built); });
    plan_.reset(built);
  }

  void run(const input& values, const output& out, const input& offsets, const input& ends, const input& edges,
           std::size_t segment_size, const std::optional<nb::bytes>& init, const std::optional<nb::bytes>& range,
           std::size_t stream, bool checked, bool checked_unless_captured, bool waits, nb::handle lender) const {
    const auto whole = [](const input& array) {
      return array.is_valid() ? cohort_input{array.data(), array.size()} : cohort_input{};
    };
    // Custom items come as bytes.
    const std::size_t parts = custom_size_ == 0 ? 1 : custom_size_;
    python_allocator allocator{lender};
    const cohort_arguments arguments{{values.data(), values.size() / parts},
                                     {out.data(), out.size() / parts},
                                     whole(offsets),
                                     whole(ends),
                                     whole(edges),
                                     segment_size,
                                     data_of(init),
                                     data_of(range),
                                     nullptr,
                                     0,
                                     reinterpret_cast<void*>(stream),  // NOLINT(performance-no-int-to-ptr)
                                     checked,
                                     on_host_,
                                     waits,
                                     on_host_ ? nullptr : python_allocator::allocate,
                                     &allocator,
                                     checked_unless_captured,
                                     {}};
    must([&] { return cohort_run(plan_.get(), &arguments); }, allocator.error);
  }

 private:
  std::unique_ptr<cohort_plan, void (*)(cohort_plan*)> plan_{nullptr, cohort_destroy};
  std::size_t custom_size_;
  bool on_host_;
};

int arch_of(int gpu) {
  int arch = 0;
  must([&] { return cohort_get_arch(gpu, &arch); });
  return arch;
}

bool is_row_major(nb::handle exported) {
  input array;
  return nb::try_cast(exported, array, false);
}

}  // namespace

NB_MODULE(_native, module) {
  nb::set_leak_warnings(false);  // Plans stay in a cache until the interpreter ends.
  nb::class_<plan>(module, "Plan")
      .def(nb::init<int, int, int, std::array<int, 6>, std::array<std::size_t, 2>, const std::vector<int>&, int,
                    const std::optional<std::string>&, const std::optional<nb::bytes>&, std::size_t, bool, bool, bool,
                    const std::optional<std::string>&, std::array<int, 7>, std::optional<int>>(),
           "algorithm"_a, "segments"_a, "bins"_a, "types"_a, "custom"_a, "fields"_a, "op"_a, "name"_a.none(),
           "code"_a.none(), "columns"_a, "has_init"_a, "reverse"_a, "reproducible"_a, "tuning"_a.none(), "policy"_a,
           "gpu"_a.none())
      .def("run", &plan::run, "values"_a.noconvert(), "out"_a.noconvert(), "offsets"_a.noconvert().none(),
           "ends"_a.noconvert().none(), "edges"_a.noconvert().none(), "segment_size"_a, "init"_a.none(),
           "range"_a.none(), "stream"_a, "checked"_a, "checked_unless_captured"_a, "waits"_a, "lender"_a);
  module.def("arch_of", arch_of);
  module.def("is_row_major", is_row_major);
}
