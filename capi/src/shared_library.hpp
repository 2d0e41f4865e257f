// A library that is loaded at run time, and stays loaded.
#pragma once

#include <dlfcn.h>
#include <link.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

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

  // False only if the loader finds no such file. It reports a damaged one by its whole path.
  static bool is_installed(const std::string& name) {
    return dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL) != nullptr ||
           !std::string_view{dlerror()}.starts_with(name + ": ");
  }

  // Loads a library from this one's folder, if it is there. The loader then knows it by its bare name.
  void load_neighbour(const std::string& name) const {
    dlopen(std::filesystem::path{mapping().l_name}.replace_filename(name).c_str(), RTLD_NOW | RTLD_LOCAL);
  }

  // The bytes of the library's ELF notes. They hold its build ID, which differs between any two builds.
  [[nodiscard]] std::string notes() const {
    struct search {
      std::string_view name;
      std::string notes{};
    } wanted{mapping().l_name};
    const auto visit = [](dl_phdr_info* library, std::size_t /*size*/, void* data) {
      auto& [name, notes] = *static_cast<search*>(data);
      if (library->dlpi_name != name) return 0;
      for (int i = 0; i < library->dlpi_phnum; ++i) {
        const auto& segment = library->dlpi_phdr[i];
        if (segment.p_type != PT_NOTE) continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        notes.append(reinterpret_cast<const char*>(library->dlpi_addr + segment.p_vaddr), segment.p_memsz);
      }
      return 1;
    };
    dl_iterate_phdr(visit, &wanted);
    return wanted.notes;
  }

 private:
  [[nodiscard]] const link_map& mapping() const {
    link_map* map = nullptr;
    dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
    return *map;
  }

  void* found(void* address) const {
    if (address == nullptr) throw failure{COHORT_UNAVAILABLE, std::string{dlerror()} + ". " + advice_};
    return address;
  }

  const char* advice_;
  void* handle_;
};

}  // namespace cohort::detail::capi
