//! A group with options, as methods such as [`valid`](crate::Collectives::valid) return it. Code rarely names these.

use crate::group::call::{AndAggregate, FromFunction, FromValue, Options, Reply, Settings, SettingsOf};
use crate::order::{OnKeys, OnPairs};
use crate::{Payload, Scratch};

/// What a scan of `P` returns: a `P`, or after `with_aggregate` a `(P, P::Item)`.
pub type Scanned<C, P> = <<C as Options>::Reply as Reply>::Of<P>;

/// See [`Collectives::valid`](crate::Collectives::valid).
#[derive(Clone, Copy)]
#[must_use]
pub struct Valid<C>(pub(crate) C, pub(crate) usize);

/// See [`Collectives::init`](crate::Collectives::init).
#[derive(Clone, Copy)]
#[must_use]
pub struct Init<C, T>(pub(crate) C, pub(crate) T);

/// See [`Collectives::prefix`](crate::Collectives::prefix).
#[derive(Clone, Copy)]
#[must_use]
pub struct Prefix<C, F>(pub(crate) C, pub(crate) F);

/// See [`Collectives::reverse`](crate::Collectives::reverse).
#[derive(Clone, Copy)]
#[must_use]
pub struct Reverse<C>(pub(crate) C);

/// See [`Collectives::with_aggregate`](crate::Collectives::with_aggregate).
#[derive(Clone, Copy)]
#[must_use]
pub struct WithAggregate<C>(pub(crate) C);

/// See [`Collectives::scratch`](crate::Collectives::scratch).
#[derive(Clone, Copy)]
#[must_use]
pub struct InScratch<C, S>(pub(crate) C, pub(crate) S);

macro_rules! wrappers {
    ($($name:ident<C $(, $generic:ident)?>($($field:ty),*): $method:literal;)*) => {$(
        #[doc = concat!("See [`", $method, "`](crate::calls::", $method, ").")]
        #[derive(Clone, Copy)]
        #[must_use]
        pub struct $name<C $(, $generic)?>(pub(crate) C $(, pub(crate) $field)*);
    )*};
}

wrappers! {
    Fill<C, T>(T): "Moves::fill";
    Guarded<C>(): "Moves::guarded";
    Edge<C, T>(T): "Neighbours::edge";
    RestartAt<C, H>(H): "Neighbours::restart_at";
    Using<C, F>(F): "Sorts::using";
    By<C, F>(F): "Sorts::by";
    Ascending<C>(): "Sorts::ascending";
    Descending<C>(): "Sorts::descending";
    KeyBits<C>(u32, u32): "Sorts::key_bits";
    SmallScratch<C>(): "Sorts::small_scratch";
    BySorting<C>(): "Tallies::by_sorting";
}

pub(crate) const VALID: u32 = 1;
pub(crate) const INIT: u32 = 1 << 1;
pub(crate) const PREFIX: u32 = 1 << 2;
pub(crate) const REVERSE: u32 = 1 << 3;
pub(crate) const AGGREGATE: u32 = 1 << 4;
pub(crate) const SCRATCH: u32 = 1 << 5;
pub(crate) const FILL: u32 = 1 << 6;
pub(crate) const GUARDED: u32 = 1 << 7;
pub(crate) const EDGE: u32 = 1 << 8;
pub(crate) const RESTART: u32 = 1 << 9;
pub(crate) const USING: u32 = 1 << 10;
pub(crate) const BY: u32 = 1 << 11;
pub(crate) const ASCENDING: u32 = 1 << 12;
pub(crate) const DESCENDING: u32 = 1 << 13;
pub(crate) const KEY_BITS: u32 = 1 << 14;
pub(crate) const SORTING: u32 = 1 << 15;
pub(crate) const SMALL: u32 = 1 << 16;

/// Whether any of these options is given.
pub(crate) const fn has<C: Options>(options: u32) -> bool {
    C::GIVEN & options != 0
}

/// Refuses the options that a collective does not take. All take scratch.
pub(crate) const fn accept<C: Options>(options: u32) {
    assert!(!has::<C>(VALID & !options), "cohort: this call does not take valid");
    assert!(!has::<C>(INIT & !options), "cohort: this call does not take init");
    assert!(!has::<C>(PREFIX & !options), "cohort: only a scan takes prefix");
    assert!(!has::<C>(REVERSE & !options), "cohort: only a scan, shift or adjacent_difference takes reverse");
    assert!(!has::<C>(AGGREGATE & !options), "cohort: only a scan takes with_aggregate");
    assert!(!has::<C>(FILL & !options), "cohort: this call does not take fill");
    assert!(!has::<C>(GUARDED & !options), "cohort: only a scatter takes guarded");
    assert!(!has::<C>(EDGE & !options), "cohort: only adjacent_difference and the flags take edge");
    assert!(!has::<C>(RESTART & !options), "cohort: only a scan takes restart_at");
    assert!(!has::<C>(USING & !options), "cohort: this call does not take using");
    assert!(!has::<C>(BY & !options), "cohort: this call does not take by");
    assert!(!has::<C>(SMALL & !options), "cohort: only a sort takes small_scratch");
    assert!(!has::<C>((ASCENDING | DESCENDING) & !options), "cohort: only a sort or top-k takes a direction");
    assert!(!has::<C>(KEY_BITS & !options), "cohort: only a sort takes key_bits");
    assert!(!has::<C>(SORTING & !options), "cohort: only a histogram takes by_sorting");
}

const fn and<C: Options>(option: u32) -> u32 {
    let given = C::GIVEN | option;
    assert!(given != C::GIVEN, "cohort: an option is given twice");
    assert!((given & (INIT | PREFIX)).count_ones() < 2, "cohort: a scan takes init or prefix, not both");
    assert!((given & (USING | BY)).count_ones() < 2, "cohort: give by or using, not both");
    assert!((given & (ASCENDING | DESCENDING)).count_ones() < 2, "cohort: give ascending or descending, not both");
    given
}

/// The first of its arguments.
macro_rules! first {
    ($first:ty $(, $_:ty)?) => {
        $first
    };
}

/// An option names only the types that it changes, and then changes the settings of the call that it wraps.
macro_rules! option {
    (
        [$($generics:tt)*] $option:ty: $flag:expr $(, Start = $start:ty)? $(, Reply = $reply:ty)?
        $(, Comparison = $comparison:ty)? $(, Restarts = $restarts:ty)? $(, bytes = $bytes:ident)?
        ; |$it:ident, $settings:ident| $changed:expr
    ) => {
        impl<C: Options, $($generics)*> Options for $option {
            type Group = C::Group;
            type Start = first!($($start,)? C::Start);
            type Reply = first!($($reply,)? C::Reply);
            type Comparison = first!($($comparison,)? C::Comparison);
            type Restarts = first!($($restarts,)? C::Restarts);
            const GIVEN: u32 = and::<C>($flag);
            const SCRATCH_BYTES: Option<usize> = [$(Some($bytes),)? C::SCRATCH_BYTES][0];

            #[inline(always)]
            fn settings(self) -> SettingsOf<Self> {
                let $it = self;
                let $settings = $it.0.settings();
                $changed
            }
        }
    };
}

option!([] Valid<C>: VALID; |it, inner| Settings { valid: Some(it.1), ..inner });
option!([T] Init<C, T>: INIT, Start = FromValue<T>; |it, inner| inner.starting(FromValue(it.1)));
option!([F] Prefix<C, F>: PREFIX, Start = FromFunction<F>; |it, inner| inner.starting(FromFunction(it.1)));
option!([] Reverse<C>: REVERSE; |it, inner| inner);
option!([] WithAggregate<C>: AGGREGATE, Reply = AndAggregate; |it, inner| inner);
option!([G, const BYTES: usize] InScratch<C, Scratch<G, BYTES>>: SCRATCH, bytes = BYTES;
    |it, inner| Settings { scratch: Some(it.1.memory), ..inner });
option!([T] Fill<C, T>: FILL, Start = FromValue<T>; |it, inner| inner.starting(FromValue(it.1)));
option!([] Guarded<C>: GUARDED; |it, inner| inner);
option!([T] Edge<C, T>: EDGE, Start = FromValue<T>; |it, inner| inner.starting(FromValue(it.1)));
option!([H: Payload<Item = bool>] RestartAt<C, H>: RESTART, Restarts = H;
    |it, inner| inner.map(|start, comparison, _| (start, comparison, it.1)));
option!([F] Using<C, F>: USING, Comparison = OnPairs<F>; |it, inner| inner.comparing(OnPairs(it.1)));
option!([F] By<C, F>: BY, Comparison = OnKeys<F>; |it, inner| inner.comparing(OnKeys(it.1)));
option!([] Ascending<C>: ASCENDING; |it, inner| inner);
option!([] Descending<C>: DESCENDING; |it, inner| inner);
option!([] KeyBits<C>: KEY_BITS; |it, inner| Settings { key_bits: Some(it.1..it.2), ..inner });
option!([] SmallScratch<C>: SMALL; |it, inner| inner);
option!([] BySorting<C>: SORTING; |it, inner| inner);
