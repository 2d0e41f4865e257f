// Times Cohort beside its peers and the memory floor. docs/performance.md gives the method.
#include <CLI/CLI.hpp>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "support/session.hpp"
#include "support/shapes.hpp"

int main(int argc, char** argv) try {
  const auto& suites = bench::suite::all();
  std::vector<std::string> chosen;
  std::vector<std::filesystem::path> length_files;
  std::string resource_file = "/dev/null";
  bench::session run;

  CLI::App app{"Times Cohort beside its peers, and prints the results as CSV."};
  app.add_option("suites", chosen, "The suites to run")->required()->check(CLI::IsMember(suites));
  app.add_option("--filter", run.filter, "Run only the cases that match this regular expression");
  app.add_option("--lengths", length_files, "Files of segment lengths, one on each line; each becomes a shape");
  app.add_option("--resources", resource_file, "Write workspace, shared memory and registers to this CSV file");
  CLI11_PARSE(app, argc, argv);

  for (const auto& file : length_files) run.real_shapes[file.stem()] = bench::read_lengths(file);
  std::ofstream resources{resource_file};
  if (!resources) throw std::runtime_error{"cannot write " + resource_file};
  run.times = &(std::cout << "suite,case,ours_us,floor_us,peer,peer_us\n");
  run.resources = &(resources << "suite,case,quantity,ours,against,theirs\n");
  for (const auto& suite : chosen) {
    run.suite = suite;
    suites.at(suite)(run);
  }
} catch (const std::exception& failure) {
  std::cerr << "cohort_bench: " << failure.what() << '\n';
  return 1;
}
