//! From a call's outputs to arrays, and from those to its results.

use super::shape::Shape;
use crate::array::{Erased, Output};
use crate::buffer::Buffer;
use crate::element::Element;
use crate::error::Result;
use crate::partitions::Groups;
use crate::stream::Stream;

/// What [`write`](super::Call::write) takes in place of the buffers `B`: an [`Output`], or a tuple of them.
#[diagnostic::on_unimplemented(message = "cohort: this call writes `{B}`, and `{Self}` cannot stand for that")]
pub trait Outputs<'a, B> {
    #[doc(hidden)]
    fn into_arrays(self) -> Vec<Erased<'a>>;
}

/// The outputs of a call that makes its own.
pub trait Buffers: Sized {
    fn zeros(stream: &Stream, lengths: &[usize]) -> Result<Self>;
    fn arrays(&mut self) -> Vec<Erased<'_>>;
}

impl<'a, T: Element, X: Output<'a, T>> Outputs<'a, Buffer<T>> for X {
    fn into_arrays(self) -> Vec<Erased<'a>> {
        vec![self.into_slice_mut().into_erased()]
    }
}

impl<T: Element> Buffers for Buffer<T> {
    fn zeros(stream: &Stream, lengths: &[usize]) -> Result<Self> {
        stream.zeros(lengths[0])
    }

    fn arrays(&mut self) -> Vec<Erased<'_>> {
        self.into_arrays()
    }
}

impl Buffers for () {
    fn zeros(_: &Stream, _: &[usize]) -> Result<Self> {
        Ok(())
    }

    fn arrays(&mut self) -> Vec<Erased<'_>> {
        Vec::new()
    }
}

macro_rules! tuples {
    ($(($($place:tt $item:ident $output:ident),*))*) => {$(
        impl<'a, $($item: Element, $output: Output<'a, $item>),*> Outputs<'a, ($(Buffer<$item>),*)> for ($($output),*) {
            fn into_arrays(self) -> Vec<Erased<'a>> {
                vec![$(self.$place.into_slice_mut().into_erased()),*]
            }
        }

        impl<$($item: Element),*> Buffers for ($(Buffer<$item>),*) {
            fn zeros(stream: &Stream, lengths: &[usize]) -> Result<Self> {
                Ok(($(stream.zeros(lengths[$place])?),*))
            }

            fn arrays(&mut self) -> Vec<Erased<'_>> {
                ($(&mut self.$place),*).into_arrays()
            }
        }
    )*};
}
tuples! { (0 T X, 1 U Y) (0 T X, 1 U Y, 2 V Z) }

/// Results that are made from the outputs `B` of a call that has been launched.
pub trait Finish<B>: Sized {
    fn finish(outputs: B, shape: &Shape) -> Result<Self>;
}

impl<B: Buffers> Finish<B> for B {
    fn finish(outputs: B, _: &Shape) -> Result<Self> {
        Ok(outputs)
    }
}

impl<I: Element> Finish<(Buffer<I>, Buffer<I>)> for Groups<I> {
    fn finish((order, offsets): (Buffer<I>, Buffer<I>), _: &Shape) -> Result<Self> {
        Ok(Self { order, offsets })
    }
}

impl<T: Element> Finish<(Buffer<T>, Buffer<i64>)> for (Buffer<T>, usize) {
    fn finish((out, count): (Buffer<T>, Buffer<i64>), _: &Shape) -> Result<Self> {
        Ok((out, count.item()? as usize))
    }
}

impl<T: Element> Finish<(Buffer<T>, Buffer<i64>)> for Buffer<T> {
    fn finish((mut out, count): (Buffer<T>, Buffer<i64>), shape: &Shape) -> Result<Self> {
        out.truncate(count.item()? as usize * shape.columns);
        Ok(out)
    }
}

impl<K: Element, T: Element> Finish<(Buffer<K>, Buffer<T>, Buffer<i64>)> for (Buffer<K>, Buffer<T>) {
    fn finish((mut keys, mut out, count): (Buffer<K>, Buffer<T>, Buffer<i64>), shape: &Shape) -> Result<Self> {
        keys.truncate(count.item()? as usize);
        out.truncate(keys.len() * shape.columns);
        Ok((keys, out))
    }
}
