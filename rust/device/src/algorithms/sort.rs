use crate::algorithm::{
    Argsort, Merge, MergeByKey, MergeMixed, Search, Sort, SortByKey, SortByKeyInPlace, SortInPlace, TopK,
};
use crate::call::{Extent, Length};
use crate::plan::Name;
use crate::{Array, Call, Comparable, ConvertsTo, Element, Output, Real, Stream};

/// # Sorting, merging and searching
///
/// All are stable. -0 equals 0, and NaNs are equal to each other and greater than all else.
impl Stream {
    /// The keys in order.
    pub fn sort<'a, K: Element>(&'a self, keys: &'a Array<K>) -> Call<'a, Sort, K> {
        self.for_each_value("sort", c"keys", keys)
    }

    /// A [`sort`](Self::sort) that overwrites its keys.
    pub fn sort_in_place<'a, K: Element>(&'a self, keys: impl Output<'a, K>) -> Call<'a, SortInPlace, K> {
        self.in_place("sort", c"keys", keys)
    }

    /// The keys in order, and their values in the same order.
    pub fn sort_by_key<'a, K: Element, V: Element>(
        &'a self,
        keys: &'a Array<K>,
        values: &'a Array<V>,
    ) -> Call<'a, SortByKey, K, V> {
        let call = self.on_keys("sort_by_key", keys).reads(c"values", values);
        call.gives(c"keys_out", Length::Items(keys.len())).gives(c"values_out", Length::Items(values.len()))
    }

    /// A [`sort_by_key`](Self::sort_by_key) that overwrites its keys and values.
    pub fn sort_by_key_in_place<'a, K: Element, V: Element>(
        &'a self,
        keys: impl Output<'a, K>,
        values: impl Output<'a, V>,
    ) -> Call<'a, SortByKeyInPlace, K, V> {
        let (keys, values) = (keys.into_slice_mut().into_erased(), values.into_slice_mut().into_erased());
        let call = Call::new(self, "sort_by_key", Extent::Rows(keys.len));
        call.updates(c"keys", c"keys_out", keys).updates(c"values", c"values_out", values)
    }

    /// The positions of the keys in order.
    pub fn argsort<'a, K: Element>(&'a self, keys: &'a Array<K>) -> Call<'a, Argsort, K, i64> {
        self.on_keys("argsort", keys).gives(c"indices", Length::EachRow)
    }

    /// The k greatest keys, from the greatest on, and their positions.
    pub fn top_k<'a, K: Element>(&'a self, keys: &'a Array<K>, k: usize) -> Call<'a, TopK, K, i64> {
        let call = self.on_keys("top_k", keys).with(|request| request.scalar(c"k", k));
        call.gives(c"keys_out", Length::EachSegment(k)).gives(c"indices", Length::EachSegment(k))
    }

    /// One sorted array from two. Of equal keys, those of `a` come first.
    pub fn merge<'a, K: Element>(&'a self, a: &'a Array<K>, b: &'a Array<K>) -> Call<'a, Merge, K> {
        self.merging("merge", a, b, c"out")
    }

    /// A [`merge`](Self::merge) of two types of numbers. They are compared exactly, and then converted to `K`.
    pub fn merge_mixed<'a, K: Real, A: Real + ConvertsTo<K>, B: Real + ConvertsTo<K>>(
        &'a self,
        a: &'a Array<A>,
        b: &'a Array<B>,
    ) -> Call<'a, MergeMixed, K> {
        self.merging("merge", a, b, c"out")
    }

    /// A [`merge`](Self::merge) that also gives the keys' values in the same order.
    pub fn merge_by_key<'a, K: Element, V: Element>(
        &'a self,
        a: &'a Array<K>,
        a_values: &'a Array<V>,
        b: &'a Array<K>,
        b_values: &'a Array<V>,
    ) -> Call<'a, MergeByKey, K, V> {
        let call = self.merging("merge_by_key", a, b, c"keys_out");
        call.reads(c"a_values", a_values).reads(c"b_values", b_values).gives(c"values_out", Length::EachRow)
    }

    /// For each needle, the number of sorted keys that come before it.
    pub fn lower_bound<'a, K: Element, N: Comparable<K>>(
        &'a self,
        sorted: &'a Array<K>,
        needles: &'a Array<N>,
    ) -> Call<'a, Search, K, i64> {
        self.search("lower_bound", sorted, needles)
    }

    /// For each needle, the number of sorted keys that come before it or equal it.
    pub fn upper_bound<'a, K: Element, N: Comparable<K>>(
        &'a self,
        sorted: &'a Array<K>,
        needles: &'a Array<N>,
    ) -> Call<'a, Search, K, i64> {
        self.search("upper_bound", sorted, needles)
    }

    pub(super) fn on_keys<'a, A, K: Element, O>(&'a self, name: &'static str, keys: &'a Array<K>) -> Call<'a, A, K, O> {
        Call::new(self, name, Extent::Rows(keys.len())).reads(c"keys", keys)
    }

    fn merging<'a, A, K, O>(
        &'a self,
        name: &'static str,
        a: &'a Array<impl Element>,
        b: &'a Array<impl Element>,
        out: Name,
    ) -> Call<'a, A, K, O> {
        let keys = a.len().saturating_add(b.len());
        Call::new(self, name, Extent::Rows(keys)).reads(c"a", a).reads(c"b", b).gives(out, Length::Items(keys))
    }

    fn search<'a, K: Element>(
        &'a self,
        name: &'static str,
        sorted: &'a Array<K>,
        needles: &'a Array<impl Element>,
    ) -> Call<'a, Search, K, i64> {
        let call = Call::new(self, name, Extent::Rows(needles.len()));
        call.reads(c"sorted", sorted).reads(c"needles", needles).gives(c"indices", Length::EachRow)
    }
}
