//! The instructions of an NVIDIA GPU.
//!
//! All that threads do together is an LLVM intrinsic and not `asm!`, so that LLVM knows not to copy it into branches.

use super::{MAX_BLOCK_THREADS, Reduction, Region, Route};
use crate::words::Word;
use core::arch::{asm, nvptx};
use core::mem::MaybeUninit;

pub const REDUCES_WARPS: bool = cfg!(target_feature = "sm_80");

#[derive(Clone, Copy)]
#[repr(simd)]
pub struct FourWords([u32; 4]);

unsafe extern "C" {
    #[link_name = "llvm.nvvm.bar.warp.sync"]
    fn bar_warp_sync(mask: u32);
    #[link_name = "llvm.nvvm.barrier.cta.red.popc.aligned.all"]
    fn barrier_popc(barrier: u32, flag: bool) -> u32;
    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    fn vote_ballot(mask: u32, flag: bool) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.idx.i32"]
    fn shfl_idx(mask: u32, value: Word, lane: u32, bound: u32) -> Word;
    #[link_name = "llvm.nvvm.shfl.sync.up.i32"]
    fn shfl_up(mask: u32, value: Word, distance: u32, bound: u32) -> Word;
    #[link_name = "llvm.nvvm.shfl.sync.down.i32"]
    fn shfl_down(mask: u32, value: Word, distance: u32, bound: u32) -> Word;
    #[link_name = "llvm.nvvm.shfl.sync.bfly.i32"]
    fn shfl_bfly(mask: u32, value: Word, bits: u32, bound: u32) -> Word;
    #[link_name = "llvm.nvvm.redux.sync.add"]
    fn redux_add(value: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.min"]
    fn redux_min(value: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.max"]
    fn redux_max(value: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.umin"]
    fn redux_umin(value: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.umax"]
    fn redux_umax(value: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.and"]
    fn redux_and(value: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.or"]
    fn redux_or(value: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.xor"]
    fn redux_xor(value: u32, mask: u32) -> u32;
}

#[inline(always)]
pub fn thread_in_block() -> u32 {
    use nvptx::{_block_dim_x, _block_dim_y, _thread_idx_x, _thread_idx_y, _thread_idx_z};
    // SAFETY: every thread has these registers, and the hardware bounds the result.
    unsafe {
        let thread = _thread_idx_x() + _block_dim_x() * (_thread_idx_y() + _block_dim_y() * _thread_idx_z());
        core::hint::assert_unchecked(thread < MAX_BLOCK_THREADS);
        thread
    }
}

#[inline(always)]
pub fn block_threads() -> u32 {
    // SAFETY: every thread has these registers.
    unsafe { nvptx::_block_dim_x() * nvptx::_block_dim_y() * nvptx::_block_dim_z() }
}

#[inline(always)]
pub fn block_in_grid() -> usize {
    use nvptx::{_block_idx_x, _block_idx_y, _block_idx_z, _grid_dim_x, _grid_dim_y};
    // SAFETY: every thread has these registers.
    unsafe {
        _block_idx_x() as usize + _grid_dim_x() as usize * (_block_idx_y() + _grid_dim_y() * _block_idx_z()) as usize
    }
}

#[inline(always)]
pub fn grid_blocks() -> usize {
    // SAFETY: every thread has these registers.
    unsafe { nvptx::_grid_dim_x() as usize * (nvptx::_grid_dim_y() * nvptx::_grid_dim_z()) as usize }
}

#[inline(always)]
pub fn sync_block() {
    // SAFETY: a group's contract says that all its threads are here.
    unsafe { nvptx::_syncthreads() }
}

#[inline(always)]
pub fn sync_lanes(mask: u32) {
    // SAFETY: a group's contract says that all its threads are here.
    unsafe { bar_warp_sync(mask) }
}

/// A barrier of the block that also counts the flags that are set.
#[inline(always)]
pub fn count_in_block(flag: bool) -> u32 {
    // SAFETY: a group's contract says that all its threads are here.
    unsafe { barrier_popc(0, flag) }
}

#[inline(always)]
pub fn ballot(mask: u32, flag: bool) -> u32 {
    // SAFETY: a group's contract says that all its threads are here.
    unsafe { vote_ballot(mask, flag) }
}

/// The same number. LLVM may not move its computation down into the branch that uses it.
#[inline(always)]
pub fn computed_here(value: u32) -> u32 {
    let result;
    // SAFETY: this is a move between registers.
    unsafe { asm!("mov.u32 {}, {};", out(reg32) result, in(reg32) value, options(nomem, nostack)) };
    result
}

/// The same number, unknown to LLVM. A loop that starts from it is not unrolled. ptxas removes the move.
#[inline(always)]
pub fn opaque(value: u32) -> u32 {
    let result;
    // SAFETY: this is a move between registers.
    unsafe { asm!("mov.u32 {}, {};", out(reg32) result, in(reg32) value, options(pure, nomem, nostack)) };
    result
}

/// Replaces `words` by another lane's. If that lane is outside `mask`, they are unspecified.
#[inline(always)]
pub fn shuffle(mask: u32, route: Route, words: &mut [Word]) {
    for word in words {
        // SAFETY: a group's contract says that all its threads are here.
        *word = unsafe {
            match route {
                Route::Lane(lane) => shfl_idx(mask, *word, lane, 31),
                Route::Below(distance) => shfl_up(mask, *word, distance, 0),
                Route::Above(distance) => shfl_down(mask, *word, distance, 31),
                Route::Across(bits) => shfl_bfly(mask, *word, bits, 31),
            }
        };
    }
}

#[inline(always)]
pub fn reduce_lanes(mask: u32, reduction: Reduction, word: u32) -> u32 {
    // SAFETY: a group's contract says that all its threads are here.
    unsafe {
        match reduction {
            Reduction::Add => redux_add(word, mask),
            Reduction::MinSigned => redux_min(word, mask),
            Reduction::MaxSigned => redux_max(word, mask),
            Reduction::MinUnsigned => redux_umin(word, mask),
            Reduction::MaxUnsigned => redux_umax(word, mask),
            Reduction::And => redux_and(word, mask),
            Reduction::Or => redux_or(word, mask),
            Reduction::Xor => redux_xor(word, mask),
        }
    }
}

macro_rules! extremum {
    ($name:ident, $instruction:literal, $beats:tt) => {
        #[inline(always)]
        pub fn $name(a: f32, b: f32) -> f32 {
            if cfg!(not(target_feature = "sm_80")) {
                return if b $beats a || b.is_nan() { b } else { a };
            }
            let result;
            // SAFETY: this is arithmetic on registers.
            unsafe { asm!($instruction, out(reg32) result, in(reg32) a, in(reg32) b, options(pure, nomem, nostack)) };
            result
        }
    };
}
extremum!(minimum, "min.NaN.f32 {}, {}, {};", <);
extremum!(maximum, "max.NaN.f32 {}, {}, {};", >);

/// An address in shared memory. Rust's pointers are generic addresses, which are slower to access.
#[derive(Clone, Copy)]
pub struct Shared {
    base: u32,
    offset: u32,
    fixed: u32,
}

/// An instruction on `[at]`. LLVM would keep the sum in a register, where ptxas makes it part of the instruction.
macro_rules! access {
    ($place:ident, $instruction:literal $($operands:tt)*) => {
        asm!("{{ .reg .u32 at; add.u32 at, {base}, {offset}; add.u32 at, at, {fixed};", $instruction, "}}"
            $($operands)*, base = in(reg32) $place.base, offset = in(reg32) $place.offset,
            fixed = in(reg32) $place.fixed, options(nostack))
    };
}

impl Shared {
    #[inline(always)]
    pub fn of<R: Region>() -> Self {
        let base;
        // SAFETY: build-ptx.sh declares an array for each name of this form.
        unsafe {
            asm!("mov.u32 {}, cohort_shared_{}_{}_{}_{};", out(reg32) base, const R::BYTES, const R::KEY[0],
                const R::KEY[1], const R::KEY[2], options(pure, nomem, nostack));
        }
        Self { base, offset: 0, fixed: 0 }
    }

    #[inline(always)]
    pub fn from_pointer(pointer: *mut u8) -> Self {
        let address: u64;
        // SAFETY: this is arithmetic on registers.
        unsafe {
            asm!("cvta.to.shared.u64 {}, {};", out(reg64) address, in(reg64) pointer.expose_provenance(),
                options(pure, nomem, nostack));
        }
        Self { base: address as u32, offset: 0, fixed: 0 }
    }

    #[inline(always)]
    pub fn at(self, offset: u32) -> Self {
        Self { offset: self.offset + offset, ..self }
    }

    /// Like [`Self::at`], for an offset that is a constant once a call is inlined, and then costs no instruction.
    #[inline(always)]
    pub fn past(self, offset: u32) -> Self {
        Self { fixed: self.fixed + offset, ..self }
    }

    /// Reads 1, 2 or 4 words in one access.
    ///
    /// # Safety
    /// They lie in shared memory, aligned to their size, and no other thread is writing them.
    #[inline(always)]
    pub unsafe fn read(self, words: &mut [Word]) {
        // SAFETY: the caller's promise.
        unsafe {
            match words {
                [a] => access!(self, "ld.shared.b32 {}, [at];", out(reg32) * a),
                [a, b] => access!(self, "ld.shared.v2.b32 {{{}, {}}}, [at];", out(reg32) * a, out(reg32) * b),
                [a, b, c, d] => access!(
                    self,
                    "ld.shared.v4.b32 {{{}, {}, {}, {}}}, [at];",
                    out(reg32) * a,
                    out(reg32) * b,
                    out(reg32) * c,
                    out(reg32) * d
                ),
                _ => unreachable!(),
            }
        }
    }

    /// Writes 1, 2 or 4 words in one access.
    ///
    /// # Safety
    /// They lie in shared memory, aligned to their size, and no other thread is accessing them.
    #[inline(always)]
    pub unsafe fn write(self, words: &[Word]) {
        // SAFETY: the caller's promise.
        unsafe {
            match *words {
                [a] => access!(self, "st.shared.b32 [at], {};", in(reg32) a),
                [a, b] => access!(self, "st.shared.v2.b32 [at], {{{}, {}}};", in(reg32) a, in(reg32) b),
                [a, b, c, d] => access!(self, "st.shared.v4.b32 [at], {{{}, {}, {}, {}}};",
                    in(reg32) a, in(reg32) b, in(reg32) c, in(reg32) d),
                _ => unreachable!(),
            }
        }
    }

    /// Reads `width` bytes, a power of two up to 16, in one access.
    ///
    /// # Safety
    /// As for [`Self::read`]. `to` is valid for them, and as aligned.
    #[inline(always)]
    pub unsafe fn read_piece(self, width: usize, to: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe {
            match width {
                1 => access!(self, "ld.shared.u8 {}, [at];", out(reg16) * to.cast::<MaybeUninit<u8>>()),
                2 => access!(self, "ld.shared.u16 {}, [at];", out(reg16) * to.cast::<MaybeUninit<u16>>()),
                _ => self.read(core::slice::from_raw_parts_mut(to.cast(), width / 4)),
            }
        }
    }

    /// Writes `width` bytes, a power of two up to 16, in one access.
    ///
    /// # Safety
    /// As for [`Self::write`]. `from` is valid for them, and as aligned.
    #[inline(always)]
    pub unsafe fn write_piece(self, width: usize, from: *const u8) {
        // SAFETY: the caller's promise.
        unsafe {
            match width {
                1 => access!(self, "st.shared.u8 [at], {};", in(reg16) piece::<u8>(from)),
                2 => access!(self, "st.shared.u16 [at], {};", in(reg16) piece::<u16>(from)),
                _ => self.write(core::slice::from_raw_parts(from.cast(), width / 4)),
            }
        }
    }

    /// Writes up to 8 bytes. Of several such writes to one place, one takes effect whole.
    ///
    /// # Safety
    /// As for [`Self::write_piece`], but other threads may make the same access.
    #[inline(always)]
    pub unsafe fn write_contended(self, width: usize, from: *const u8) {
        // SAFETY: the caller's promise.
        unsafe {
            match width {
                1 => access!(self, "st.relaxed.cta.shared.u8 [at], {};", in(reg16) piece::<u8>(from)),
                2 => access!(self, "st.relaxed.cta.shared.u16 [at], {};", in(reg16) piece::<u16>(from)),
                4 => access!(self, "st.relaxed.cta.shared.b32 [at], {};", in(reg32) piece::<u32>(from)),
                _ => access!(self, "st.relaxed.cta.shared.b64 [at], {};", in(reg64) piece::<u64>(from)),
            }
        }
    }

    /// Adds to a counter, atomically.
    ///
    /// # Safety
    /// It is an aligned `u32` in shared memory, to which other threads at most add.
    #[inline(always)]
    pub unsafe fn add(self, count: u32) {
        // SAFETY: the caller's promise.
        unsafe { access!(self, "red.shared.add.u32 [at], {};", in(reg32) count) }
    }
}

/// # Safety
/// `from` is valid and aligned for a `T`, whatever its bytes.
#[inline(always)]
unsafe fn piece<T>(from: *const u8) -> MaybeUninit<T> {
    // SAFETY: the caller's promise.
    unsafe { from.cast::<MaybeUninit<T>>().read() }
}
