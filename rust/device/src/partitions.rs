//! Segments that are known to be valid. They cannot be changed, so a call takes them with no check and no wait.

use crate::array::Array;
use crate::buffer::Buffer;
use crate::element::Integer;
use crate::error::{Error, Result};
use crate::stream::Stream;

/// Offsets that have been checked once, for any number of calls.
#[derive(Debug)]
pub struct Offsets<I> {
    offsets: Buffer<I>,
    end: usize,
}

impl<I: Integer> Offsets<I> {
    /// Checks on the host that no offset is negative, or less than the one before it. It waits for the stream.
    pub fn new(offsets: Buffer<I>) -> Result<Self> {
        let mut end = 0;
        for (at, offset) in offsets.to_vec()?.into_iter().enumerate() {
            end = match offset.try_into() {
                Ok(next) if next >= end => next,
                Ok(_) => {
                    return Err(Error::bad_argument(format_args!("offsets[{at}] is less than the offset before it")));
                }
                Err(_) => return Err(Error::bad_argument(format_args!("offsets[{at}] is negative"))),
            };
        }
        Ok(Self { offsets, end })
    }

    /// The offsets.
    pub fn as_array(&self) -> &Array<I> {
        &self.offsets
    }

    /// The last offset, where the last segment ends.
    pub fn end(&self) -> usize {
        self.end
    }

    /// As [`Buffer::move_to`].
    pub fn move_to(&mut self, stream: &Stream) -> Result<()> {
        self.offsets.move_to(stream)
    }

    /// Gives the buffer back.
    pub fn into_buffer(self) -> Buffer<I> {
        self.offsets
    }
}

/// What [`group_by`](Stream::group_by) gives: group g has the rows `order[offsets[g]..offsets[g + 1]]`.
#[derive(Debug)]
pub struct Groups<I = i64> {
    pub(crate) order: Buffer<I>,
    pub(crate) offsets: Buffer<I>,
}

impl<I: Integer> Groups<I> {
    /// The rows of each group in turn. It is as long as the ids, and means nothing from the last offset on.
    pub fn order(&self) -> &Array<I> {
        &self.order
    }

    /// Where each group starts in the order, and where the last one ends.
    pub fn offsets(&self) -> &Array<I> {
        &self.offsets
    }

    /// As [`Buffer::move_to`].
    pub fn move_to(&mut self, stream: &Stream) -> Result<()> {
        self.order.move_to(stream)?;
        self.offsets.move_to(stream)
    }

    /// Gives the order and the offsets.
    pub fn into_buffers(self) -> (Buffer<I>, Buffer<I>) {
        (self.order, self.offsets)
    }
}
