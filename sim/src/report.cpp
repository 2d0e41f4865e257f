#include "report.hpp"

#include <cxxabi.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <memory>
#include <sstream>
#include <utility>
#include <vector>

namespace cohort::detail::sim {
namespace {

constexpr std::size_t most_groups = 8, most_ranges = 6;

std::string kernel_name(const void* kernel) {
  Dl_info found{};
  if (dladdr(kernel, &found) == 0 || found.dli_sname == nullptr || found.dli_saddr != kernel) return {};
  const std::unique_ptr<char, void (*)(void*)> demangled{
      abi::__cxa_demangle(found.dli_sname, nullptr, nullptr, nullptr), std::free};
  return demangled ? demangled.get() : found.dli_sname;
}

std::string text(const unsigned (&sides)[3]) {
  return std::to_string(sides[0]) + 'x' + std::to_string(sides[1]) + 'x' + std::to_string(sides[2]);
}

std::string text(uint3 index) {
  return '(' + std::to_string(index.x) + ", " + std::to_string(index.y) + ", " + std::to_string(index.z) + ')';
}

std::string blame(const block& owner, unsigned rank) {
  return "block " + text(owner.place().index) + ", thread " + text(owner.threads().index_of(rank)) + ": ";
}

const char* name_of(vote_kind kind) {
  constexpr std::array names{"a vote",
                             "a match",
                             "a warp add reduction",
                             "a warp min reduction",
                             "a warp max reduction",
                             "a warp and reduction",
                             "a warp or reduction",
                             "a warp xor reduction",
                             "a match of all"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string with_mask(const thread_state& state) {
  std::ostringstream out;
  out << " with mask 0x" << std::hex << std::setw(8) << std::setfill('0') << state.mask;
  return out.str();
}

std::string whereabouts(const block& owner, unsigned rank) {
  if (owner.threads().has_exited(rank)) return "exited";
  const thread_state& state = owner.state_of(rank);
  std::ostringstream out;
  switch (state.last) {
    case action::work:
    case action::converge: out << "running"; break;
    case action::poll: out << "polling"; break;
    case action::shuffle: out << "at a shuffle of " << state.detail << " bytes" << with_mask(state); break;
    case action::vote: out << "at " << name_of(static_cast<vote_kind>(state.detail)) << with_mask(state); break;
    case action::warp_barrier: out << "at __syncwarp" << with_mask(state); break;
    case action::block_barrier: out << "at __syncthreads, " << state.site.file << ':' << state.site.line; break;
    case action::tile_barrier: out << "at the barrier of a tile of " << state.detail << " threads"; break;
    case action::named_barrier: out << "at named barrier " << state.detail; break;
    case action::cluster_wait: out << "at the cluster barrier"; break;
    case action::grid_wait: out << "at the grid barrier"; break;
  }
  return out.str();
}

/// Ascending ranks, as in "threads 0-31, 40".
std::string rank_list(const std::vector<unsigned>& ranks) {
  std::string list = ranks.size() == 1 ? "thread " : "threads ";
  for (std::size_t first = 0, ranges = 0; first < ranks.size(); ++ranges) {
    if (ranges > 0) list += ", ";
    if (ranges == most_ranges) return list + "and " + std::to_string(ranks.size() - first) + " more";
    std::size_t last = first;
    while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1) ++last;
    list += std::to_string(ranks[first]);
    if (last > first) list += '-' + std::to_string(ranks[last]);
    first = last + 1;
  }
  return list;
}

/// One line for each place where some of the block's threads are.
std::string census(const block& owner) {
  using group = std::pair<std::string, std::vector<unsigned>>;
  std::vector<group> groups;
  for (unsigned rank = 0; rank < owner.threads().threads(); ++rank) {
    const std::string place = whereabouts(owner, rank);
    const auto known = std::ranges::find(groups, place, &group::first);
    (known != groups.end() ? *known : groups.emplace_back(place, group::second_type{})).second.push_back(rank);
  }
  std::string lines;
  for (const auto& [place, ranks] : std::span{groups}.first(std::min(groups.size(), most_groups))) {
    lines += "\n  block " + text(owner.place().index) + ", " + rank_list(ranks) + ": " + place;
  }
  return groups.size() > most_groups ? lines + "\n  and others elsewhere" : lines;
}

/// The first thread that has not exited, preferring one that polls.
unsigned witness(const block& owner) {
  unsigned found = owner.threads().rank();
  bool polls = false;
  for (unsigned rank = owner.threads().threads(); rank-- > 0;) {
    if (owner.threads().has_exited(rank) || (polls && owner.state_of(rank).last != action::poll)) continue;
    found = rank;
    polls = owner.state_of(rank).last == action::poll;
  }
  return found;
}

/// Who keeps `waiter` at a cluster or grid barrier, if another block does.
std::string absentee(const block& waiter, scope which, std::span<const block* const> stuck) {
  const wide_barrier* barrier = waiter.barrier_of(which);
  if (!waiter.waits_for(which) || !waiter.has_arrived(which)) return {};
  for (const block* other : stuck) {
    if (other->barrier_of(which) == barrier && !other->has_arrived(which)) return census(*other);
  }
  return barrier->first_to_exit ? "\n  block " + text(*barrier->first_to_exit) + ": exited" : "";
}

}  // namespace

std::string describe_launch(std::uint64_t ordinal, const void* kernel, const launch_shape& shape) {
  std::string out = "launch " + std::to_string(ordinal);
  if (const std::string name = kernel_name(kernel); !name.empty()) out += " of " + name;
  out += " (grid " + text(shape.grid) + ", block " + text(shape.block);
  if (text(shape.cluster) != "1x1x1") out += ", cluster " + text(shape.cluster);
  return out + (shape.cooperative ? ", cooperative): " : "): ");
}

std::string describe(const host_pointer& found) {
  std::ostringstream out;
  out << "illegal address: argument " << found.argument << (found.is_member ? " holds a pointer" : " points")
      << " to host memory, or to device memory that has been freed (" << found.address
      << "). If the kernel never follows it, set COHORT_SIM_HOST_POINTERS=allow";
  return out.str();
}

std::string describe_failure(const block& failed, const std::string& reason) {
  return blame(failed, failed.threads().rank()) + reason;
}

std::string describe_deadlock(std::span<const block* const> stuck) {
  const block& waiter = *stuck.front();
  std::string out = blame(waiter, witness(waiter)) +
                    "deadlock at a barrier or collective that part of its group never reaches" + census(waiter);
  for (const scope which : scopes) out += absentee(waiter, which, stuck);
  if (!waiter.excuses_exits() && out.find(": exited") != std::string::npos) {
    out +=
        "\n  A GPU excuses threads that have exited from CUDA's barriers and shuffles, and so does "
        "COHORT_SIM_EXITED=excuse. Cohort's collectives need every thread.";
  }
  return out;
}

std::string describe_verdict(const block& accused, seconds patience) {
  const verdict found = accused.accusation();
  std::ostringstream limit;
  limit << " (COHORT_SIM_TIMEOUT is " << patience.count() << " s)";
  if (found == verdict::never_yields) {
    return describe_failure(
        accused, "endless spin: the thread never yields; a wait needs an atomic, a fence or __nanosleep" + limit.str());
  }
  const char* reason = found == verdict::only_polls
                           ? "endless spin: the thread waits, and no thread of the launch makes progress"
                           : "endless loop: no thread of the launch has finished in ten times the timeout";
  return blame(accused, witness(accused)) + reason + limit.str() + census(accused);
}

}  // namespace cohort::detail::sim
