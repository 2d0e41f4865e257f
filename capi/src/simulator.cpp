// The simulator, for which the host's C++ compiler builds a program as a shared library.
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cohort/sim/host.hpp>

#include "back_end.hpp"
#include "files.hpp"
#include "shared_library.hpp"

namespace cohort::detail::capi {
namespace {

// Hidden, because each program gives the same names other meanings.
const std::vector<std::string> compiler_options{"-std=c++20", "-O1",   "-ffp-contract=off", "-fvisibility=hidden",
                                                "-shared",    "-fPIC", "-DCOHORT_SIMULATOR"};

struct outcome {
  bool succeeded;
  std::string output;
};

// No shell sees the arguments.
outcome run_compiler(std::vector<std::string> arguments) {
  const char* chosen = std::getenv("COHORT_CXX");
  arguments.insert(arguments.begin(), chosen != nullptr ? chosen : "c++");
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });

  const scratch_folder folder;
  const fs::path log = folder / "log";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw failure{
        COHORT_UNAVAILABLE,
        fmt::format("the simulator cannot run the compiler '{}': {}. Install g++ 12 or later, or name a C++20 "
                    "compiler in the variable COHORT_CXX.",
                    words[0], std::generic_category().message(error))};
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {status == 0, read_file(log)};
}

// A program finds the simulator's runtime in this library.
fs::path own_path() {
  Dl_info found{};
  dladdr(reinterpret_cast<void*>(&own_path), &found);
  return fs::absolute(found.dli_fname);
}
const fs::path this_library = own_path();

class simulator_back_end final : public back_end {
 public:
  int arch() const override { return COHORT_ARCH; }
  int most_shared_bytes() const override { return linked_machine{}.most_shared_bytes(); }
  bool reads_host_memory() const override { return true; }

  std::string toolchain(const program& source) override {
    if (!source.lto_ir.empty()) {
      throw failure{COHORT_UNAVAILABLE, "an operator in LTO-IR needs a GPU. On the simulator, give it as C++ source."};
    }
    return fmt::format("{} {} {}", run_compiler({"--version"}).output, run_compiler({"-dumpmachine"}).output,
                       compiler_options);
  }

  binary compile(const program& source) override {
    const scratch_folder folder;
    for (const embedded_header& header : embedded_headers) write_file(folder / header.name, header.text);
    write_file(folder / operator_file, source.operator_source);
    std::string text = source.source;
    for (std::size_t i = 0; i < source.entries; ++i) {
      text += fmt::format(
          "extern \"C\" [[gnu::visibility(\"default\")]] const auto cohort_kernel_{0} = "
          "cohort::detail::capi::exported<cohort::detail::capi::entry_{0}>;\n",
          i);
    }
    write_file(folder / "plan.cpp", text);

    std::vector<std::string> arguments = compiler_options;
    arguments.insert(arguments.end(),
                     {"-I", folder / "", folder / "plan.cpp", this_library, "-Wl,-z,defs", "-o", folder / "plan.so"});
    const outcome compiled = run_compiler(arguments);
    binary code{read_file(folder / "plan.so")};
    if (!compiled.succeeded || code.image.empty()) {
      throw failure{COHORT_COMPILE_FAILED, "the C++ compiler cannot compile the plan:\n" + compiled.output};
    }
    return code;
  }

  std::vector<kernel> load(const binary& code, std::size_t entries) override {
    const scratch_folder folder;
    write_file(folder / "plan.so", code.image);
    const shared_library library{folder / "plan.so", "Set TMPDIR to a folder from which programs may run."};
    std::vector<kernel> kernels(entries);
    for (std::size_t i = 0; i < entries; ++i) {
      simulated_kernel* found = library[fmt::format("cohort_kernel_{}", i)];
      kernels[i] = {found, found->facts};
    }
    return kernels;
  }

  int blocks_to_fill(const kernel& which, int threads, std::size_t shared_bytes) override {
    int blocks = 0;
    target::blocks_to_fill(blocks, which.handle, threads, shared_bytes);
    return blocks;
  }

  void launch(const kernel& which, const kernel_shape& shape, void** arguments, void* /*stream*/) override {
    const auto body = static_cast<const simulated_kernel*>(which.handle)->body;
    const sim::launch_shape simulated{{static_cast<unsigned>(shape.blocks), 1, 1},
                                      {static_cast<unsigned>(shape.threads), 1, 1},
                                      {1, 1, 1},
                                      shape.shared_bytes,
                                      shape.cooperative};
    const std::string report = sim::run(simulated, reinterpret_cast<const void*>(body), body, arguments);
    if (!report.empty()) throw failure{COHORT_FAILED, report};
  }

  void* allocate(std::size_t bytes, void* /*stream*/) override {
    void* memory = sim::allocate(bytes);
    if (memory == nullptr) throw failure{COHORT_OUT_OF_MEMORY, fmt::format("cannot allocate {} bytes", bytes)};
    return memory;
  }

  void release(void* memory, void* /*stream*/) noexcept override { sim::release(memory); }
  void fill(void* to, int byte, std::size_t bytes, void* /*stream*/) override { std::memset(to, byte, bytes); }
  void copy(void* to, const void* from, std::size_t bytes, void* /*stream*/) override { std::memcpy(to, from, bytes); }
};

}  // namespace

back_end& simulator() {
  static auto& instance = *new simulator_back_end;
  return instance;
}

}  // namespace cohort::detail::capi
