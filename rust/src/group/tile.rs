//! A tile in shared memory that threads reach both by grains and by single items, without bank conflicts.
//!
//! Every access has the contract of [`Shared::read`] or [`Shared::write`]. What is read as a `T` has been written as
//! one.

use super::Shape;
use crate::items::{build, items_of, position};
use crate::limit::Limit;
use crate::target::Shared;
use crate::words::{Staging, WIDEST_ACCESS, access_width};
use crate::{Payload, Value};
use core::marker::PhantomData;

const PIECE: u32 = WIDEST_ACCESS as u32;

/// Fills the first `bytes` of `value` in the widest accesses. `place` gives the address of each offset.
#[inline(always)]
unsafe fn read_pieces<T: Copy>(value: &mut Staging<T>, bytes: usize, place: impl Fn(u32) -> Shared) {
    let width = access_width(bytes);
    for i in 0..bytes / width {
        // SAFETY: the caller's promise.
        unsafe { place((i * width) as u32).read_piece(width, value.start().add(i * width)) }
    }
}

#[inline(always)]
unsafe fn write_pieces<T: Copy>(value: T, bytes: usize, place: impl Fn(u32) -> Shared) {
    let (mut value, width) = (Staging::new(value), access_width(bytes));
    for i in 0..bytes / width {
        // SAFETY: the caller's promise.
        unsafe { place((i * width) as u32).write_piece(width, value.start().add(i * width)) }
    }
}

impl Shared {
    /// The place of an item in a plain array.
    #[inline(always)]
    pub fn item<T>(self, index: u32) -> Self {
        self.at(index * size_of::<T>() as u32)
    }

    #[inline(always)]
    pub unsafe fn get<T: Copy>(self) -> T {
        let mut value = Staging::empty();
        // SAFETY: the caller's promise.
        unsafe {
            read_pieces(&mut value, size_of::<T>(), |offset| self.past(offset));
            value.value()
        }
    }

    #[inline(always)]
    pub unsafe fn set<T: Copy>(self, value: T) {
        // SAFETY: the caller's promise.
        unsafe { write_pieces(value, size_of::<T>(), |offset| self.past(offset)) }
    }
}

/// The bytes of a tile of a group's payloads, in whole pieces.
pub const fn tile_bytes<G: Shape, P>() -> usize {
    (G::MAX_SIZE as usize * size_of::<P>()).next_multiple_of(WIDEST_ACCESS)
}

/// A *grain* is a thread's run of items. Neighbouring grains would start in the same banks, so the 16-byte pieces of a
/// grain are permuted by its number. Unlike padding, that costs no memory, and keeps consecutive items apart too.
#[derive(Clone, Copy)]
pub struct Tile<T> {
    memory: Shared,
    /// A constant once a call is inlined.
    grain_bytes: u32,
    item: PhantomData<T>,
}

impl<T: Value> Tile<T> {
    #[inline(always)]
    pub fn new(memory: Shared, grain: usize) -> Self {
        Self { memory, grain_bytes: (grain * size_of::<T>()) as u32, item: PhantomData }
    }

    #[inline(always)]
    pub fn at(self, position: u32) -> Shared {
        self.memory.at(self.offset(position))
    }

    #[inline(always)]
    pub fn offset(self, position: u32) -> u32 {
        self.permute(position * size_of::<T>() as u32)
    }

    /// Positions that differ by a multiple of this are that many items apart in memory too.
    #[inline(always)]
    pub fn period(self) -> u32 {
        if self.rivals() > 1 { 8 * self.grain_bytes / size_of::<T>() as u32 } else { 1 }
    }

    /// Reads a grain over the start of `x`, an array of `T`.
    #[inline(always)]
    pub unsafe fn read_grain<A: Copy>(self, grain: u32, x: A) -> A {
        let mut x = Staging::new(x);
        // SAFETY: the caller's promise.
        unsafe {
            read_pieces(&mut x, self.grain_bytes as usize, |offset| self.piece(grain, offset));
            x.value()
        }
    }

    /// Reads a grain of which only the items within `own` have been written. The others are `rest(i)`.
    #[inline(always)]
    pub unsafe fn read_first<P: Payload<Item = T>>(self, grain: u32, own: Limit, rest: impl Fn(usize) -> T) -> P {
        let mut x = Staging::<P>::empty();
        // SAFETY: the caller's promise.
        unsafe {
            read_pieces(&mut x, size_of::<P>(), |offset| self.piece(grain, offset));
            build(|i| if own.has(i as u32) { x.start().cast::<T>().add(i).read() } else { rest(i) })
        }
    }

    /// Writes the start of `x`, an array of `T`, as a grain.
    #[inline(always)]
    pub unsafe fn write_grain<A: Copy>(self, grain: u32, x: A) {
        // SAFETY: the caller's promise.
        unsafe { write_pieces(x, self.grain_bytes as usize, |offset| self.piece(grain, offset)) }
    }

    /// The caller's items of the group's sequence, in any layout.
    #[inline(always)]
    pub unsafe fn read_own<G: Shape, P: Payload<Item = T>>(self) -> P {
        // SAFETY: the caller's promise.
        unsafe {
            if const { P::STRIPED } {
                build(|i| self.at(position::<P>(G::own_rank(), G::own_size(), i)).get())
            } else {
                self.read_first(G::own_rank(), Limit::all(P::LEN as u32), |_| unreachable!())
            }
        }
    }

    #[inline(always)]
    pub unsafe fn write_own<G: Shape, P: Payload<Item = T>>(self, x: P) {
        // SAFETY: the caller's promise.
        unsafe {
            if const { P::STRIPED } {
                for i in 0..P::LEN {
                    self.at(position::<P>(G::own_rank(), G::own_size(), i)).set(items_of(&x)[i]);
                }
            } else {
                self.write_grain(G::own_rank(), x);
            }
        }
    }

    /// Of any eight grains, this many start in the same bank. Pieces change places within runs of that length.
    #[inline(always)]
    fn rivals(self) -> u32 {
        let permutes = const { WIDEST_ACCESS.is_multiple_of(size_of::<T>()) } && self.grain_bytes.is_multiple_of(PIECE);
        if permutes { 1 << ((self.grain_bytes / PIECE) | 8).trailing_zeros() } else { 1 }
    }

    #[inline(always)]
    fn permute(self, offset: u32) -> u32 {
        match self.rivals() {
            1 => offset,
            rivals => offset ^ ((offset / (self.grain_bytes / PIECE * 8 / rivals)) & ((rivals - 1) * PIECE)),
        }
    }

    #[inline(always)]
    fn piece(self, grain: u32, offset: u32) -> Shared {
        let in_run = if self.rivals() > 1 { offset % (self.rivals() * PIECE) } else { 0 };
        self.memory.at(self.permute(grain * self.grain_bytes) ^ in_run).past(offset - in_run)
    }
}
