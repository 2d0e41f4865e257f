//! Types, operators and seeded data that show faults which all-ones data and plus would hide.

use cohort::op::{Maximum, Minimum, Operator, Plus};
use cohort::{Scalar, Value};
use core::fmt::Debug;

/// A seeded stream of random bits.
pub struct Random(pub u64);

impl Random {
    /// The next 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
        mixed ^ (mixed >> 32)
    }
}

/// A type of item, with the operator that it is tested under.
pub trait Sample: Value + Sync + PartialEq + Debug {
    /// The identity that the library knows.
    const IDENTITY: Option<Self> = None;

    /// A value made from random bits.
    fn from_random(bits: u64) -> Self;

    /// What a serial loop does.
    fn then(self, later: Self) -> Self;

    /// What the kernels pass.
    fn operator() -> impl Operator<Self> + Copy {
        Self::then
    }
}

macro_rules! number {
    ($kind:ty, $op:expr, $identity:expr, $then:expr, |$bits:ident| $value:expr) => {
        impl Sample for $kind {
            const IDENTITY: Option<Self> = Some($identity);

            fn from_random($bits: u64) -> Self {
                $value
            }

            fn then(self, later: Self) -> Self {
                $then(self, later)
            }

            fn operator() -> impl Operator<Self> + Copy {
                $op
            }
        }
    };
}

number!(u8, Plus, 0, u8::wrapping_add, |bits| bits as u8);
number!(u32, Plus, 0, u32::wrapping_add, |bits| bits as u32);
number!(i16, Minimum, i16::MAX, i16::min, |bits| bits as i16);
number!(i32, Maximum, i32::MIN, i32::max, |bits| (bits % 400) as i32 - 50);
number!(f32, Maximum, f32::NEG_INFINITY, f32::max, |bits| (bits % 1000) as f32 - 990.5);
// Small whole numbers, so that sums are exact in any order.
number!(f64, Plus, 0.0, |a, b| a + b, |bits| (bits % 17) as f64 - 8.0);

/// The map x -> ax + b. Composing maps is associative, but does not commute.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Affine(pub u32, pub u32);

impl Scalar for Affine {}
impl Sample for Affine {
    fn from_random(bits: u64) -> Self {
        Self(bits as u32 | 1, (bits >> 32) as u32)
    }

    fn then(self, later: Self) -> Self {
        Self(self.0.wrapping_mul(later.0), self.1.wrapping_mul(later.0).wrapping_add(later.1))
    }
}

/// A map in less than a word, and the last one's mark.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct ThreeBytes(pub u8, pub u8, pub u8);

impl Sample for ThreeBytes {
    fn from_random(bits: u64) -> Self {
        Self(bits as u8 | 1, (bits >> 8) as u8, (bits >> 16) as u8)
    }

    fn then(self, later: Self) -> Self {
        Self(self.0.wrapping_mul(later.0), self.1.wrapping_mul(later.0).wrapping_add(later.1), later.2)
    }
}

/// A map with padding inside and after it, more alignment than any access, and a field that not all bytes may fill.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(32))]
pub struct Padded(pub bool, pub Affine, pub u16);

impl Scalar for Padded {}
impl Sample for Padded {
    fn from_random(bits: u64) -> Self {
        Self(bits & 2 == 0, Affine::from_random(bits), (bits >> 20) as u16)
    }

    fn then(self, later: Self) -> Self {
        Self(self.0 ^ later.0, self.1.then(later.1), self.2)
    }
}
