//! Gives reduce and scan the top level of their group, with its scratch.

use crate::group::Shape;
use crate::group::call::Options;
use crate::group::lanes::Lanes;
use crate::group::level::{Level, Plan};
use crate::op::Apply;
use crate::scratch::{self, Need, Use};
use crate::target::Shared;
use crate::{Group, ScratchSize, Value};
use core::marker::PhantomData;

pub enum Top<G, T> {
    Lanes(Lanes),
    Block(Level<G, T>),
}

struct LevelNeed<G, T, O, const REDUCES: bool>(PhantomData<(G, T, O)>);

impl<G: Group, T: Value, O: Apply<T>, const REDUCES: bool> LevelNeed<G, T, O, REDUCES> {
    // A float's way to the instruction is too long to take in every warp.
    const PLAN: Plan = Plan::new::<T>(G::MAX_SIZE, REDUCES && O::INSTRUCTION.is_some() && O::SYMMETRIC);
}

impl<G: Group, T: Value, O: Apply<T>, const REDUCES: bool> Need for LevelNeed<G, T, O, REDUCES> {
    const BYTES: usize = if G::FITS_IN_WARP { 0 } else { Self::PLAN.bytes() };
    const PROMISED: usize = ScratchSize::reduce::<G, T>().bytes;
    const USE: Use = Use::Level { slot_bytes: Self::PLAN.slot_bytes, width: Self::PLAN.width };
}

#[inline(always)]
pub fn enter<C: Options, T: Value, O: Apply<T>, const REDUCES: bool>(given: Option<Shared>) -> Top<C::Group, T> {
    if const { C::Group::FITS_IN_WARP } {
        Top::Lanes(Lanes::of::<C::Group>())
    } else {
        let memory = scratch::acquire::<C, LevelNeed<C::Group, T, O, REDUCES>>(given);
        // SAFETY: automatic scratch is keyed by the plan, and `leave` ends the use of the caller's with a barrier.
        Top::Block(unsafe { Level::new(LevelNeed::<C::Group, T, O, REDUCES>::PLAN, memory) })
    }
}

/// What [`within`] needs.
pub const fn bytes<G: Shape, T: Value>() -> usize {
    if G::FITS_IN_WARP { 0 } else { Plan::new::<T>(G::MAX_SIZE, false).bytes() }
}

/// The use of memory that holds such a level and nothing else.
pub const fn key<G: Shape, T: Value>() -> Use {
    let Plan { slot_bytes, width, .. } = Plan::new::<T>(G::MAX_SIZE, false);
    Use::Level { slot_bytes, width }
}

/// The top level for a `T`, in memory that the call has already.
///
/// # Safety
/// It has [`bytes`], and barriers keep any other use of them apart.
#[inline(always)]
pub unsafe fn within<G: Shape, T: Value>(memory: Shared) -> Top<G, T> {
    if const { G::FITS_IN_WARP } {
        Top::Lanes(Lanes::of::<G>())
    } else {
        // SAFETY: the caller's promise.
        Top::Block(unsafe { Level::new(const { Plan::new::<T>(G::MAX_SIZE, false) }, memory) })
    }
}

#[inline(always)]
pub fn leave<C: Options>() {
    if !C::Group::FITS_IN_WARP {
        scratch::release::<C>();
    }
}
