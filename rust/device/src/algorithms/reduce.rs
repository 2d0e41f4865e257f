use crate::algorithm::{ArgExtreme, Histogram, Reduce, ScatterReduce, WeightedHistogram};
use crate::call::{Extent, Length};
use crate::op::Reduction;
use crate::{Array, Bins, Call, Element, Integer, Real, Stream};

/// # Reductions and histograms
impl Stream {
    /// The fold of all values, or of each [segment](Call::segments). Operands keep their order.
    pub fn reduce<'a, T: Element, R: Reduction<T>>(
        &'a self,
        values: &'a Array<T>,
        op: R,
    ) -> Call<'a, Reduce, T, R::Output> {
        self.for_each_segment("reduce", values).folds(op)
    }

    /// For each id below `groups`, the fold of the rows that have it, in their order. Other rows are dropped.
    pub fn scatter_reduce<'a, T: Element, I: Integer, R: Reduction<T>>(
        &'a self,
        values: &'a Array<T>,
        ids: &'a Array<I>,
        groups: usize,
        op: R,
    ) -> Call<'a, ScatterReduce, T, R::Output> {
        let call = Call::new(self, "scatter_reduce", Extent::Items(values.len()));
        call.reads(c"values", values).reads(c"ids", ids).folds(op).gives(c"out", Length::Stated(groups))
    }

    /// The index of the first least value, or of the first NaN. It is -1 for no values.
    pub fn argmin<'a, T: Real>(&'a self, values: &'a Array<T>) -> Call<'a, ArgExtreme, T, i64> {
        self.for_each_segment("argmin", values)
    }

    /// The index of the first greatest value, or of the first NaN. It is -1 for no values.
    pub fn argmax<'a, T: Real>(&'a self, values: &'a Array<T>) -> Call<'a, ArgExtreme, T, i64> {
        self.for_each_segment("argmax", values)
    }

    /// The number of samples in each bin. NaN and samples out of range are not counted.
    pub fn histogram<'a, T: Real>(&'a self, samples: &'a Array<T>, bins: Bins<'a>) -> Call<'a, Histogram, T, i64> {
        self.for_each_bin(samples, bins)
    }

    /// The sum of the weights of the samples in each bin.
    pub fn weighted_histogram<'a, T: Real, W: Real>(
        &'a self,
        samples: &'a Array<T>,
        weights: &'a Array<W>,
        bins: Bins<'a>,
    ) -> Call<'a, WeightedHistogram, T, W> {
        self.for_each_bin(samples, bins).reads(c"weights", weights)
    }

    fn for_each_segment<'a, A, T: Element, O>(&'a self, name: &'static str, values: &'a Array<T>) -> Call<'a, A, T, O> {
        Call::new(self, name, Extent::Items(values.len()))
            .reads(c"values", values)
            .gives(c"out", Length::EachSegment(1))
    }

    fn for_each_bin<'a, A, T: Element, O>(&'a self, samples: &'a Array<T>, bins: Bins<'a>) -> Call<'a, A, T, O> {
        let call = Call::new(self, "histogram", Extent::Items(samples.len()));
        call.reads(c"values", samples).with(bins.add_to).gives(c"out", Length::Stated(bins.count))
    }
}
