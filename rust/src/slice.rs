//! The memory that `load` and `store` reach.

use core::marker::PhantomData;

/// A mutable slice that many threads hold at once, which a `&mut [T]` may not be.
///
/// Only a [`Group`](crate::Group) can read or write through it, and [its contract](crate::Group#contract) rules out
/// races.
#[derive(Debug)]
pub struct SliceMut<'a, T> {
    pub(crate) first: *mut T,
    pub(crate) len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: every access needs a group, whose contract rules out races.
unsafe impl<T: Send> Send for SliceMut<'_, T> {}
// SAFETY: likewise.
unsafe impl<T: Send> Sync for SliceMut<'_, T> {}

impl<T> Copy for SliceMut<'_, T> {}
impl<T> Clone for SliceMut<'_, T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T> SliceMut<'a, T> {
    /// Lends a slice to the threads of a kernel.
    #[inline(always)]
    pub fn new(slice: &'a mut [T]) -> Self {
        Self { first: slice.as_mut_ptr(), len: slice.len(), borrow: PhantomData }
    }

    /// The `len` items from `first`.
    ///
    /// # Safety
    /// For `'a`, they are aligned and writable, no reference points to them, and those that are loaded hold values.
    #[inline(always)]
    pub unsafe fn from_raw_parts(first: *mut T, len: usize) -> Self {
        Self { first, len, borrow: PhantomData }
    }

    /// The number of items.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    /// Whether there are no items.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The items from `start` on, like `&mut slice[start..]`.
    ///
    /// # Panics
    /// If `start` is past the end.
    #[inline(always)]
    pub fn skip(self, start: usize) -> Self {
        assert!(start <= self.len, "cohort: skip passes the end of the slice");
        // SAFETY: the rest lies within this slice.
        unsafe { Self::from_raw_parts(self.first.add(start), self.len - start) }
    }
}

/// What `load` reads: a [`SliceMut`], or a reference to a slice, array or vector.
pub trait Source<T>: Readable<T> {}
impl<T, S: Readable<T>> Source<T> for S {}

pub(crate) trait Readable<T> {
    fn raw_parts(&self) -> (*const T, usize);
}

impl<T, S: AsRef<[T]> + ?Sized> Readable<T> for &S {
    #[inline(always)]
    fn raw_parts(&self) -> (*const T, usize) {
        let slice = (**self).as_ref();
        (slice.as_ptr(), slice.len())
    }
}

impl<T> Readable<T> for SliceMut<'_, T> {
    #[inline(always)]
    fn raw_parts(&self) -> (*const T, usize) {
        (self.first, self.len)
    }
}
