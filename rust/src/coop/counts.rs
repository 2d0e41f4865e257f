//! The scan of one count from each thread, for collectives that keep other things in their scratch too.

use super::levels;
use super::scan_ranks::{Request, scan_lanes, scan_ranks};
use crate::group::Shape;
use crate::group::call::{FromFunction, NoStart};
use crate::group::lanes::Lanes;
use crate::limit::Limit;
use crate::op::Plus;
use crate::target::{self, Shared};
use crate::words::WIDEST_ACCESS;

const EXCLUSIVE: Request = Request { reverse: false, before: true, aggregate: false, prefix: false };

/// The size of scratch that has `bytes` and then the scan's.
pub const fn then_counts<G: Shape>(bytes: usize) -> usize {
    bytes.next_multiple_of(WIDEST_ACCESS) + levels::bytes::<G, u32>()
}

/// The memory of the scan. On return from each call, all threads of a block have left any earlier one.
#[derive(Clone, Copy)]
pub struct Counts(Shared);

impl Counts {
    /// # Safety
    /// `memory` has `bytes`, a result of [`then_counts`], and barriers keep any other use of their end apart.
    #[inline(always)]
    pub unsafe fn ending<G: Shape>(memory: Shared, bytes: usize) -> Self {
        Self(memory.past((bytes - const { levels::bytes::<G, u32>() }) as u32))
    }

    /// How many flags the lower ranks have set, and how many all have. It is also a barrier.
    #[inline(always)]
    pub fn of_flags<G: Shape>(self, flags: &[bool]) -> (u32, u32) {
        if const { G::FITS_IN_WARP } {
            G::barrier();
            if let [flag] = *flags {
                let votes = Lanes::of::<G>().ballot(flag);
                return ((votes & ((1 << target::lane()) - 1)).count_ones(), votes.count_ones());
            }
        }
        let count = flags.iter().map(|&flag| u32::from(flag)).sum();
        // SAFETY: `ending` was promised this.
        let top = unsafe { levels::within::<G, u32>(self.0) };
        let request = Request { aggregate: true, ..EXCLUSIVE };
        let scan = scan_ranks(&top, request, count, &mut Plus, Limit::all(G::own_size()), &mut NoStart);
        (scan.before.unwrap_or(0), scan.aggregate)
    }

    /// The sum of the lower ranks' pairs of 16-bit counts, where all high halves come after all low ones.
    #[inline(always)]
    pub fn of_halves<G: Shape>(self, counts: u32) -> u32 {
        // SAFETY: `ending` was promised this.
        let top = unsafe { levels::within::<G, u32>(self.0) };
        let request = Request { aggregate: true, prefix: true, ..EXCLUSIVE };
        let mut after_low_halves = FromFunction(|totals: u32| totals << 16);
        let scan = scan_ranks(&top, request, counts, &mut Plus, Limit::all(G::own_size()), &mut after_low_halves);
        scan.prefix + scan.before.unwrap_or(0)
    }
}

/// The sum of the lower lanes' counts, in a run of `size` lanes.
#[inline(always)]
pub fn sum_of_lower(lanes: Lanes, size: u32, count: u32) -> u32 {
    scan_lanes(lanes, EXCLUSIVE, count, &mut Plus, Limit::all(size), &mut NoStart).before.unwrap_or(0)
}
