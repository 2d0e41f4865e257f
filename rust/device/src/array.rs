//! Items on a device, and borrowed parts of them.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::{Bound, Deref, RangeBounds};
use std::{fmt, slice};

use crate::element::{Element, ItemType};
use crate::error::{Error, ErrorKind, Result};
use crate::stream::Stream;

/// Items in device memory, as `[T]` is for the host. A [`Buffer`](crate::Buffer), a [`Slice`] and a [`SliceMut`]
/// dereference to it, so a reference to any of them is a call's input.
// It is only ever lent out by shared reference, so it stays with the owner of its memory. Its empty tail makes it
// unsized, since the compiler otherwise does not dereference an argument such as `&stream.upload(items)?`.
pub struct Array<T, Tail: ?Sized = [()]> {
    pub(crate) data: *mut T,
    pub(crate) len: usize,
    pub(crate) stream: Stream,
    _tail: Tail,
}

/// An array as its owner or borrower holds it.
pub(crate) type Held<T> = Array<T, [(); 0]>;

impl<T> Held<T> {
    pub(crate) fn new(stream: &Stream, data: *mut T, len: usize) -> Self {
        Self { data, len, stream: stream.clone(), _tail: [] }
    }
}

// SAFETY: the items are reached only through the stream, which any thread may use.
unsafe impl<T: Element, Tail: ?Sized + Send> Send for Array<T, Tail> {}
// SAFETY: a shared array is only read.
unsafe impl<T: Element, Tail: ?Sized + Sync> Sync for Array<T, Tail> {}

impl<T: Element> Array<T> {
    /// The number of items.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The stream that the array belongs to.
    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    /// The device address of the first item, for work of your own on [the array's stream](Stream::as_raw).
    pub fn as_ptr(&self) -> *const T {
        self.data
    }

    /// Borrows a range of the items.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<Slice<'_, T>> {
        Ok(Slice(self.part(range)?, PhantomData))
    }

    /// Waits for the stream, and copies the items to the host.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut items = Vec::<T>::new();
        if let Err(cause) = items.try_reserve_exact(self.len) {
            return Err(Error::new(ErrorKind::OutOfMemory, format!("cohort: the host is out of memory: {cause}")));
        }
        let first = items.as_mut_ptr();
        // SAFETY: the vector has room for the bytes. Any are an element, once those of bools are 0 or 1.
        unsafe {
            self.stream.transfer(first.cast(), self.data.cast(), self.bytes())?;
            if T::IS_BOOLS {
                for byte in slice::from_raw_parts_mut(first.cast::<u8>(), self.bytes()) {
                    *byte = u8::from(*byte != 0);
                }
            }
            items.set_len(self.len);
        }
        Ok(items)
    }

    /// Waits for the stream, and gives the only item, such as a total or a count.
    pub fn item(&self) -> Result<T> {
        if self.len != 1 {
            return Err(Error::bad_argument(format_args!("item: the array has {} items, and not one", self.len)));
        }
        Ok(self.to_vec()?[0])
    }

    pub(crate) fn bytes(&self) -> usize {
        self.len * size_of::<T>()
    }

    pub(crate) fn erased(&self) -> Erased<'_> {
        Erased {
            data: self.data.cast(),
            len: self.len,
            item: ItemType::of::<T>(),
            stream: self.stream.clone(),
            borrow: PhantomData,
        }
    }

    fn part(&self, range: impl RangeBounds<usize>) -> Result<Held<T>> {
        let begin = match range.start_bound() {
            Bound::Included(&first) => first as u128,
            Bound::Excluded(&before) => before as u128 + 1,
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last as u128 + 1,
            Bound::Excluded(&end) => end as u128,
            Bound::Unbounded => self.len as u128,
        };
        if begin > end || end > self.len as u128 {
            return Err(Error::bad_argument(format_args!("{begin}..{end} is no range within {} items", self.len)));
        }
        Ok(Held::new(&self.stream, self.data.wrapping_add(begin as usize), (end - begin) as usize))
    }
}

impl<T, Tail: ?Sized> fmt::Debug for Array<T, Tail> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "[{}; {}] at {:p} on {:?}", std::any::type_name::<T>(), self.len, self.data, self.stream)
    }
}

/// An array without its static type.
#[derive(Clone)]
pub struct Erased<'a> {
    pub(crate) data: *mut c_void,
    pub(crate) len: usize,
    pub(crate) item: ItemType,
    pub(crate) stream: Stream,
    borrow: PhantomData<&'a ()>,
}

/// Items on a device that are borrowed for reading.
#[derive(Debug)]
pub struct Slice<'a, T>(Held<T>, PhantomData<&'a [T]>);

impl<T: Element> Slice<'_, T> {
    /// Borrows another crate's memory. On the simulator it is host memory.
    ///
    /// # Safety
    /// `data` points to `len` aligned items that the stream's device can read. From now until the stream has finished
    /// all calls on this slice, which may be after it is dropped, they stay allocated, and are written only by work on
    /// this same stream. Nothing writes them while the slice lives.
    pub unsafe fn from_raw(stream: &Stream, data: *const T, len: usize) -> Self {
        Self(Held::new(stream, data.cast_mut(), len), PhantomData)
    }
}

impl<T: Element> Clone for Slice<'_, T> {
    fn clone(&self) -> Self {
        Self(Held::new(&self.stream, self.data, self.len), PhantomData)
    }
}

impl<T> Deref for Slice<'_, T> {
    type Target = Array<T>;

    fn deref(&self) -> &Array<T> {
        &self.0
    }
}

/// Items on a device that are borrowed for writing.
#[derive(Debug)]
pub struct SliceMut<'a, T>(Held<T>, PhantomData<&'a mut [T]>);

impl<'a, T: Element> SliceMut<'a, T> {
    /// Borrows another crate's memory. On the simulator it is host memory.
    ///
    /// # Safety
    /// `data` points to `len` aligned items that the stream's device can write. From now until the stream has finished
    /// all calls on this slice, which may be after it is dropped, they stay allocated, and are used only by work on
    /// this same stream. Nothing else uses them while the slice lives. A `bool` may be left as any byte.
    pub unsafe fn from_raw(stream: &Stream, data: *mut T, len: usize) -> Self {
        Self(Held::new(stream, data, len), PhantomData)
    }

    /// As [`as_ptr`](Array::as_ptr), for writing.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.0.data
    }

    /// Borrows a range of the items for writing.
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> Result<SliceMut<'_, T>> {
        self.into_slice_mut().narrow(range)
    }

    /// The first `middle` items and the others, which may serve as two outputs, or as an input and an output.
    pub fn split_at(self, middle: usize) -> Result<(Self, Self)> {
        Ok((Self(self.part(..middle)?, PhantomData), self.narrow(middle..)?))
    }

    pub(crate) fn narrow(self, range: impl RangeBounds<usize>) -> Result<Self> {
        Ok(Self(self.part(range)?, PhantomData))
    }

    pub(crate) fn of(array: &'a mut Held<T>) -> Self {
        Self(Held::new(&array.stream, array.data, array.len), PhantomData)
    }

    pub(crate) fn into_erased(self) -> Erased<'a> {
        let Erased { data, len, item, stream, .. } = self.erased();
        Erased { data, len, item, stream, borrow: PhantomData }
    }
}

impl<T> Deref for SliceMut<'_, T> {
    type Target = Array<T>;

    fn deref(&self) -> &Array<T> {
        &self.0
    }
}

/// What a call can write items of `T` to: a `&mut` [`Buffer`](crate::Buffer), a [`SliceMut`], or a `&mut` of one.
#[diagnostic::on_unimplemented(message = "cohort: `{Self}` is no writable device array of `{T}`")]
pub trait Output<'a, T> {
    /// Borrows all the items.
    fn into_slice_mut(self) -> SliceMut<'a, T>;
}

impl<'a, T: Element> Output<'a, T> for SliceMut<'a, T> {
    fn into_slice_mut(self) -> Self {
        self
    }
}

impl<'a, T: Element> Output<'a, T> for &'a mut SliceMut<'_, T> {
    fn into_slice_mut(self) -> SliceMut<'a, T> {
        SliceMut::of(&mut self.0)
    }
}
