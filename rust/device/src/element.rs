//! The types of an array's items.

use std::fmt::Display;

use crate::ffi::{self, cohort_type_kind};

/// A type that may lie in device memory. Numbers and arrays of elements are; for a struct, say
/// `unsafe impl Element for Yours {}`.
///
/// # Safety
/// Every pattern of bytes is a value of the type. So it holds no `bool`, `char`, enum or reference.
#[diagnostic::on_unimplemented(
    message = "cohort: `{Self}` cannot lie in device memory",
    note = "for a struct of numbers, say `unsafe impl Element for {Self} {{}}`"
)]
pub unsafe trait Element: Copy + Send + Sync + 'static {
    #[doc(hidden)]
    const KIND: cohort_type_kind = ffi::COHORT_CUSTOM;

    /// Whether each byte is a `bool`. Those are made 0 or 1 as they reach the host.
    #[doc(hidden)]
    const IS_BOOLS: bool = false;
}

pub trait Sealed {}

/// A real or complex number.
#[diagnostic::on_unimplemented(message = "cohort: this needs numbers, and `{Self}` is none")]
pub trait Number: Element + Sealed {
    /// The type of a mean or another statistic: `f64` for integers, and otherwise the type itself.
    type Statistic: Number;
}

/// An integer, a float or a `bool`.
#[diagnostic::on_unimplemented(message = "cohort: this needs real numbers, and `{Self}` is none")]
pub trait Real: Number {
    #[doc(hidden)]
    type FloatOr<T: Real>: Real;
}

/// The type of the products of `A` and `B`: that of `B`, unless only `A` is a float.
pub type Product<A, B> = <B as Real>::FloatOr<<A as Real>::FloatOr<B>>;

/// An integer, such as an offset, an index or an id.
#[diagnostic::on_unimplemented(message = "cohort: offsets, indices and ids are integers, and `{Self}` is none")]
pub trait Integer: Real + Ord + Display + TryInto<usize> {}

/// A float of 16, 32 or 64 bits.
#[diagnostic::on_unimplemented(message = "cohort: this needs floats, and `{Self}` is none")]
pub trait Float: Real {}

/// A call may turn this type into `U`. Floats do not become integers, and complex numbers stay complex.
#[diagnostic::on_unimplemented(message = "cohort: a call does not convert `{Self}` to `{U}`")]
pub trait ConvertsTo<U>: Number {}

/// Keys of this type can be compared with those of `U`: it is the same type, or both are real numbers.
#[diagnostic::on_unimplemented(message = "cohort: keys of `{Self}` cannot be compared with keys of `{U}`")]
pub trait Comparable<U>: Element {}

/// The bits of an IEEE float of 16 bits.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub struct F16(pub u16);

/// The bits of a bfloat16, which are the upper half of an `f32`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub struct Bf16(pub u16);

/// A complex number of `f32` or `f64`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Complex<T> {
    /// The real part.
    pub re: T,
    /// The imaginary part.
    pub im: T,
}

macro_rules! number {
    ($type:ty, $kind:ident, $statistic:ty) => {
        // SAFETY: any bytes are a number, and those of a bool are mended on their way to the host.
        unsafe impl Element for $type {
            const KIND: cohort_type_kind = ffi::$kind;
            const IS_BOOLS: bool = matches!(ffi::$kind, ffi::COHORT_BOOL);
        }
        impl Sealed for $type {}
        impl Number for $type {
            type Statistic = $statistic;
        }
    };
}

macro_rules! whole_numbers {
    ($($type:ty: $kind:ident $(+ $also:ident)?),*) => {$(
        number!($type, $kind, f64);
        impl Real for $type {
            type FloatOr<T: Real> = T;
        }
        #[diagnostic::do_not_recommend]
        impl<U: Real> ConvertsTo<U> for $type {}
        $(impl $also for $type {})?
    )*};
}

macro_rules! floats {
    ($($type:ty: $kind:ident),*) => {$(
        number!($type, $kind, Self);
        impl Real for $type {
            type FloatOr<T: Real> = Self;
        }
        impl Float for $type {}
        #[diagnostic::do_not_recommend]
        impl<U: Float> ConvertsTo<U> for $type {}
    )*};
}

macro_rules! comparable_pairs {
    () => {};
    ($first:ty $(, $other:ty)*) => {
        $(impl Comparable<$other> for $first {} impl Comparable<$first> for $other {})*
        comparable_pairs!($($other),*);
    };
}

const _: () = assert!(usize::BITS == 64, "cohort: libcohort needs a 64-bit host");

whole_numbers! {
    bool: COHORT_BOOL,
    i8: COHORT_INT8 + Integer, u8: COHORT_UINT8 + Integer,
    i16: COHORT_INT16 + Integer, u16: COHORT_UINT16 + Integer,
    i32: COHORT_INT32 + Integer, u32: COHORT_UINT32 + Integer,
    i64: COHORT_INT64 + Integer, u64: COHORT_UINT64 + Integer,
    isize: COHORT_INT64 + Integer, usize: COHORT_UINT64 + Integer
}
floats! { F16: COHORT_FLOAT16, Bf16: COHORT_BFLOAT16, f32: COHORT_FLOAT32, f64: COHORT_FLOAT64 }
number!(Complex<f32>, COHORT_COMPLEX64, Self);
number!(Complex<f64>, COHORT_COMPLEX128, Self);
comparable_pairs!(bool, i8, u8, i16, u16, i32, u32, i64, u64, isize, usize, F16, Bf16, f32, f64);

impl<T: Element> Comparable<T> for T {}
impl<T, U> ConvertsTo<Complex<U>> for Complex<T> where Self: Number {}

// SAFETY: an array has the bytes of its items, and no others.
unsafe impl<T: Element, const N: usize> Element for [T; N] {
    const IS_BOOLS: bool = T::IS_BOOLS;
}

/// An element's type as a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ItemType {
    pub kind: cohort_type_kind,
    pub size: usize,
    pub alignment: usize,
}

impl ItemType {
    pub fn of<T: Element>() -> Self {
        Self { kind: T::KIND, size: size_of::<T>(), alignment: align_of::<T>() }
    }
}
