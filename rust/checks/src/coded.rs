//! Items that are made from random words, and logged as words. A word is equal to itself, which a NaN is not.

use crate::values::{Affine, Padded, Sample, ThreeBytes};
use cohort::Value;

pub trait Coded: Value {
    /// Numbers often tie, and often lie at the ends of their range.
    fn decode(word: u32) -> Self;
    /// It depends on all of the item's bits.
    fn encode(self) -> u32;
}

fn spread(word: u32) -> u64 {
    u64::from(word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn squeeze(bits: u64) -> u32 {
    (bits as u32).wrapping_add(((bits >> 32) as u32).wrapping_mul(0x9e37_79b1))
}

/// Half of all words give one of a few values.
macro_rules! number {
    ($kind:ty, [$($special:expr),*], |$word:ident| $any:expr, |$x:ident| $bits:expr) => {
        impl Coded for $kind {
            fn decode($word: u32) -> Self {
                let (mut value, mut choice) = ($any, 0);
                $(
                    value = if $word >> 28 == choice { $special } else { value };
                    choice += 1;
                )*
                debug_assert_eq!(choice, 8);
                value
            }

            fn encode(self) -> u32 {
                let $x = self;
                $bits
            }
        }
    };
}

macro_rules! integer {
    ($kind:ty) => {
        number!(
            $kind,
            [<$kind>::MIN, <$kind>::MAX, 0, 1, 2, 3, !0, !1],
            |word| (u128::from(spread(word)) << 64 | u128::from(spread(!word))) as $kind,
            |x| squeeze(x as u64) ^ squeeze((x as u128 >> 64) as u64).rotate_left(7)
        );
    };
}
integer!(i16);
integer!(u32);
integer!(i128);

macro_rules! float {
    ($kind:ident) => {
        number!(
            $kind,
            [0.0, -0.0, 1.5, -1.5, $kind::INFINITY, $kind::NEG_INFINITY, 0.0, -0.0],
            // Few enough are NaN that some tiles have none.
            |word| $kind::from_bits(if word % 61 == 0 { !0 ^ (word as u64 >> 20 << 1) } else { spread(word) } as _),
            |x| squeeze(x.to_bits().into())
        );
    };
}
float!(f32);
float!(f64);

impl Coded for Affine {
    fn decode(word: u32) -> Self {
        Self::from_random(spread(word))
    }

    fn encode(self) -> u32 {
        squeeze(u64::from(self.0) << 32 | u64::from(self.1))
    }
}

impl Coded for ThreeBytes {
    fn decode(word: u32) -> Self {
        Self::from_random(word.into())
    }

    fn encode(self) -> u32 {
        u32::from_le_bytes([self.0, self.1, self.2, 0])
    }
}

impl Coded for Padded {
    fn decode(word: u32) -> Self {
        Self::from_random(spread(word))
    }

    fn encode(self) -> u32 {
        self.1.encode() ^ (u32::from(self.2) << 1 | u32::from(self.0))
    }
}
