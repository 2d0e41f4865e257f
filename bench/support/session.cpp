#include "session.hpp"

#include <iomanip>
#include <regex>
#include <stdexcept>

namespace bench {

bool session::wants(const std::string& name) const { return std::regex_search(name, std::regex{filter}); }

void session::record(const result& row) const {
  *times << std::fixed << std::setprecision(2) << suite << ',' << row.name << ',' << row.ours_us << ',';
  if (row.floor_us) *times << *row.floor_us;
  *times << ',' << row.peer << ',';
  if (row.peer_us) *times << *row.peer_us;
  *times << '\n' << std::flush;
}

void session::note(const std::string& name, const std::string& quantity, long long ours, const std::string& against,
                   long long theirs) const {
  *resources << suite << ',' << name << ',' << quantity << ',' << ours << ',' << against << ',' << theirs << '\n';
}

suite::suite(const char* name, runner run) noexcept { all()[name] = run; }

std::map<std::string, suite::runner>& suite::all() {
  static std::map<std::string, runner> suites;
  return suites;
}

void require(bool right, const std::string& name) {
  if (!right) throw std::runtime_error{name + " gave a wrong result"};
}

}  // namespace bench
