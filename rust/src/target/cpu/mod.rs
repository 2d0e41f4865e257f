//! The same instructions for the threads of `host::launch`, which stand in for sm_80 and later.

mod meeting;
mod threads;

use super::{Reduction, Region, Route, lane};
use crate::words::Word;
use core::sync::atomic::{AtomicU32, Ordering};
use meeting::{Purpose, Scope};
use std::sync::Mutex;
pub use threads::run_block;
use threads::{POISON, with_current};

pub const REDUCES_WARPS: bool = true;

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct FourWords(pub [u32; 4]);

pub fn thread_in_block() -> u32 {
    with_current(|me| me.thread)
}

pub fn block_threads() -> u32 {
    with_current(|me| me.block.threads)
}

pub fn block_in_grid() -> usize {
    with_current(|me| me.block.index)
}

pub fn grid_blocks() -> usize {
    with_current(|me| me.block.count)
}

pub fn sync_block() {
    with_current(|me| me.meet(Scope::Block, Purpose::Barrier, &[]));
}

pub fn sync_lanes(mask: u32) {
    with_current(|me| me.meet(me.lanes(mask), Purpose::Barrier, &[]));
}

pub fn count_in_block(flag: bool) -> u32 {
    let gifts = with_current(|me| me.meet(Scope::Block, Purpose::Count, &[Word::new(flag.into())]));
    // SAFETY: all came for the same purpose, so each brought a `u32`.
    gifts.iter().map(|gift| unsafe { gift.words[0].assume_init() }).sum()
}

pub fn ballot(mask: u32, flag: bool) -> u32 {
    reduce_lanes(mask, Reduction::Or, u32::from(flag) << lane())
}

pub fn computed_here(value: u32) -> u32 {
    value
}

pub fn opaque(value: u32) -> u32 {
    value
}

pub fn shuffle(mask: u32, route: Route, words: &mut [Word]) {
    let source = match route {
        Route::Lane(lane) => lane,
        Route::Below(distance) => lane().wrapping_sub(distance),
        Route::Above(distance) => lane() + distance,
        Route::Across(bits) => lane() ^ bits,
    };
    let purpose = Purpose::Shuffle { words: words.len() };
    let gifts = with_current(|me| me.meet(me.lanes(mask), purpose, words));
    match gifts.iter().find(|gift| gift.lane() == source) {
        Some(gift) => words.copy_from_slice(&gift.words),
        None => words.fill(Word::new(POISON)),
    }
}

pub fn reduce_lanes(mask: u32, reduction: Reduction, word: u32) -> u32 {
    let gifts = with_current(|me| me.meet(me.lanes(mask), Purpose::Reduction, &[Word::new(word)]));
    // SAFETY: all came for the same purpose, so each brought a `u32`.
    let words = gifts.iter().map(|gift| unsafe { gift.words[0].assume_init() });
    let combine = |a: u32, b: u32| match reduction {
        Reduction::Add => a.wrapping_add(b),
        Reduction::MinSigned => (a as i32).min(b as i32) as u32,
        Reduction::MaxSigned => (a as i32).max(b as i32) as u32,
        Reduction::MinUnsigned => a.min(b),
        Reduction::MaxUnsigned => a.max(b),
        Reduction::And => a & b,
        Reduction::Or => a | b,
        Reduction::Xor => a ^ b,
    };
    words.reduce(combine).unwrap_or(word)
}

pub fn minimum(a: f32, b: f32) -> f32 {
    if b < a || b.is_nan() { b } else { a }
}

pub fn maximum(a: f32, b: f32) -> f32 {
    if b > a || b.is_nan() { b } else { a }
}

/// An address in shared memory, and the bytes that follow it in its array. The contracts are those on a GPU.
#[derive(Clone, Copy)]
pub struct Shared {
    address: *mut u8,
    room: usize,
}

impl Shared {
    pub fn of<R: Region>() -> Self {
        Self { address: with_current(|me| me.block.shared(R::BYTES, R::KEY)), room: R::BYTES }
    }

    pub fn from_pointer(address: *mut u8) -> Self {
        Self { address, room: usize::MAX }
    }

    pub fn at(self, offset: u32) -> Self {
        Self { address: self.address.wrapping_add(offset as usize), room: self.room.saturating_sub(offset as usize) }
    }

    pub fn past(self, offset: u32) -> Self {
        self.at(offset)
    }

    fn checked(self, width: usize) -> *mut u8 {
        assert!(self.address.addr().is_multiple_of(width), "cohort: a shared access is misaligned");
        assert!(width <= self.room, "cohort: a shared access is out of bounds");
        self.address
    }

    pub unsafe fn read(self, words: &mut [Word]) {
        // SAFETY: the caller's promise.
        unsafe { self.read_piece(size_of_val(words), words.as_mut_ptr().cast()) }
    }

    pub unsafe fn write(self, words: &[Word]) {
        // SAFETY: the caller's promise.
        unsafe { self.write_piece(size_of_val(words), words.as_ptr().cast()) }
    }

    pub unsafe fn read_piece(self, width: usize, to: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { self.checked(width).copy_to_nonoverlapping(to, width) }
    }

    pub unsafe fn write_piece(self, width: usize, from: *const u8) {
        // SAFETY: the caller's promise.
        unsafe { self.checked(width).copy_from_nonoverlapping(from, width) }
    }

    pub unsafe fn write_contended(self, width: usize, from: *const u8) {
        // An atomic store would read padding as an integer.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock();
        // SAFETY: the caller's promise, and the lock keeps the others out.
        unsafe { self.write_piece(width, from) }
    }

    pub unsafe fn add(self, count: u32) {
        // SAFETY: the caller's promise.
        unsafe { AtomicU32::from_ptr(self.checked(4).cast()) }.fetch_add(count, Ordering::Relaxed);
    }
}
