//! The options of a call.

use std::marker::PhantomData;
use std::ops::Range;

use super::Call;
use super::request::set;
use crate::array::Array;
use crate::element::{ConvertsTo, Element, Integer, Number, Real};
use crate::function::Comparison;
use crate::option::{self, Takes};
use crate::plan::Name;
use crate::segments::IntoSegments;

/// # Options
impl<'a, A, K: Element, O: Element> Call<'a, A, K, O> {
    /// Takes each segment by itself. A reduction then has a result for each, and top-k has k.
    ///
    /// Indices in the results still count from the start of the array.
    pub fn segments<S: IntoSegments<'a>>(self, segments: S) -> Self
    where
        A: Takes<S::Form>,
    {
        self.with(|request| request.segments(segments.into_segments().0))
    }

    /// The values and the results are row-major with so many columns, and each column is taken by itself. Segments,
    /// indices, flags and keys count rows.
    pub fn columns(mut self, columns: usize) -> Self
    where
        A: Takes<option::Columns>,
    {
        self.request.shape.columns = columns;
        self.with(|request| request.option(c"columns", columns.try_into().unwrap_or(i64::MAX)))
    }

    /// The values are matrices of so many rows, one after another. Each is taken by itself, with the same segments.
    /// With [`columns`](Self::columns), that gives any axis of an array.
    pub fn batch_rows(mut self, rows: usize) -> Self
    where
        A: Takes<option::BatchRows>,
    {
        self.request.shape.batch_rows = Some(rows);
        self.with(|request| request.scalar(c"batch_rows", rows))
    }

    /// Each row has so many results, and each of those takes an equal share of the columns.
    pub fn heads(mut self, heads: usize) -> Self
    where
        A: Takes<option::Heads>,
    {
        self.request.shape.heads = heads;
        self
    }

    /// Row i of the call's sequence is row `indices[i]` of the values. Segments, ids, weights and flags refer to that
    /// sequence.
    pub fn indices<I: Integer>(mut self, indices: &'a Array<I>) -> Self
    where
        A: Takes<option::Indices>,
    {
        self.request.shape.picked_rows = Some(indices.len());
        self.with(|request| request.checked_input(c"indices", indices))
    }

    /// Weighs the rows of a sum or a mean. With h weights for each row, each serves 1 / h of the columns. Float weights
    /// need a float [`output_type`](Self::output_type).
    pub fn weights<W: Real + ConvertsTo<O>>(self, weights: &'a Array<W>) -> Self
    where
        A: Takes<option::Weights>,
    {
        self.reads(c"weights", weights)
    }

    /// A row whose flag is false or 0 is absent, also from a mean's count.
    pub fn only_where<F: Real>(self, flags: &'a Array<F>) -> Self
    where
        A: Takes<option::Where>,
    {
        self.reads(c"where", flags)
    }

    /// Is folded in first, once in each segment. A statistic takes none.
    pub fn init(self, value: O) -> Self
    where
        A: Takes<option::Init>,
    {
        self.with(|request| request.scalar(c"init", value))
    }

    /// The result of a segment that has no rows. Unlike [`init`](Self::init), it is not folded into the others.
    pub fn if_empty(self, value: O) -> Self
    where
        A: Takes<option::IfEmpty>,
    {
        self.with(|request| request.scalar(c"if_empty", value))
    }

    /// Gives results of another type, such as a wider one for sums. It comes before the options that take a result.
    pub fn output_type<U: Number>(self) -> Call<'a, A, K, U>
    where
        A: Takes<option::OutputType>,
        O: ConvertsTo<U>,
    {
        Call { request: self.request, types: PhantomData }
    }

    /// Gives indices, lengths or a histogram's counts of another type than `i64`. It must hold the greatest possible.
    pub fn index_type<I: Integer>(self) -> Call<'a, A, K, I>
    where
        A: Takes<option::IndexType>,
    {
        Call { request: self.request, types: PhantomData }
    }

    /// Computes in this type, which is no 16-bit float. By default it is the common one of the values and the results.
    pub fn accumulator_type<U: ConvertsTo<O>>(self) -> Self
    where
        A: Takes<option::AccumulatorType>,
        O: ConvertsTo<U>,
    {
        self.with(|request| request.type_option::<U>(c"accumulator"))
    }

    /// Makes a float sum depend only on its numbers, and not on their order or the GPU.
    pub fn reproducible(self) -> Self
    where
        A: Takes<option::Reproducible>,
    {
        self.flag(c"reproducible")
    }

    /// Goes from the last row to the first.
    pub fn reverse(self) -> Self
    where
        A: Takes<option::Reverse>,
    {
        self.flag(c"reverse")
    }

    /// Rows that lie in no segment become 0. Without it they are left alone.
    pub fn clears_gaps(self) -> Self
    where
        A: Takes<option::ClearsGaps>,
    {
        self.flag(c"clears_gaps")
    }

    /// Segments may reach past the last row, and are cut there.
    pub fn cuts(self) -> Self
    where
        A: Takes<option::Cuts>,
    {
        self.flag(c"cuts")
    }

    /// The least key comes first. This is the default, except in top-k.
    pub fn ascending(self) -> Self
    where
        A: Takes<option::Order>,
    {
        self.with(|request| request.option(c"descending", 0))
    }

    /// The greatest key comes first. Equal keys still keep their order.
    pub fn descending(self) -> Self
    where
        A: Takes<option::Order>,
    {
        self.flag(c"descending")
    }

    /// Orders the keys by a function that says whether its first is the lesser. Keys that are no numbers need one.
    pub fn less(self, less: &Comparison<K>) -> Self
    where
        A: Takes<option::Less>,
    {
        self.with(|request| request.function(c"less", less.0.clone()))
    }

    /// Only these bits of a key count.
    pub fn key_bits(self, bits: Range<u32>) -> Self
    where
        A: Takes<option::KeyBits>,
        K: Real,
    {
        self.with(|request| {
            request.scalar(c"begin_bit", bits.start);
            request.scalar(c"end_bit", bits.end);
        })
    }

    /// With [segments of a fixed size](crate::Segments::fixed_size), indices count from the start of their own segment.
    pub fn local_indices(self) -> Self
    where
        A: Takes<option::LocalIndices>,
    {
        self.flag(c"local_indices")
    }

    /// The key that is written where a segment has fewer than k. The indices there are -1.
    pub fn fill(self, key: K) -> Self
    where
        A: Takes<option::Fill>,
    {
        self.with(|request| request.scalar(c"fill", key))
    }

    /// Finds runs by a function that says whether a key continues the one before it. Keys that are no numbers need one.
    pub fn equal(self, equal: &Comparison<K>) -> Self
    where
        A: Takes<option::Equal>,
    {
        self.with(|request| request.function(c"equal", equal.0.clone()))
    }

    /// In runs, and in the order of complex keys, all keys that hold a NaN are equal.
    pub fn equal_nan(self) -> Self
    where
        A: Takes<option::EqualNan>,
    {
        self.flag(c"equal_nan")
    }

    /// [`write`](Self::write) puts zeros after the results, or -1 in the order of `group_by`.
    pub fn pads(self) -> Self
    where
        A: Takes<option::Pads>,
    {
        self.flag(c"pads")
    }

    /// As [`pads`](Self::pads), but the keys are padded with this one.
    pub fn pads_with(self, key: K) -> Self
    where
        A: Takes<option::PadsWith>,
        K: Number,
    {
        self.flag(c"pads").with(|request| request.scalar(c"fill", key))
    }

    /// Leaves out the checks of offsets, bounds, an order, indices and edges. The call then does not wait for them, and
    /// can be captured in a graph.
    ///
    /// # Safety
    /// The checks would pass.
    pub unsafe fn unchecked(self) -> Self {
        self.with(|request| request.is_unchecked = true)
    }

    /// Sets a field of the algorithm's policy, such as `block_threads`. A flag is 0 or 1.
    pub fn policy(self, field: &str, value: i32) -> Self {
        self.with(|request| set(&mut request.choices.policy, field.into(), value.into()))
    }

    /// Takes the policy from the text of one of the autotuner's files, if that is for this GPU and kind of call.
    pub fn tuning(self, json: &str) -> Self {
        self.with(|request| request.choices.tuning = Some(json.into()))
    }

    fn flag(self, name: Name) -> Self {
        self.with(|request| request.option(name, 1))
    }
}
