//! A call from its description to its launch.

mod options;
mod request;
mod results;
mod shape;

use std::marker::PhantomData;

pub(crate) use request::Request;
pub use results::Outputs;
pub(crate) use results::{Buffers, Finish};
pub(crate) use shape::{Extent, Length};

use crate::algorithm::Algorithm;
use crate::array::{Array, Erased};
use crate::element::Element;
use crate::error::Result;
use crate::ffi;
use crate::op::Reduction;
use crate::plan::Name;
use crate::stream::Stream;

/// A call of the [algorithm](crate::algorithm) `A` that has yet to run. `K` is the type of its keys or values, and `O`
/// that of its other results. Options come in any order, and a later one replaces an earlier one of the same name.
///
/// # Waiting
/// A call only puts work on its stream, unless it has offsets, bounds, an order, indices or edges to check first. It
/// then waits for that check. [`Offsets`](crate::Offsets), [`Groups`](crate::Groups), fixed sizes and runs need none.
#[must_use = "a call does nothing until `run` or `write`"]
pub struct Call<'a, A, K, O = K> {
    request: Request<'a>,
    types: PhantomData<(A, K, O)>,
}

impl<A: Algorithm<K, O>, K, O> Call<'_, A, K, O> {
    /// Makes the call, with new buffers for its results. Items that it does not write are 0.
    ///
    /// If their number depends on the data, as in a selection, it waits for that number.
    pub fn run(self) -> Result<A::Results> {
        let Request { stream, outputs, shape, .. } = &self.request;
        let lengths: Vec<_> = outputs.iter().map(|&(_, length)| shape.items(length)).collect();
        let mut buffers = A::Outputs::zeros(stream, &lengths)?;
        let shape = self.request.launch(buffers.arrays())?;
        A::Results::finish(buffers, &shape)
    }

    /// Makes the call with outputs of your own: one array, or a tuple. They have the lengths that [`run`](Self::run)
    /// would give, and keep the items that the call does not write.
    ///
    /// If the number of results depends on the data, the last output is one `i64` that gets it, and nothing waits. The
    /// others may then have any length: writing stops at their ends, and the count is still the whole number.
    pub fn write<'b>(self, outputs: impl Outputs<'b, A::Outputs>) -> Result<()> {
        self.request.launch(outputs.into_arrays()).map(drop)
    }
}

/// How the methods of [`Stream`] describe their calls.
impl<'a, A, K, O> Call<'a, A, K, O> {
    pub(crate) fn new(stream: &'a Stream, algorithm: &'static str, extent: Extent) -> Self {
        Self { request: Request::new(stream, algorithm, extent), types: PhantomData }
    }

    pub(crate) fn with(mut self, change: impl FnOnce(&mut Request<'a>)) -> Self {
        change(&mut self.request);
        self
    }

    pub(crate) fn reads<T: Element>(self, name: Name, array: &'a Array<T>) -> Self {
        self.with(|request| request.input(name, array.erased()))
    }

    pub(crate) fn gives(self, name: Name, length: Length) -> Self {
        self.with(|request| request.outputs.push((name, length)))
    }

    /// The array is borrowed for writing, and is both an input and an output.
    pub(crate) fn updates(self, input: Name, output: Name, array: Erased<'a>) -> Self {
        self.gives(output, Length::Items(array.len)).with(|request| {
            request.input(input, array.clone());
            request.own_outputs.push(array);
        })
    }

    pub(crate) fn folds<T: Element>(self, op: impl Reduction<T>) -> Self {
        let fold = op.into_fold();
        self.with(|request| {
            request.linked_operands = fold.code.lto_ir.is_some().then_some(match T::KIND {
                ffi::COHORT_FLOAT16 | ffi::COHORT_BFLOAT16 => ffi::COHORT_FLOAT32,
                kind => kind,
            });
            request.function(c"op", fold.code);
            if let Some(ddof) = fold.ddof {
                request.scalar(c"ddof", ddof);
            }
        })
    }
}
