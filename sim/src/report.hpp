// The wording of reports.
#pragma once

#include <cohort/sim/host.hpp>
#include <cstdint>
#include <span>
#include <string>

#include "block.hpp"
#include "settings.hpp"

namespace cohort::detail::sim {

/// The start of every report: the launch's ordinal, kernel and shape.
std::string describe_launch(std::uint64_t ordinal, const void* kernel, const launch_shape& shape);

/// The rest of a report on a launch that never began.
std::string describe(const host_pointer& found);

// The rest of a report. No thread of these blocks may be switching.

/// Blames the thread that ran last.
std::string describe_failure(const block& failed, const std::string& reason);

/// `stuck` holds the blocks that wait for one another, or just one whose threads do.
std::string describe_deadlock(std::span<const block* const> stuck);

std::string describe_verdict(const block& accused, seconds patience);

}  // namespace cohort::detail::sim
