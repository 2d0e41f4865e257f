//! Operators for reduce and scan.
//!
//! The built-in ones work on Rust's numbers. Each has an identity, and takes faster paths than a closure can.

use crate::target::{self, Reduction};

/// An associative operator: a built-in one, or any function or closure `FnMut(T, T) -> T`.
///
/// It need not commute and needs no identity. Its left operand comes earlier in the sequence, or later in a reverse
/// scan, and it never sees items past the valid count. Each thread calls its own copy, perhaps more often than a serial
/// loop would.
pub trait Operator<T>: Apply<T> {}
impl<T, O: Apply<T>> Operator<T> for O {}

/// An operator, and what selects a faster path for it.
pub(crate) trait Apply<T> {
    const IDENTITY: Option<T> = None;
    /// Whether operands may be reordered.
    const COMMUTES: bool = false;
    /// Whether swapped operands give the same bits, which the extremum of 0 and -0 does not.
    const SYMMETRIC: bool = false;
    /// The inverse: from `apply(a, b)` and `b`, `a`.
    const UNDO: Option<fn(T, T) -> T> = None;
    const INSTRUCTION: Option<Instruction<T>> = None;

    fn apply(&mut self, earlier: T, later: T) -> T;
}

/// How one instruction reduces a warp's values.
pub(crate) struct Instruction<T> {
    pub reduction: Reduction,
    pub to_word: fn(T) -> u32,
    pub from_word: fn(u32) -> T,
}

impl<T, F: FnMut(T, T) -> T> Apply<T> for F {
    #[inline(always)]
    fn apply(&mut self, earlier: T, later: T) -> T {
        self(earlier, later)
    }
}

/// `a + b`, with the identity 0. Integers wrap.
#[derive(Clone, Copy, Debug)]
pub struct Plus;

/// `a * b`, with the identity 1. Integers wrap.
#[derive(Clone, Copy, Debug)]
pub struct Multiplies;

/// The lesser operand, or NaN if either is NaN. The identity is the greatest value, or infinity.
#[derive(Clone, Copy, Debug)]
pub struct Minimum;

/// The greater operand, or NaN if either is NaN. The identity is the least value, or minus infinity.
#[derive(Clone, Copy, Debug)]
pub struct Maximum;

/// `a & b`, with all ones as the identity.
#[derive(Clone, Copy, Debug)]
pub struct BitAnd;

/// `a | b`, with the identity 0.
#[derive(Clone, Copy, Debug)]
pub struct BitOr;

/// `a ^ b`, with the identity 0.
#[derive(Clone, Copy, Debug)]
pub struct BitXor;

macro_rules! built_in {
    ($op:ty, $t:ty, $identity:expr, $apply:expr; $($facts:item)*) => {
        impl Apply<$t> for $op {
            const IDENTITY: Option<$t> = Some($identity);
            const COMMUTES: bool = true;
            $($facts)*

            #[inline(always)]
            fn apply(&mut self, earlier: $t, later: $t) -> $t {
                $apply(earlier, later)
            }
        }
    };
}

macro_rules! on_integer {
    ($op:ty, $t:ty, $identity:expr, $apply:expr, $reduction:expr; $($facts:item)*) => {
        built_in!($op, $t, $identity, $apply;
            const SYMMETRIC: bool = true;
            const INSTRUCTION: Option<Instruction<$t>> = match $reduction {
                Some(reduction) if target::REDUCES_WARPS && <$t>::BITS <= 32 => {
                    Some(Instruction { reduction, to_word: |x| x as u32, from_word: |word| word as $t })
                }
                _ => None,
            };
            $($facts)*
        );
    };
}

macro_rules! on_integers {
    ($least:ident, $greatest:ident: $($t:ty)*) => {$(
        on_integer!(Plus, $t, 0, <$t>::wrapping_add, Some(Reduction::Add);
            const UNDO: Option<fn($t, $t) -> $t> = Some(<$t>::wrapping_sub););
        on_integer!(Multiplies, $t, 1, <$t>::wrapping_mul, None;);
        on_integer!(Minimum, $t, <$t>::MAX, Ord::min, Some(Reduction::$least););
        on_integer!(Maximum, $t, <$t>::MIN, Ord::max, Some(Reduction::$greatest););
        on_integer!(BitAnd, $t, !0, core::ops::BitAnd::bitand, Some(Reduction::And););
        on_integer!(BitOr, $t, 0, core::ops::BitOr::bitor, Some(Reduction::Or););
        on_integer!(BitXor, $t, 0, core::ops::BitXor::bitxor, Some(Reduction::Xor););
    )*};
}
on_integers!(MinSigned, MaxSigned: i8 i16 i32 i64 i128 isize);
on_integers!(MinUnsigned, MaxUnsigned: u8 u16 u32 u64 u128 usize);

built_in!(Plus, f32, 0.0, core::ops::Add::add; const SYMMETRIC: bool = true;);
built_in!(Plus, f64, 0.0, core::ops::Add::add; const SYMMETRIC: bool = true;);
built_in!(Multiplies, f32, 1.0, core::ops::Mul::mul; const SYMMETRIC: bool = true;);
built_in!(Multiplies, f64, 1.0, core::ops::Mul::mul; const SYMMETRIC: bool = true;);
built_in!(Minimum, f64, f64::INFINITY, |a, b: f64| if b < a || b.is_nan() { b } else { a };);
built_in!(Maximum, f64, f64::NEG_INFINITY, |a, b: f64| if a < b || b.is_nan() { b } else { a };);
built_in!(Minimum, f32, f32::INFINITY, target::minimum;
    const INSTRUCTION: Option<Instruction<f32>> = by_order::<{ i32::MIN }>(Reduction::MinSigned););
built_in!(Maximum, f32, f32::NEG_INFINITY, target::maximum;
    const INSTRUCTION: Option<Instruction<f32>> = by_order::<{ i32::MAX }>(Reduction::MaxSigned););

/// Flipping a negative float's magnitude makes floats order as integers do. NaN takes the end that wins.
const fn by_order<const WINNER: i32>(reduction: Reduction) -> Option<Instruction<f32>> {
    #[inline(always)]
    fn reorder(bits: u32) -> u32 {
        bits ^ ((bits as i32 >> 31) as u32 >> 1)
    }
    let to_word = |x: f32| if x.is_nan() { WINNER as u32 } else { reorder(x.to_bits()) };
    let from_word = |word| f32::from_bits(reorder(word));
    if target::REDUCES_WARPS { Some(Instruction { reduction, to_word, from_word }) } else { None }
}
