//! One thread's payload, in every thread.

use crate::Payload;
use crate::group::Shape;
use crate::group::call::Options;
use crate::group::lanes::Lanes;
use crate::options::accept;
use crate::scratch::{self, Need, Use};
use crate::target::{self, Shared};
use core::marker::PhantomData;

pub struct Post<G, P>(PhantomData<(G, P)>);

impl<G: Shape, P> Need for Post<G, P> {
    const BYTES: usize = if G::FITS_IN_WARP { 0 } else { size_of::<P>() };
    const USE: Use = Use::Broadcast;
}

#[inline(always)]
pub fn broadcast<C: Options, P: Payload>(call: C, x: P, rank: usize) -> P {
    const { accept::<C>(0) };
    assert!(rank < C::Group::own_size() as usize, "cohort: broadcast is given a rank outside its group");
    if const { C::Group::FITS_IN_WARP } {
        return Lanes::of::<C::Group>().broadcast(x, rank as u32);
    }
    let memory = scratch::acquire::<C, Post<C::Group, P>>(call.settings().scratch);
    let sends = C::Group::own_rank() == rank as u32;
    assert!(target::count_in_block(sends) == 1, "cohort: the threads of a broadcast name different ranks");
    // SAFETY: the count was a barrier after any earlier use, and has found one sender.
    let value = unsafe { pass::<C::Group, P>(x, sends, memory) };
    scratch::release::<C>();
    value
}

/// Whether the caller's number is that of rank 0. Where barriers depend on an argument, this keeps them together.
///
/// # Safety
/// `memory` has a word and is free.
#[inline(always)]
pub unsafe fn is_agreed<G: Shape>(number: u32, memory: Shared) -> bool {
    if const { G::FITS_IN_WARP } {
        return Lanes::of::<G>().broadcast(number, 0) == number;
    }
    // SAFETY: the caller's promise.
    let first = unsafe { pass::<G, u32>(number, G::own_rank() == 0, memory) };
    G::barrier();
    first == number
}

/// # Safety
/// `memory` has room for a `T` and is free, and exactly one thread sends.
#[inline(always)]
unsafe fn pass<G: Shape, T: Copy>(value: T, sends: bool, memory: Shared) -> T {
    // SAFETY: the caller's promise.
    unsafe {
        if sends {
            memory.set(value);
        }
        G::barrier();
        memory.get()
    }
}
