// A library that is loaded at run time, and stays loaded.
#pragma once

#include <dlfcn.h>

#include <string>

#include "failure.hpp"

namespace cohort::detail::capi {

class shared_library {
 public:
  // Converts to a pointer of any type.
  struct symbol {
    void* address;

    template <class T>
    operator T*() const {
      return reinterpret_cast<T*>(address);
    }
  };

  // `advice` tells the user how to get the library.
  shared_library(const std::string& name, const char* advice)
      : advice_(advice), handle_(found(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL))) {}

  symbol operator[](const std::string& name) const { return {found(dlsym(handle_, name.c_str()))}; }

 private:
  void* found(void* address) const {
    if (address == nullptr) throw failure{COHORT_UNAVAILABLE, std::string{dlerror()} + ". " + advice_};
    return address;
  }

  const char* advice_;
  void* handle_;
};

}  // namespace cohort::detail::capi
