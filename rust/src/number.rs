//! Numbers as keys and as counters.

use crate::Value;
use crate::op::{Apply, Minimum};
use core::ops::{BitXor, Not, Shl, Shr};

/// One of Rust's integers or floats. As keys, -0 equals 0, and NaNs are equal to each other and greater than all else.
#[diagnostic::on_unimplemented(message = "cohort: `{Self}` is no number, so it cannot be a key")]
pub trait Number: Counter + PartialOrd + Digits {}

/// What a histogram can count in. Rust's numbers convert a count as `as` does.
pub trait Counter: Value {
    /// The counter that holds `count`.
    fn from_count(count: u32) -> Self;
}

pub(crate) trait Digits: Sized {
    type Ordinal: Unsigned;
    const KEY_BITS: u32 = 8 * size_of::<Self>() as u32;

    /// A number of `KEY_BITS` bits that is less for a lesser key.
    fn ordinal(self) -> Self::Ordinal;
    fn is_unordered(&self) -> bool;
    /// Integers wrap.
    fn minus(self, other: Self) -> Self;
}

/// An ordinal, in at least one word.
pub(crate) trait Unsigned:
    Number
    + Ord
    + From<u32>
    + Not<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const ALL_ONES: Self;

    fn low_word(self) -> u32;
    fn least() -> impl Apply<Self>;

    /// The number whose lowest `bits` are set, for 1 to all of them.
    #[inline(always)]
    fn ones(bits: u32) -> Self {
        Self::ALL_ONES >> (Self::KEY_BITS - bits)
    }
}

macro_rules! unsigned {
    ($($t:ty)*) => {$(
        impl Unsigned for $t {
            const ALL_ONES: Self = !0;

            #[inline(always)]
            fn least() -> impl Apply<Self> {
                Minimum
            }

            #[inline(always)]
            fn low_word(self) -> u32 {
                self as u32
            }
        }
    )*};
}
unsigned!(u32 u64 u128);

macro_rules! number {
    ($t:ty, $wide:ty, |$x:ident| $ordinal:expr, $is_unordered:expr, $minus:expr) => {
        impl Number for $t {}

        impl Counter for $t {
            #[inline(always)]
            fn from_count(count: u32) -> Self {
                count as Self
            }
        }

        impl Digits for $t {
            type Ordinal = $wide;

            #[inline(always)]
            fn ordinal(self) -> $wide {
                let $x = self;
                $ordinal
            }

            #[inline(always)]
            fn is_unordered(&self) -> bool {
                $is_unordered(*self)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                $minus(self, other)
            }
        }
    };
}

macro_rules! integers {
    ($($signed:ty, $unsigned:ty, $wide:ty;)*) => {$(
        number!($unsigned, $wide, |x| x as $wide, |_| false, <$unsigned>::wrapping_sub);
        number!($signed, $wide, |x| (x ^ <$signed>::MIN) as $unsigned as $wide, |_| false, <$signed>::wrapping_sub);
    )*};
}
integers!(i8, u8, u32; i16, u16, u32; i32, u32, u32; i64, u64, u64; isize, usize, u64; i128, u128, u128;);

/// An ordinal is the top bit alone, plus or minus the magnitude.
macro_rules! floats {
    ($($t:ty, $bits:ty;)*) => {$(
        number!($t, $bits, |x| {
            let (bits, top) = (x.to_bits(), <$bits>::BITS - 1);
            let negative = (bits >> top).wrapping_neg();
            if x.is_nan() { !0 } else { (bits ^ (negative | 1 << top)).wrapping_sub(negative) }
        }, <$t>::is_nan, core::ops::Sub::sub);
    )*};
}
floats!(f32, u32; f64, u64;);
