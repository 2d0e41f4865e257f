// Stands in for CUDA's header: the runtime API, for one device whose work has finished when a call returns.
//
// The functions are in an inline namespace, so that the linker never takes them for another unit's own stand-ins.
#pragma once

#include <cohort/sim/runtime/allocation.hpp>
#include <cohort/sim/runtime/copies.hpp>
#include <cohort/sim/runtime/device.hpp>
#include <cohort/sim/runtime/errors.hpp>
#include <cohort/sim/runtime/functions.hpp>
#include <cohort/sim/runtime/launch.hpp>
#include <cohort/sim/runtime/streams.hpp>

#define CUDART_VERSION 13000
#define CUDART_CB
