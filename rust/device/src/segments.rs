//! The ways in which a caller gives segments.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::array::{Array, Erased, Slice, SliceMut};
use crate::buffer::Buffer;
use crate::element::{Element, Integer};
use crate::error::Result;
use crate::function::{Code, Comparison};
use crate::option;
use crate::partitions::{Groups, Offsets};
use crate::plan::Name;

/// Ranges of rows that a call takes each by itself. `Form` is the [option](crate::option) that the call must take.
///
/// An array of offsets, [`Offsets`] and [`Groups`] need none of these functions: pass a reference to them.
pub struct Segments<'a, Form = option::Segments>(pub(crate) Ranges<'a>, PhantomData<Form>);

/// Looks on the host for a row that lies in two segments, and describes it.
type OverlapSearch<'a> = Box<dyn Fn() -> Result<Option<String>> + 'a>;

#[derive(Default)]
pub(crate) struct Ranges<'a> {
    pub arrays: Vec<(Name, Erased<'a>)>,
    pub size: Option<usize>,
    /// Unless they have a size.
    pub count: usize,
    pub equal: Option<Arc<Code>>,
    /// They are valid for this many rows or more. With `None`, only a check can tell.
    pub valid_from: Option<usize>,
    /// For the forms whose segments may share rows and still pass libcohort's check.
    pub find_overlap: Option<OverlapSearch<'a>>,
}

impl<'a> Segments<'a> {
    /// Segments that all have this size, which divides the number of rows.
    pub fn fixed_size(size: usize) -> Self {
        Self(Ranges { size: Some(size), valid_from: Some(0), ..Ranges::default() }, PhantomData)
    }

    /// Segment s is `begins[s]..ends[s]`. They may come in any order and leave gaps. They may overlap in a call that
    /// has a result for each segment, but not in one that has a result for each row.
    pub fn bounds<I: Integer>(begins: &'a Array<I>, ends: &'a Array<I>) -> Self {
        let ranges = Ranges {
            arrays: vec![(c"begins", begins.erased()), (c"ends", ends.erased())],
            count: begins.len(),
            find_overlap: Some(Box::new(|| Ok(overlap_of_bounds(&begins.to_vec()?, &ends.to_vec()?)))),
            ..Ranges::default()
        };
        Self(ranges, PhantomData)
    }
}

impl<'a> Segments<'a, option::Groups> {
    /// Segment s has the rows `order[offsets[s]..offsets[s + 1]]`, as in [`Groups`], but from arrays of your own. A
    /// call that has a result for each row refuses a row that comes twice.
    pub fn grouped<R: Integer, I: Integer>(order: &'a Array<R>, offsets: &'a Array<I>) -> Self {
        let mut ranges = offsets.into_segments().0;
        ranges.arrays.push((c"order", order.erased()));
        ranges.find_overlap = Some(Box::new(|| Ok(repeat_in_order(order.to_vec()?, &offsets.to_vec()?))));
        Self(ranges, PhantomData)
    }
}

impl<'a> Segments<'a, option::Runs> {
    /// For the scans: each run of equal neighbours among the keys is a segment.
    pub fn runs<K: Element>(keys: &'a Array<K>) -> Self {
        Self(Ranges { arrays: vec![(c"runs", keys.erased())], valid_from: Some(0), ..Ranges::default() }, PhantomData)
    }

    /// The same, where `equal` says whether a key continues the run of the one before it.
    pub fn runs_by<K: Element>(keys: &'a Array<K>, equal: &Comparison<K>) -> Self {
        Self(Ranges { equal: Some(equal.0.clone()), ..Self::runs(keys).0 }, PhantomData)
    }
}

fn overlap_of_bounds<I: Integer>(begins: &[I], ends: &[I]) -> Option<String> {
    let mut ranges: Vec<_> = begins.iter().zip(ends).zip(0_usize..).filter(|((begin, end), _)| begin < end).collect();
    ranges.sort_unstable();
    ranges.array_windows().find_map(|[((_, end), earlier), ((begin, _), later)]| {
        (begin < end).then(|| format!("segments {earlier} and {later} both hold row {begin}"))
    })
}

/// Offsets that are no range of the order are left to libcohort's check.
fn repeat_in_order<R: Integer, I: Integer>(mut order: Vec<R>, offsets: &[I]) -> Option<String> {
    let (&first, &last) = offsets.first().zip(offsets.last())?;
    let rows = order.get_mut(first.try_into().ok()?..last.try_into().ok()?)?;
    rows.sort_unstable();
    rows.array_windows().find_map(|[row, next]| (row == next).then(|| format!("order holds row {row} twice")))
}

/// What stands for segments: [`Segments`], or a reference to [`Offsets`], to [`Groups`] or to an array of offsets.
///
/// With offsets, segment s is `offsets[s]..offsets[s + 1]`. They need not start at 0 or end at the last row.
#[diagnostic::on_unimplemented(message = "cohort: `{Self}` does not stand for segments")]
pub trait IntoSegments<'a> {
    /// The [option](crate::option) that a call must take.
    type Form;

    /// Converts.
    fn into_segments(self) -> Segments<'a, Self::Form>;
}

impl<'a, Form> IntoSegments<'a> for Segments<'a, Form> {
    type Form = Form;

    fn into_segments(self) -> Self {
        self
    }
}

macro_rules! arrays_of_offsets {
    ($($array:ty),*) => {$(
        impl<'a, I: Integer> IntoSegments<'a> for &'a $array {
            type Form = option::Segments;

            fn into_segments(self) -> Segments<'a> {
                let (arrays, count) = (vec![(c"offsets", self.erased())], self.len().saturating_sub(1));
                Segments(Ranges { arrays, count, ..Ranges::default() }, PhantomData)
            }
        }
    )*};
}
arrays_of_offsets!(Array<I>, Buffer<I>, Slice<'_, I>, SliceMut<'_, I>);

impl<'a, I: Integer> IntoSegments<'a> for &'a Offsets<I> {
    type Form = option::Segments;

    fn into_segments(self) -> Segments<'a> {
        Segments(Ranges { valid_from: Some(self.end()), ..self.as_array().into_segments().0 }, PhantomData)
    }
}

impl<'a, I: Integer> IntoSegments<'a> for &'a Groups<I> {
    type Form = option::Groups;

    fn into_segments(self) -> Segments<'a, option::Groups> {
        let ranges = Segments::grouped(self.order(), self.offsets()).0;
        Segments(Ranges { valid_from: Some(self.order().len()), find_overlap: None, ..ranges }, PhantomData)
    }
}
