use crate::algorithm::{
    GroupBy, Partition, PartitionPositions, ReduceByKey, RunLengthEncode, Select, SelectPositions, Unique,
};
use crate::call::{Extent, Length};
use crate::op::Reduction;
use crate::{Array, Call, Element, Integer, Number, Predicate, Stream};

/// # Selection, runs and groups
///
/// A flag is set unless it is false or 0. A *run* is a stretch of equal neighbours.
impl Stream {
    /// The values whose flags are set, in order.
    pub fn select<'a, T: Element, F: Number>(
        &'a self,
        values: &'a Array<T>,
        keep: &'a Array<F>,
    ) -> Call<'a, Select, T> {
        self.for_each_value("select", c"values", values).reads(c"keep", keep).counted()
    }

    /// The values for which the predicate holds, in order.
    pub fn select_if<'a, T: Element>(&'a self, values: &'a Array<T>, keep: &Predicate<T>) -> Call<'a, Select, T> {
        self.by_predicate("select", values, keep)
    }

    /// The positions of the flags that are set, in order.
    pub fn select_positions<'a, F: Number>(&'a self, keep: &'a Array<F>) -> Call<'a, SelectPositions, F, i64> {
        self.for_each_value("select", c"keep", keep).counted()
    }

    /// The values whose flags are set and then the others, both in order, and the number of the former.
    pub fn partition<'a, T: Element, F: Number>(
        &'a self,
        values: &'a Array<T>,
        keep: &'a Array<F>,
    ) -> Call<'a, Partition, T> {
        self.for_each_value("partition", c"values", values).reads(c"keep", keep).counted()
    }

    /// A [`partition`](Self::partition) by a predicate.
    pub fn partition_if<'a, T: Element>(&'a self, values: &'a Array<T>, keep: &Predicate<T>) -> Call<'a, Partition, T> {
        self.by_predicate("partition", values, keep)
    }

    /// A [`partition`](Self::partition) of the flags' positions.
    pub fn partition_positions<'a, F: Number>(&'a self, keep: &'a Array<F>) -> Call<'a, PartitionPositions, F, i64> {
        self.for_each_value("partition", c"keep", keep).counted()
    }

    /// The first key of each run.
    pub fn unique<'a, K: Element>(&'a self, keys: &'a Array<K>) -> Call<'a, Unique, K> {
        self.for_each_value("unique", c"keys", keys).counted()
    }

    /// The first key of each run, and its length.
    pub fn run_length_encode<'a, K: Element>(&'a self, keys: &'a Array<K>) -> Call<'a, RunLengthEncode, K, i64> {
        let call = self.on_keys("run_length_encode", keys);
        call.gives(c"keys_out", Length::EachRow).gives(c"lengths", Length::EachRow).counted()
    }

    /// The first key of each run, and the fold of its values.
    pub fn reduce_by_key<'a, K: Element, T: Element, R: Reduction<T>>(
        &'a self,
        keys: &'a Array<K>,
        values: &'a Array<T>,
        op: R,
    ) -> Call<'a, ReduceByKey, K, R::Output> {
        let call = self.on_keys("reduce_by_key", keys).reads(c"values", values).folds(op);
        call.gives(c"keys_out", Length::Items(keys.len())).gives(c"out", Length::Items(values.len())).counted()
    }

    /// The rows that have each id below `groups`, as [segments](Call::segments) for other calls. Rows with other ids
    /// are in no group. [`write`](Call::write) takes the order and the offsets.
    pub fn group_by<'a, I: Integer>(&'a self, ids: &'a Array<I>, groups: usize) -> Call<'a, GroupBy, I, i64> {
        let call = Call::new(self, "group_by", Extent::Rows(ids.len())).reads(c"ids", ids);
        call.gives(c"order", Length::EachRow).gives(c"offsets", Length::Stated(groups.saturating_add(1)))
    }

    fn by_predicate<'a, A, T: Element>(
        &'a self,
        name: &'static str,
        values: &'a Array<T>,
        keep: &Predicate<T>,
    ) -> Call<'a, A, T> {
        self.for_each_value(name, c"values", values).with(|request| request.function(c"keep", keep.0.clone())).counted()
    }
}

impl<A, K, O> Call<'_, A, K, O> {
    fn counted(self) -> Self {
        self.gives(c"count", Length::Items(1))
    }
}
