//! The options as types. An [algorithm](crate::algorithm) [`Takes`] some of them, and the others are compile errors.

/// The algorithm takes this option.
#[diagnostic::on_unimplemented(message = "cohort: `{Self}` does not take the option `{X}`")]
pub trait Takes<X> {}

macro_rules! options {
    ($($name:ident: $($method:ident),+;)*) => {$(
        #[doc = concat!("Allows" $(, " [`", stringify!($method), "`](crate::Call::", stringify!($method), ")")+, ".")]
        pub enum $name {}
    )*};
}

options! {
    AccumulatorType: accumulator_type;
    BatchRows: batch_rows;
    ClearsGaps: clears_gaps;
    Columns: columns;
    Cuts: cuts;
    Equal: equal;
    EqualNan: equal_nan;
    Fill: fill;
    Heads: heads;
    IfEmpty: if_empty;
    IndexType: index_type;
    Indices: indices;
    Init: init;
    KeyBits: key_bits;
    Less: less;
    LocalIndices: local_indices;
    Order: ascending, descending;
    OutputType: output_type;
    Pads: pads;
    PadsWith: pads_with;
    Reproducible: reproducible;
    Reverse: reverse;
    Segments: segments;
    Weights: weights;
    Where: only_where;
}

/// Allows [`Groups`](crate::Groups) and [`Segments::grouped`](crate::Segments::grouped) as the segments.
pub enum Groups {}

/// Allows [`Segments::runs`](crate::Segments::runs) as the segments.
pub enum Runs {}
