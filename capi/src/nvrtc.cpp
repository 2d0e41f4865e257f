#include "nvrtc.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "shared_library.hpp"

namespace cohort::detail::capi {
namespace {

constexpr const char* advice =
    "Install the CUDA 13 toolkit and put its libraries on the loader's path, or run: pip install 'cohort-cuda[cu13]'";

// In both libraries a handle is a pointer, and a result is 0 for success.
using get_size = int (*)(void*, std::size_t*);
using get_bytes = int (*)(void*, char*);

struct nvrtc {
  shared_library library{"libnvrtc.so.13", advice};

  int (*version)(int*, int*) = library["nvrtcVersion"];
  const char* (*describe)(int) = library["nvrtcGetErrorString"];
  int (*create)(void**, const char*, const char*, int, const char* const*,
                const char* const*) = library["nvrtcCreateProgram"];
  int (*destroy)(void**) = library["nvrtcDestroyProgram"];
  int (*add_name)(void*, const char*) = library["nvrtcAddNameExpression"];
  int (*compile)(void*, int, const char* const*) = library["nvrtcCompileProgram"];
  int (*lowered_name)(void*, const char*, const char**) = library["nvrtcGetLoweredName"];
  int (*count_archs)(int*) = library["nvrtcGetNumSupportedArchs"];
  int (*list_archs)(int*) = library["nvrtcGetSupportedArchs"];

  int major = 0, minor = 0;
  std::vector<int> archs;

  nvrtc() {
    int count = 0;
    count_archs(&count);
    archs.resize(count);
    list_archs(archs.data());
    version(&major, &minor);
    // NVRTC opens this by its bare name, and NVIDIA's wheel puts it in no folder that the loader searches.
    library.load_neighbour(fmt::format("libnvrtc-builtins.so.{}.{}", major, minor));
  }
};

struct linker {
  static constexpr int lto_ir_input = 3;
  shared_library library{"libnvJitLink.so.13", advice};

  int (*version)(unsigned*, unsigned*) = library["nvJitLinkVersion"];
  int (*create)(void**, unsigned, const char* const*) = library["nvJitLinkCreate"];
  int (*destroy)(void**) = library["nvJitLinkDestroy"];
  int (*add)(void*, int, const void*, std::size_t, const char*) = library["nvJitLinkAddData"];
  int (*complete)(void*) = library["nvJitLinkComplete"];
};

template <class Api>
const Api& loaded() {
  static const Api api;
  return api;
}

// What the pair of functions `name` and `name`Size give.
template <class Api>
std::string fetch(void* handle, const std::string& name) {
  const get_size size_of = loaded<Api>().library[name + "Size"];
  const get_bytes bytes_of = loaded<Api>().library[name];
  std::size_t size = 0;
  size_of(handle, &size);
  std::string bytes(size, '\0');
  if (size > 0) bytes_of(handle, bytes.data());
  return bytes;
}

template <class Api>
auto destroyed_later(void* handle) {
  const auto destroy = [](void* done) { loaded<Api>().destroy(&done); };
  return std::unique_ptr<void, decltype(destroy)>{handle, destroy};
}

struct code_target {
  std::string option;
  bool is_ptx;
};

code_target target_for(int gpu_arch) {
  const int arch = nvrtc_arch_for(gpu_arch);
  const bool is_ptx = arch != gpu_arch;
  return {fmt::format("-arch={}_{}", is_ptx ? "compute" : "sm", arch), is_ptx};
}

// The compilers' own cache would hold a second copy of what disk_cache.cpp keeps.
std::vector<std::string> options_for(const program& source, const code_target& target) {
  std::vector<std::string> options{target.option, "-std=c++20", "-default-device", "-DNDEBUG", "-no-cache"};
  if (!source.lto_ir.empty()) options.insert(options.end(), {"-dlto", "-rdc=true"});
  return options;
}

// Two for each entry: its kernel, and its facts.
std::vector<std::string> name_expressions(const program& source) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < source.entries; ++i) {
    std::vector<std::string> facts(most_facts);
    for (int k = 0; k < most_facts; ++k) {
      facts[k] = fmt::format("cohort::detail::capi::list_facts<cohort::detail::capi::entry_{}>()[{}]", i, k);
    }
    names.push_back(fmt::format("cohort::detail::capi::entry_{}::kernel()", i));
    names.push_back(fmt::format("&cohort::detail::capi::named_after<{}>", fmt::join(facts, ", ")));
  }
  return names;
}

std::string link(const std::string& kernels, const std::string& operation, const code_target& target) {
  const auto& api = loaded<linker>();
  std::vector options{"-lto", "-no-cache", target.option.c_str()};
  if (target.is_ptx) options.push_back("-ptx");
  void* handle = nullptr;
  int code = api.create(&handle, static_cast<unsigned>(options.size()), options.data());
  const auto owner = destroyed_later<linker>(handle);
  if (code == 0) code = api.add(handle, linker::lto_ir_input, kernels.data(), kernels.size(), "kernels");
  if (code == 0) code = api.add(handle, linker::lto_ir_input, operation.data(), operation.size(), "operator");
  if (code == 0) code = api.complete(handle);
  if (code != 0) {
    throw failure{COHORT_COMPILE_FAILED, fmt::format("nvJitLink cannot link the operator (error {}):\n{}", code,
                                                     fetch<linker>(handle, "nvJitLinkGetErrorLog").c_str())};
  }
  return fetch<linker>(handle, target.is_ptx ? "nvJitLinkGetLinkedPtx" : "nvJitLinkGetLinkedCubin");
}

}  // namespace

int nvrtc_arch_for(int gpu_arch) try {
  int newest = 0;
  for (const int arch : loaded<nvrtc>().archs) {
    if (arch <= gpu_arch) newest = std::max(newest, arch);
  }
  return newest > 0 ? newest : gpu_arch;
} catch (const failure&) {
  return gpu_arch;
}

// Neither library reports its patch level, so its build ID stands for that.
std::string nvrtc_toolchain(const program& source, int gpu_arch) {
  const auto& compiler = loaded<nvrtc>();
  std::string toolchain = fmt::format("NVRTC {}.{} {} {}", compiler.major, compiler.minor, compiler.library.notes(),
                                      fmt::join(options_for(source, target_for(gpu_arch)), " "));
  if (source.lto_ir.empty()) return toolchain;
  unsigned major = 0, minor = 0;
  loaded<linker>().version(&major, &minor);
  return fmt::format("{} nvJitLink {}.{} {}", toolchain, major, minor, loaded<linker>().library.notes());
}

binary nvrtc_compile(const program& source, int gpu_arch) {
  const auto& api = loaded<nvrtc>();
  const code_target target = target_for(gpu_arch);
  std::vector<const char*> names{operator_file}, texts{source.operator_source.c_str()}, options;
  for (const embedded_header& header : embedded_headers) {
    if (header.is_simulator) continue;
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  const auto option_texts = options_for(source, target);
  for (const std::string& option : option_texts) options.push_back(option.c_str());
  const auto expressions = name_expressions(source);

  void* handle = nullptr;
  int code =
      api.create(&handle, source.source.c_str(), "plan.cu", static_cast<int>(names.size()), texts.data(), names.data());
  const auto owner = destroyed_later<nvrtc>(handle);
  for (const std::string& expression : expressions) {
    if (code == 0) code = api.add_name(handle, expression.c_str());
  }
  if (code == 0) code = api.compile(handle, static_cast<int>(options.size()), options.data());
  binary result;
  for (const std::string& expression : expressions) {
    const char* symbol = "";
    if (code == 0) code = api.lowered_name(handle, expression.c_str(), &symbol);
    result.symbols.emplace_back(symbol);
  }
  if (code != 0) {
    throw failure{COHORT_COMPILE_FAILED, fmt::format("NVRTC cannot compile the plan ({}):\n{}", api.describe(code),
                                                     fetch<nvrtc>(handle, "nvrtcGetProgramLog").c_str())};
  }
  result.image = source.lto_ir.empty() ? fetch<nvrtc>(handle, target.is_ptx ? "nvrtcGetPTX" : "nvrtcGetCUBIN")
                                       : link(fetch<nvrtc>(handle, "nvrtcGetLTOIR"), source.lto_ir, target);
  return result;
}

const std::string& kernel_symbol(const binary& code, std::size_t entry) { return code.symbols.at(2 * entry); }

// A template argument N of type size_t is mangled as Lm<N>E.
fact_list kernel_facts_in(const binary& code, std::size_t entry) {
  const std::string& symbol = code.symbols.at(2 * entry + 1);
  fact_list facts{};
  std::size_t at = 0;
  for (std::size_t& fact : facts) {
    at = symbol.find("Lm", at) + 2;
    fact = std::stoull(symbol.substr(at));
  }
  return facts;
}

}  // namespace cohort::detail::capi
