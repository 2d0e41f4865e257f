use crate::algorithm::{Difference, Recurrence, RecurrenceInPlace, Scan, ScanInPlace};
use crate::call::{Extent, Length};
use crate::op::Operator;
use crate::plan::Name;
use crate::{Array, Call, ConvertsTo, Element, Number, Output, Product, Real, Stream};

/// # Scans and differences
impl Stream {
    /// For each value, the fold of those up to and including it.
    pub fn inclusive_scan<'a, T: Element>(&'a self, values: &'a Array<T>, op: impl Operator<T>) -> Call<'a, Scan, T> {
        self.for_each_value("inclusive_scan", c"values", values).folds(op)
    }

    /// For each value, the fold of those before it.
    pub fn exclusive_scan<'a, T: Element>(&'a self, values: &'a Array<T>, op: impl Operator<T>) -> Call<'a, Scan, T> {
        self.for_each_value("exclusive_scan", c"values", values).folds(op)
    }

    /// An [`inclusive_scan`](Self::inclusive_scan) that overwrites its values.
    pub fn inclusive_scan_in_place<'a, T: Element>(
        &'a self,
        values: impl Output<'a, T>,
        op: impl Operator<T>,
    ) -> Call<'a, ScanInPlace, T> {
        self.in_place("inclusive_scan", c"values", values).folds(op)
    }

    /// An [`exclusive_scan`](Self::exclusive_scan) that overwrites its values.
    pub fn exclusive_scan_in_place<'a, T: Element>(
        &'a self,
        values: impl Output<'a, T>,
        op: impl Operator<T>,
    ) -> Call<'a, ScanInPlace, T> {
        self.in_place("exclusive_scan", c"values", values).folds(op)
    }

    /// `out[i] = a[i] * out[i - 1] + b[i]`, from [`init`](Call::init) or 0. `a` may have one item for all rows.
    pub fn linear_recurrence<'a, A: Real, B: Real>(
        &'a self,
        a: &'a Array<A>,
        b: &'a Array<B>,
    ) -> Call<'a, Recurrence, B, Product<A, B>> {
        self.for_each_value("linear_recurrence", c"b", b).reads(c"a", a)
    }

    /// A [`linear_recurrence`](Self::linear_recurrence) that overwrites `b`.
    pub fn linear_recurrence_in_place<'a, A: Real + ConvertsTo<B>, B: Real>(
        &'a self,
        a: &'a Array<A>,
        b: impl Output<'a, B>,
    ) -> Call<'a, RecurrenceInPlace, B> {
        self.in_place("linear_recurrence", c"b", b).reads(c"a", a)
    }

    /// The first value, and then each less the one before it.
    pub fn adjacent_difference<'a, T: Number>(&'a self, values: &'a Array<T>) -> Call<'a, Difference, T> {
        self.for_each_value("adjacent_difference", c"values", values)
    }

    /// The first value, and then `op(values[i], values[i - 1])`. The operator need not be associative.
    pub fn adjacent_difference_by<'a, T: Element>(
        &'a self,
        values: &'a Array<T>,
        op: impl Operator<T>,
    ) -> Call<'a, Difference, T> {
        self.for_each_value("adjacent_difference", c"values", values).folds(op)
    }

    pub(super) fn for_each_value<'a, A, T: Element, O>(
        &'a self,
        name: &'static str,
        input: Name,
        values: &'a Array<T>,
    ) -> Call<'a, A, T, O> {
        Call::new(self, name, Extent::Items(values.len()))
            .reads(input, values)
            .gives(c"out", Length::Items(values.len()))
    }

    pub(super) fn in_place<'a, A, T: Element>(
        &'a self,
        name: &'static str,
        input: Name,
        values: impl Output<'a, T>,
    ) -> Call<'a, A, T> {
        let values = values.into_slice_mut().into_erased();
        Call::new(self, name, Extent::Items(values.len)).updates(input, c"out", values)
    }
}
