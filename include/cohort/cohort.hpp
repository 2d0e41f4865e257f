// The whole library: the collectives, and the host side with the device-wide algorithms.
#pragma once

#include <cohort/coop.hpp>
#include <cohort/device/segmented_reduce.hpp>
#include <cohort/host/buffer.hpp>
#include <cohort/host/launch.hpp>
#include <cohort/host/view.hpp>
