//! The bins of a histogram.

use crate::array::Array;
use crate::call::Request;
use crate::element::{Element, Float, Real};

/// The bins of a [histogram](crate::Stream::histogram). Each holds its lower edge, and the last also its upper one.
pub struct Bins<'a> {
    pub(crate) count: usize,
    pub(crate) add_to: Box<dyn FnOnce(&mut Request<'a>) + 'a>,
}

/// An end of [even bins](Bins::even). With integer ends, integer samples find their bins exactly.
#[diagnostic::on_unimplemented(message = "cohort: the ends of even bins cannot be `{Self}`")]
pub trait RangeEnd: Real {
    #[doc(hidden)]
    type Wide: Element + From<Self>;
}

macro_rules! range_ends {
    ($($wide:ty: $($type:ty),*;)*) => {$($(
        impl RangeEnd for $type {
            type Wide = $wide;
        }
    )*)*};
}
range_ends! { i64: i8, u8, i16, u16, i32, u32, i64; u64: u64; isize: isize; usize: usize; f64: f32, f64; }

impl<'a> Bins<'a> {
    /// Each sample is an integer, and is its own bin's index.
    pub fn indices(count: usize) -> Self {
        Self { count, add_to: Box::new(|_| ()) }
    }

    /// Bins of equal width from `low` to `high`.
    pub fn even<E: RangeEnd>(count: usize, low: E, high: E) -> Self {
        let add_to = move |request: &mut Request<'a>| {
            request.scalar(c"low", E::Wide::from(low));
            request.scalar(c"high", E::Wide::from(high));
        };
        Self { count, add_to: Box::new(add_to) }
    }

    /// Even bins whose edges round as those of `numpy.linspace` do in the type `Edge`. Samples meet them in `Compared`.
    pub fn linspace<Edge: Float, Compared: Float>(count: usize, low: f64, high: f64) -> Self {
        let add_to = move |request: &mut Request<'a>| {
            (Self::even(count, low, high).add_to)(request);
            request.scalar(c"step", (high - low) / count as f64);
            request.type_option::<Edge>(c"edge_type");
            request.type_option::<Compared>(c"comparison_type");
        };
        Self { count, add_to: Box::new(add_to) }
    }

    /// The bins between ascending edges. A call checks those, and so waits.
    pub fn edges<E: Real>(edges: &'a Array<E>) -> Self {
        Self {
            count: edges.len().saturating_sub(1),
            add_to: Box::new(|request| request.checked_input(c"edges", edges)),
        }
    }
}
