// The whole library: the collectives, and the host side with the device-wide algorithms.
#pragma once

#include <cohort/coop.hpp>
#include <cohort/device/adjacent_difference.hpp>
#include <cohort/device/argmin.hpp>
#include <cohort/device/dot.hpp>
#include <cohort/device/expand.hpp>
#include <cohort/device/group_by.hpp>
#include <cohort/device/histogram.hpp>
#include <cohort/device/merge.hpp>
#include <cohort/device/recurrence.hpp>
#include <cohort/device/reduce.hpp>
#include <cohort/device/runs.hpp>
#include <cohort/device/scan.hpp>
#include <cohort/device/scatter_reduce.hpp>
#include <cohort/device/search.hpp>
#include <cohort/device/select.hpp>
#include <cohort/device/softmax.hpp>
#include <cohort/device/sort.hpp>
#include <cohort/device/top_k.hpp>
#include <cohort/host/buffer.hpp>
#include <cohort/host/chain_buffer.hpp>
#include <cohort/host/launch.hpp>
#include <cohort/host/view.hpp>
