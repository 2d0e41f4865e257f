//! Owned device memory, and the copies that fill it.

use std::ops::{Deref, RangeBounds};

use crate::array::{Array, Held, Output, SliceMut};
use crate::element::Element;
use crate::error::{Error, ErrorKind, Result};
use crate::stream::Stream;

/// Items in device memory, as `Vec<T>` is for the host. It may be dropped at any time: its memory goes back only after
/// the work that is on its stream.
#[derive(Debug)]
pub struct Buffer<T>(Held<T>);

impl<T: Element> Buffer<T> {
    /// Borrows a range of the items for writing.
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> Result<SliceMut<'_, T>> {
        self.into_slice_mut().narrow(range)
    }

    /// As [`as_ptr`](Array::as_ptr), for writing.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.0.data
    }

    /// Keeps at most the first `len` items. No memory goes back.
    pub fn truncate(&mut self, len: usize) {
        self.0.len = self.0.len.min(len);
    }

    /// Hands the buffer to another stream of the same device. It waits for the old stream, and copies nothing.
    pub fn move_to(&mut self, stream: &Stream) -> Result<()> {
        let (from, to) = (self.stream.device(), stream.device());
        if from != to {
            return Err(Error::bad_argument(format_args!(
                "move_to: the buffer is on {from:?}, but the stream on {to:?}"
            )));
        }
        self.stream.wait()?;
        self.0.stream = stream.clone();
        Ok(())
    }

    /// The caller overwrites all items, or drops the buffer.
    fn unwritten(stream: &Stream, len: usize) -> Result<Self> {
        const { assert!(align_of::<T>() <= 128, "cohort: an element is aligned to at most 128 bytes") };
        let Some(bytes) = len.checked_mul(size_of::<T>()).filter(|&bytes| bytes <= isize::MAX as usize) else {
            let message = format!("cohort: cannot allocate {len} items of {} bytes", size_of::<T>());
            return Err(Error::new(ErrorKind::OutOfMemory, message));
        };
        Ok(Self(Held::new(stream, stream.allocate(bytes)?.cast(), len)))
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        // SAFETY: all unfinished work on the buffer is on its stream, and no borrow is left to add more.
        unsafe { self.0.stream.free(self.0.data.cast()) }
    }
}

impl<T> Deref for Buffer<T> {
    type Target = Array<T>;

    fn deref(&self) -> &Array<T> {
        &self.0
    }
}

impl<'a, T: Element> Output<'a, T> for &'a mut Buffer<T> {
    fn into_slice_mut(self) -> SliceMut<'a, T> {
        SliceMut::of(&mut self.0)
    }
}

/// # Memory
impl Stream {
    /// A buffer whose bytes are all 0.
    pub fn zeros<T: Element>(&self, len: usize) -> Result<Buffer<T>> {
        let buffer = Buffer::<T>::unwritten(self, len)?;
        // SAFETY: the memory is new.
        unsafe { self.clear_bytes(buffer.data.cast(), buffer.bytes()) }?;
        Ok(buffer)
    }

    /// A buffer with a copy of the host's items. It waits for the stream.
    pub fn upload<T: Element>(&self, items: &[T]) -> Result<Buffer<T>> {
        let mut buffer = Buffer::unwritten(self, items.len())?;
        self.upload_to(items, &mut buffer)?;
        Ok(buffer)
    }

    /// Copies the host's items to an array of the same length. It waits for the stream.
    pub fn upload_to<'a, T: Element>(&self, items: &[T], out: impl Output<'a, T>) -> Result<()> {
        let out = self.destination(out, items.len())?;
        // SAFETY: `out` is borrowed for writing, and is as long as the items.
        unsafe { self.transfer(out.data.cast(), items.as_ptr().cast(), out.bytes()) }
    }

    /// A buffer with a copy of an array.
    pub fn copy<T: Element>(&self, items: &Array<T>) -> Result<Buffer<T>> {
        let mut buffer = Buffer::unwritten(self, items.len())?;
        self.copy_to(items, &mut buffer)?;
        Ok(buffer)
    }

    /// Copies an array to another of the same length.
    pub fn copy_to<'a, T: Element>(&self, items: &Array<T>, out: impl Output<'a, T>) -> Result<()> {
        self.require_own(&items.stream, "copy: the source")?;
        let out = self.destination(out, items.len())?;
        // SAFETY: `out` is borrowed for writing, so it does not overlap the items, and is as long.
        unsafe { self.copy_bytes(out.data.cast(), items.data.cast(), out.bytes()) }
    }

    fn destination<'a, T: Element>(&self, out: impl Output<'a, T>, len: usize) -> Result<SliceMut<'a, T>> {
        let out = out.into_slice_mut();
        self.require_own(&out.stream, "copy: out")?;
        if out.len() != len {
            return Err(Error::bad_argument(format_args!("copy: out has {} items, but the source {len}", out.len())));
        }
        Ok(out)
    }
}
