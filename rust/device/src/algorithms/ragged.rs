use crate::algorithm::{Dot, Expand, SegmentIds, Softmax, SoftmaxInPlace};
use crate::call::{Extent, Length};
use crate::option::Takes;
use crate::{Array, Call, Element, Float, IntoSegments, Output, Product, Real, Stream};

/// # A result for each row of a segment
impl Stream {
    /// So many rows, of which each in segment s is row s of the values.
    pub fn expand<'a, T: Element, S: IntoSegments<'a>>(
        &'a self,
        values: &'a Array<T>,
        segments: S,
        rows: usize,
    ) -> Call<'a, Expand, T>
    where
        Expand: Takes<S::Form>,
    {
        let call = Call::new(self, "expand", Extent::Rows(rows));
        call.reads(c"values", values).gives(c"out", Length::Stated(rows)).segments(segments)
    }

    /// For each of so many rows, the number of its segment.
    pub fn segment_ids<'a, S: IntoSegments<'a>>(&'a self, segments: S, rows: usize) -> Call<'a, SegmentIds, i64>
    where
        SegmentIds: Takes<S::Form>,
    {
        Call::new(self, "segment_ids", Extent::Rows(rows)).gives(c"out", Length::Stated(rows)).segments(segments)
    }

    /// The exponential of each value over its segment's sum of those, column by column. An absent row gets 0.
    pub fn segmented_softmax<'a, T: Real, S: IntoSegments<'a>>(
        &'a self,
        values: &'a Array<T>,
        segments: S,
    ) -> Call<'a, Softmax, T, T::Statistic>
    where
        Softmax: Takes<S::Form>,
    {
        let call = Call::new(self, "segmented_softmax", Extent::Items(values.len()));
        call.reads(c"values", values).gives(c"out", Length::EachRow).segments(segments)
    }

    /// A [`segmented_softmax`](Self::segmented_softmax) that overwrites its values.
    pub fn segmented_softmax_in_place<'a, T: Float, S: IntoSegments<'a>>(
        &'a self,
        values: impl Output<'a, T>,
        segments: S,
    ) -> Call<'a, SoftmaxInPlace, T>
    where
        SoftmaxInPlace: Takes<S::Form>,
    {
        self.in_place("segmented_softmax", c"values", values).segments(segments)
    }

    /// For each row i of segment s, the dot product of row s of `a` and row i of `b`.
    pub fn segmented_dot<'a, A: Real, B: Real, S: IntoSegments<'a>>(
        &'a self,
        a: &'a Array<A>,
        b: &'a Array<B>,
        segments: S,
    ) -> Call<'a, Dot, B, Product<A, B>>
    where
        Dot: Takes<S::Form>,
    {
        let call = Call::new(self, "segmented_dot", Extent::Items(b.len()));
        call.reads(c"a", a).reads(c"b", b).gives(c"out", Length::EachHead).segments(segments)
    }
}
