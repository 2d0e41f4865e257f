//! A group with options, as the methods of [`Collectives`](crate::Collectives) return it. Code rarely names these.

use crate::Scratch;
use crate::group::call::{AndAggregate, FromFunction, FromValue, Options, Reply, Settings};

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

pub(crate) const VALID: u8 = 1;
pub(crate) const INIT: u8 = 2;
pub(crate) const PREFIX: u8 = 4;
pub(crate) const REVERSE: u8 = 8;
pub(crate) const AGGREGATE: u8 = 16;
pub(crate) const SCRATCH: u8 = 32;

/// Whether any of these options is given.
pub(crate) const fn has<C: Options>(options: u8) -> bool {
    C::GIVEN & options != 0
}

/// Refuses the options that a collective does not take.
pub(crate) const fn accept<C: Options>(options: u8) {
    assert!(!has::<C>(INIT & !options), "cohort: this call does not take init");
    assert!(!has::<C>(PREFIX & !options), "cohort: only a scan takes prefix");
    assert!(!has::<C>(REVERSE & !options), "cohort: only a scan takes reverse");
    assert!(!has::<C>(AGGREGATE & !options), "cohort: only a scan takes with_aggregate");
}

const fn and<C: Options>(option: u8) -> u8 {
    let given = C::GIVEN | option;
    assert!(given != C::GIVEN, "cohort: an option is given twice");
    assert!(given & (INIT | PREFIX) != INIT | PREFIX, "cohort: a scan takes init or prefix, not both");
    given
}

macro_rules! option {
    ([$($generics:tt)*] $option:ty: $flag:expr, $start:ty, $reply:ty, $bytes:expr, |$it:ident| $settings:expr) => {
        impl<C: Options, $($generics)*> Options for $option {
            type Group = C::Group;
            type Start = $start;
            type Reply = $reply;
            const GIVEN: u8 = and::<C>($flag);
            const SCRATCH_BYTES: Option<usize> = $bytes;

            #[inline(always)]
            fn settings(self) -> Settings<C::Group, $start> {
                let $it = self;
                $settings
            }
        }
    };
}

option!([] Valid<C>: VALID, C::Start, C::Reply, C::SCRATCH_BYTES,
    |it| Settings { valid: Some(it.1), ..it.0.settings() });
option!([T] Init<C, T>: INIT, FromValue<T>, C::Reply, C::SCRATCH_BYTES,
    |it| it.0.settings().starting(FromValue(it.1)));
option!([F] Prefix<C, F>: PREFIX, FromFunction<F>, C::Reply, C::SCRATCH_BYTES,
    |it| it.0.settings().starting(FromFunction(it.1)));
option!([] Reverse<C>: REVERSE, C::Start, C::Reply, C::SCRATCH_BYTES, |it| it.0.settings());
option!([] WithAggregate<C>: AGGREGATE, C::Start, AndAggregate, C::SCRATCH_BYTES, |it| it.0.settings());
option!([G, const BYTES: usize] InScratch<C, Scratch<G, BYTES>>: SCRATCH, C::Start, C::Reply, Some(BYTES),
    |it| Settings { scratch: Some(it.1.memory), ..it.0.settings() });
