//! All that differs between a GPU and the host. Both halves have the same instructions, and the host's also runs blocks.

#[cfg(target_arch = "nvptx64")]
mod gpu;
#[cfg(target_arch = "nvptx64")]
pub use gpu::*;

#[cfg(not(target_arch = "nvptx64"))]
mod cpu;
#[cfg(not(target_arch = "nvptx64"))]
pub use cpu::*;

use core::mem::MaybeUninit;

pub const WARP_SIZE: u32 = 32;
pub const MAX_BLOCK_THREADS: u32 = 1024;
pub const ALL_LANES: u32 = !0;

/// The lane that a shuffle reads.
#[derive(Clone, Copy)]
pub enum Route {
    Lane(u32),
    Below(u32),
    Above(u32),
    Across(u32),
}

/// What one instruction can do with a word from each lane.
#[derive(Clone, Copy)]
pub enum Reduction {
    Add,
    MinSigned,
    MaxSigned,
    MinUnsigned,
    MaxUnsigned,
    And,
    Or,
    Xor,
}

/// An array in a block's static shared memory. Regions that agree in all constants are the same memory.
pub trait Region {
    const BYTES: usize;
    const KEY: [u64; 3];
}

#[inline(always)]
pub fn lane() -> u32 {
    thread_in_block() % WARP_SIZE
}

/// Copies `width` bytes, a power of two up to 16, in one access.
///
/// # Safety
/// Both places are valid for that many bytes, and aligned to that.
#[inline(always)]
pub unsafe fn copy_piece(width: usize, from: *const u8, to: *mut u8) {
    #[inline(always)]
    unsafe fn copy<Piece>(from: *const u8, to: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { *to.cast::<MaybeUninit<Piece>>() = from.cast::<MaybeUninit<Piece>>().read() }
    }
    debug_assert!((from.addr() | to.addr()).is_multiple_of(width), "cohort: a wide access is misaligned");
    // SAFETY: the caller's promise.
    unsafe {
        match width {
            16 => copy::<FourWords>(from, to),
            8 => copy::<u64>(from, to),
            4 => copy::<u32>(from, to),
            2 => copy::<u16>(from, to),
            _ => copy::<u8>(from, to),
        }
    }
}
