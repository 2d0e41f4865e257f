// Everything that a kernel needs: groups, payloads, operators and collectives. It includes no other library.
#pragma once

#include <cohort/coop/exchange.hpp>
#include <cohort/coop/histogram.hpp>
#include <cohort/coop/load.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/coop/store.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/grid.hpp>
#include <cohort/group/part.hpp>
#include <cohort/group/warp.hpp>
