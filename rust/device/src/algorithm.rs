//! The algorithms as types. Each says what a [`Call`](crate::Call) gives, and which [options](crate::option) it takes.

use crate::buffer::Buffer;
use crate::call::{Buffers, Finish};
use crate::element::Element;
use crate::option::{self, Takes};
use crate::partitions::Groups;

/// An algorithm on keys of `K`, with results of `O`.
pub trait Algorithm<K, O> {
    /// The arrays that it writes, in the order in which [`write`](crate::Call::write) takes them.
    type Outputs: Buffers;
    /// What [`run`](crate::Call::run) gives.
    type Results: Finish<Self::Outputs>;
}

macro_rules! algorithms {
    ($($(#[$doc:meta])* $name:ident: $outputs:ty => $results:ty [$($option:ident)*])*) => {$(
        $(#[$doc])*
        pub enum $name {}

        impl<K: Element, O: Element> Algorithm<K, O> for $name {
            type Outputs = $outputs;
            type Results = $results;
        }
        $(impl Takes<option::$option> for $name {})*
    )*};
}

algorithms! {
    /// `reduce`
    Reduce: Buffer<O> => Buffer<O>
        [Segments Groups Columns BatchRows Indices Weights Where Init IfEmpty OutputType AccumulatorType Reproducible]
    /// `scatter_reduce`
    ScatterReduce: Buffer<O> => Buffer<O>
        [Columns BatchRows Indices Weights Where Init IfEmpty OutputType AccumulatorType Reproducible]
    /// `argmin` and `argmax`
    ArgExtreme: Buffer<O> => Buffer<O> [Segments Groups Columns BatchRows Indices Where IndexType]
    /// `histogram`
    Histogram: Buffer<O> => Buffer<O> [IndexType]
    /// `weighted_histogram`
    WeightedHistogram: Buffer<O> => Buffer<O> [OutputType AccumulatorType Reproducible]

    /// `inclusive_scan` and `exclusive_scan`
    Scan: Buffer<O> => Buffer<O>
        [Segments Runs EqualNan Columns BatchRows Init Reverse ClearsGaps OutputType AccumulatorType]
    /// Those two in place
    ScanInPlace: () => () [Segments Runs EqualNan Columns BatchRows Init Reverse ClearsGaps AccumulatorType]
    /// `linear_recurrence`
    Recurrence: Buffer<O> => Buffer<O> [Segments Columns BatchRows Init Reverse ClearsGaps OutputType AccumulatorType]
    /// `linear_recurrence_in_place`
    RecurrenceInPlace: () => () [Segments Columns BatchRows Init Reverse ClearsGaps AccumulatorType]
    /// `adjacent_difference` and `adjacent_difference_by`
    Difference: Buffer<O> => Buffer<O> [Columns Reverse OutputType AccumulatorType]

    /// `sort`
    Sort: Buffer<K> => Buffer<K> [Segments Order Less KeyBits EqualNan]
    /// `sort_in_place`
    SortInPlace: () => () [Segments Order Less KeyBits EqualNan]
    /// `sort_by_key`
    SortByKey: (Buffer<K>, Buffer<O>) => (Buffer<K>, Buffer<O>) [Segments Order Less KeyBits EqualNan Columns]
    /// `sort_by_key_in_place`
    SortByKeyInPlace: () => () [Segments Order Less KeyBits EqualNan Columns]
    /// `argsort`
    Argsort: Buffer<O> => Buffer<O> [Segments Order Less KeyBits EqualNan IndexType LocalIndices]
    /// `top_k`
    TopK: (Buffer<K>, Buffer<O>) => (Buffer<K>, Buffer<O>)
        [Segments Order Less EqualNan Fill IndexType LocalIndices]
    /// `merge`
    Merge: Buffer<K> => Buffer<K> [Order Less KeyBits EqualNan]
    /// `merge_mixed`
    MergeMixed: Buffer<K> => Buffer<K> [Order]
    /// `merge_by_key`
    MergeByKey: (Buffer<K>, Buffer<O>) => (Buffer<K>, Buffer<O>) [Order Less KeyBits EqualNan Columns]
    /// `lower_bound` and `upper_bound`
    Search: Buffer<O> => Buffer<O> [Order Less KeyBits EqualNan IndexType]

    /// `select` and `select_if`
    Select: (Buffer<O>, Buffer<i64>) => Buffer<O> [Columns Pads]
    /// `select_positions`
    SelectPositions: (Buffer<O>, Buffer<i64>) => Buffer<O> [IndexType Pads]
    /// `partition` and `partition_if`
    Partition: (Buffer<O>, Buffer<i64>) => (Buffer<O>, usize) [Columns]
    /// `partition_positions`
    PartitionPositions: (Buffer<O>, Buffer<i64>) => (Buffer<O>, usize) [IndexType]
    /// `unique`
    Unique: (Buffer<K>, Buffer<i64>) => Buffer<K> [Equal EqualNan Pads PadsWith]
    /// `run_length_encode`
    RunLengthEncode: (Buffer<K>, Buffer<O>, Buffer<i64>) => (Buffer<K>, Buffer<O>)
        [Equal EqualNan Pads PadsWith IndexType]
    /// `reduce_by_key`
    ReduceByKey: (Buffer<K>, Buffer<O>, Buffer<i64>) => (Buffer<K>, Buffer<O>)
        [Equal EqualNan Pads PadsWith Columns Init OutputType AccumulatorType Reproducible]
    /// `group_by`
    GroupBy: (Buffer<O>, Buffer<O>) => Groups<O> [IndexType Pads]

    /// `expand`
    Expand: Buffer<O> => Buffer<O> [Segments Groups Columns Cuts ClearsGaps]
    /// `segment_ids`
    SegmentIds: Buffer<O> => Buffer<O> [Segments Groups IndexType Cuts ClearsGaps]
    /// `segmented_softmax`
    Softmax: Buffer<O> => Buffer<O> [Segments Groups Columns Indices Where ClearsGaps OutputType AccumulatorType]
    /// `segmented_softmax_in_place`
    SoftmaxInPlace: () => () [Segments Groups Columns Where ClearsGaps AccumulatorType]
    /// `segmented_dot`
    Dot: Buffer<O> => Buffer<O> [Segments Groups Columns Heads Indices ClearsGaps OutputType AccumulatorType]
}
