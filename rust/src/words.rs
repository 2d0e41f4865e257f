//! Values as the words and pieces that instructions move.

use core::mem::MaybeUninit;

/// Four bytes of a value. Any of them may be padding, so they are never read as an integer.
pub type Word = MaybeUninit<u32>;

pub const WIDEST_ACCESS: usize = 16;

/// The widest access that moves a run of `bytes` in whole steps.
#[inline(always)]
pub const fn access_width(bytes: usize) -> usize {
    1 << (bytes | WIDEST_ACCESS).trailing_zeros()
}

/// Room for a `T`, aligned and padded for the widest access. It is used in place, as a move need not keep padding.
#[repr(C, align(16))]
pub struct Staging<T>(MaybeUninit<T>);

impl<T: Copy> Staging<T> {
    #[inline(always)]
    pub fn new(value: T) -> Self {
        Self(MaybeUninit::new(value))
    }

    #[inline(always)]
    pub fn empty() -> Self {
        Self(MaybeUninit::uninit())
    }

    #[inline(always)]
    pub fn start(&mut self) -> *mut u8 {
        (&raw mut *self).cast()
    }

    #[inline(always)]
    pub fn words(&mut self) -> &mut [Word] {
        // SAFETY: the size and alignment are multiples of 16, and a word may hold any bytes.
        unsafe { core::slice::from_raw_parts_mut(self.start().cast(), size_of::<T>().div_ceil(4)) }
    }

    /// # Safety
    /// The bytes are those of a `T`.
    #[inline(always)]
    pub unsafe fn value(&self) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.0.assume_init() }
    }
}
