// libcohort's failures, as Python's exceptions.
#pragma once

#include <nanobind/nanobind.h>

#include <exception>

#include <cohort/cohort.h>

namespace cohort_python {

namespace nb = nanobind;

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

}  // namespace cohort_python
