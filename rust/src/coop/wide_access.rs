//! How load and store move a thread's items in accesses of up to 16 bytes.

use crate::Payload;
use crate::group::{Shape, divides_by};
use crate::items::{position, spacing};
use crate::limit::Limit;
use crate::target::{self, ALL_LANES, Route, WARP_SIZE};
use crate::words::{Staging, access_width};
use core::marker::PhantomData;

/// A thread's share of a tile, as the pieces that single accesses move.
///
/// Where a thread's run is many pieces long, a warp's access would take a little of many cache lines and sectors. So
/// from `TRADE_FROM` pieces on, teams of lanes trade pieces by shuffles, and each access covers whole runs.
pub struct WideAccess<G, P, const TRADE_FROM: usize>(PhantomData<(G, P)>);

impl<G: Shape, P: Payload, const TRADE_FROM: usize> WideAccess<G, P, TRADE_FROM> {
    const RUN_BYTES: usize = if P::STRIPED { size_of::<P::Item>() } else { size_of::<P>() };
    const WIDTH: usize = access_width(Self::RUN_BYTES);
    const PER_RUN: usize = Self::RUN_BYTES / Self::WIDTH;
    const PIECES: usize = size_of::<P>() / Self::WIDTH;
    const TEAM: usize = if !P::STRIPED && G::MAX_SIZE >= WARP_SIZE && Self::PER_RUN >= TRADE_FROM {
        1 << (Self::PER_RUN | 8).trailing_zeros()
    } else {
        1
    };
    /// Between the lanes of a team.
    const SPACING: usize = WARP_SIZE as usize / Self::TEAM;

    #[inline(always)]
    pub fn applies(first: *const P::Item, tile: Limit) -> bool {
        if const { Self::WIDTH <= align_of::<P::Item>() && Self::TEAM == 1 } {
            return false;
        }
        let rank = if Self::TEAM > 1 { G::own_rank() | (WARP_SIZE - 1) } else { G::own_rank() };
        let full_warp = Self::TEAM == 1 || divides_by::<G>(WARP_SIZE);
        let inside = (tile.whole && full_warp) || (position::<P>(rank, G::own_size(), P::LEN - 1) as i32) < tile.count;
        inside & first.addr().is_multiple_of(Self::WIDTH)
    }

    /// # Safety
    /// [`Self::applies`] holds for a tile that may be read.
    #[inline(always)]
    pub unsafe fn read(first: *const P::Item, x: &mut Staging<P>) {
        Self::sync_team();
        for i in 0..Self::PIECES {
            // SAFETY: the piece belongs to a thread of the team, all of whose items count, and both ends are aligned.
            unsafe {
                target::copy_piece(
                    Self::WIDTH,
                    first.cast::<u8>().add(Self::offset(i)),
                    x.start().add(i * Self::WIDTH),
                );
            }
        }
        Self::sync_team();
        Self::trade(x);
    }

    /// # Safety
    /// [`Self::applies`] holds for a tile that may be written.
    #[inline(always)]
    pub unsafe fn write(first: *mut P::Item, x: &mut Staging<P>) {
        Self::trade(x);
        Self::sync_team();
        for i in 0..Self::PIECES {
            // SAFETY: the piece belongs to a thread of the team, all of whose items count, and both ends are aligned.
            unsafe {
                target::copy_piece(
                    Self::WIDTH,
                    x.start().add(i * Self::WIDTH),
                    first.cast::<u8>().add(Self::offset(i)),
                );
            }
        }
        Self::sync_team();
    }

    /// To the caller, each thread accesses its own items, in order with its other accesses to them.
    #[inline(always)]
    fn sync_team() {
        if Self::TEAM > 1 {
            target::sync_lanes(ALL_LANES);
        }
    }

    /// Where in the tile the piece of the thread's `i`-th access starts, in bytes.
    #[inline(always)]
    fn offset(i: usize) -> usize {
        let (rank, per_run, team) = (G::own_rank(), Self::PER_RUN, Self::TEAM);
        let (own, step) = if P::STRIPED {
            let (first, apart) = (position::<P>(rank, G::own_size(), 0), spacing::<P>(rank, G::own_size()));
            (first * per_run as u32, i / per_run * apart as usize * per_run + i % per_run)
        } else {
            let seat = rank / Self::SPACING as u32 % team as u32;
            let own = (rank - seat * Self::SPACING as u32) * per_run as u32 + seat;
            (own, i % team * Self::SPACING * per_run + i / team * team)
        };
        (own as usize + step) * Self::WIDTH
    }

    /// Transposes each square of the team's lanes and as many pieces.
    #[inline(always)]
    fn trade(x: &mut Staging<P>) {
        let (words, per_piece) = (x.words(), Self::WIDTH / 4);
        for step in 0..Self::TEAM.ilog2() {
            let (apart, lanes) = (per_piece << step, (Self::SPACING << step) as u32);
            let upper = G::own_rank() & lanes != 0;
            for pair in 0..words.len() / 2 {
                let at = pair / apart * 2 * apart + pair % apart;
                let (low, high) = (words[at], words[at + apart]);
                let mut got = [if upper { low } else { high }];
                target::shuffle(ALL_LANES, Route::Across(lanes), &mut got);
                words[at] = if upper { got[0] } else { low };
                words[at + apart] = if upper { high } else { got[0] };
            }
        }
    }
}
