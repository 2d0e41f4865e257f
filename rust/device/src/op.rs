//! The built-in operators and statistics. A `&`[`Operation`] of your own may stand in an operator's place.

use std::sync::Arc;

use crate::element::{Element, Integer, Number, Real};
use crate::function::{Code, Operation};

mod sealed {
    pub struct Fold {
        pub(crate) code: super::Arc<super::Code>,
        pub(crate) ddof: Option<f64>,
    }
}
use sealed::Fold;

/// What a reduction folds items of `T` with: an [`Operator`] or a statistic.
#[diagnostic::on_unimplemented(message = "cohort: `{Self}` cannot reduce items of `{T}`")]
pub trait Reduction<T> {
    /// The type of the results, unless the call names [another](crate::Call::output_type).
    type Output: Element;

    #[doc(hidden)]
    fn into_fold(self) -> Fold;
}

/// An associative function of two items of `T`, as a scan needs.
#[diagnostic::on_unimplemented(message = "cohort: `{Self}` is no operator on items of `{T}`")]
pub trait Operator<T>: Reduction<T> {}

macro_rules! reduction {
    ($name:ident, $text:literal, [$($generics:tt)*] $item:ty => $output:ty $(, $ddof:ident)?) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Reduction<$item> for $name {
            type Output = $output;

            fn into_fold(self) -> Fold {
                Fold { code: Code::built_in($text), ddof: None $(.or(Some(self.$ddof)))? }
            }
        }
    };
}

macro_rules! operators {
    ($($(#[$doc:meta])* $name:ident $text:literal: $items:ident $(+ $also:ty)?;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;
        reduction!($name, $text, [T: $items] T => T);
        #[diagnostic::do_not_recommend]
        impl<T: $items> Operator<T> for $name {}
        $(
            reduction!($name, $text, [] $also => $also);
            impl Operator<$also> for $name {}
        )?
    )*};
}

operators! {
    /// The sum. Integers wrap.
    Plus "plus": Number;
    /// The product. Integers wrap.
    Multiplies "multiplies": Number;
    /// The least.
    Minimum "minimum": Real;
    /// The greatest.
    Maximum "maximum": Real;
    /// The bits that all have.
    BitAnd "bit_and": Integer + bool;
    /// The bits that any has.
    BitOr "bit_or": Integer + bool;
    /// The bits that an odd number have.
    BitXor "bit_xor": Integer + bool;
}

/// The sum over the number of rows, or over the sum of their weights. It is NaN for no rows.
#[derive(Clone, Copy, Debug)]
pub struct Mean;

/// The sum of the squared distances from the mean, over the number of rows less `ddof`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Variance {
    /// 0 for a whole population, and 1 for a sample.
    pub ddof: f64,
}

/// The square root of the [`Variance`].
#[derive(Clone, Copy, Debug, Default)]
pub struct StandardDeviation {
    /// As in the variance.
    pub ddof: f64,
}

/// The logarithm of the sum of the exponentials, with no overflow.
#[derive(Clone, Copy, Debug)]
pub struct LogSumExp;

reduction!(Mean, "mean", [T: Number] T => T::Statistic);
reduction!(Variance, "variance", [T: Real] T => T::Statistic, ddof);
reduction!(StandardDeviation, "standard_deviation", [T: Real] T => T::Statistic, ddof);
reduction!(LogSumExp, "logsumexp", [T: Real] T => T::Statistic);

impl<T: Element> Reduction<T> for &Operation<T> {
    type Output = T;

    fn into_fold(self) -> Fold {
        Fold { code: self.0.clone(), ddof: None }
    }
}

impl<T: Element> Operator<T> for &Operation<T> {}
