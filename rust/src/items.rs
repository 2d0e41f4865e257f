//! What each thread brings to a collective.

use crate::limit::Limit;
use crate::target::WARP_SIZE;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::{AddAssign, Deref, DerefMut};

/// Plain data, which threads pass to each other by copying its bytes. It may have any size, alignment and padding.
pub trait Value: Copy + Send + 'static {}
impl<T: Copy + Send + 'static> Value for T {}

/// A [`Value`] that is a [`Payload`] by itself. Implement it for your own types; [`Items`] does not need it.
pub trait Scalar: Value {}

macro_rules! scalars {
    ($($kind:ty)*) => { $(impl Scalar for $kind {})* };
}
scalars!(bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
impl<T: Value> Scalar for Option<T> {}
impl<A: Value, B: Value> Scalar for (A, B) {}
impl<A: Value, B: Value, C: Value> Scalar for (A, B, C) {}

/// How a group's sequence is dealt to its threads: [`Blocked`], [`Striped`] or [`WarpStriped`].
pub trait Layout: Order + Value {}

pub(crate) trait Order {
    /// Either of the striped layouts.
    const STRIPED: bool;
    const BY_WARPS: bool = false;
}

/// Thread r holds items rN to rN + N - 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocked {}

/// Thread r holds items r, r + size, r + 2 size and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Striped {}

/// Lane l holds items l, l + 32, l + 64 and so on of its warp's 32N neighbouring items.
///
/// A warp is a run of 32 ranks. A last one of w ranks holds wN items, w apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarpStriped {}

impl Layout for Blocked {}
impl Order for Blocked {
    const STRIPED: bool = false;
}

impl Layout for Striped {}
impl Order for Striped {
    const STRIPED: bool = true;
}

impl Layout for WarpStriped {}
impl Order for WarpStriped {
    const STRIPED: bool = true;
    const BY_WARPS: bool = true;
}

/// One thread's `N` items of a group's sequence. It dereferences to an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Items<T, const N: usize, L = Blocked>([T; N], PhantomData<L>);

impl<T: Value, const N: usize, L: Layout> Items<T, N, L> {
    /// Takes an array as this thread's items.
    #[inline(always)]
    pub const fn new(items: [T; N]) -> Self {
        Self(items, PhantomData)
    }

    /// `f` of each item, in the same layout.
    #[inline(always)]
    pub fn map<U: Value>(self, mut f: impl FnMut(T) -> U) -> Items<U, N, L> {
        Items::new(core::array::from_fn(|i| f(self.0[i])))
    }
}

impl<T, const N: usize, L> Deref for Items<T, N, L> {
    type Target = [T; N];

    #[inline(always)]
    fn deref(&self) -> &[T; N] {
        &self.0
    }
}

impl<T, const N: usize, L> DerefMut for Items<T, N, L> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; N] {
        &mut self.0
    }
}

impl<T: Value + AddAssign, const N: usize, L> AddAssign for Items<T, N, L> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        for i in 0..N {
            self.0[i] += other.0[i];
        }
    }
}

/// One [`Scalar`] for each thread, or [`Items`]. Together, the payloads of a group form one sequence.
#[diagnostic::on_unimplemented(
    note = "cohort: a payload is `Items`, or a type with `impl cohort::Scalar for {Self} {{}}`"
)]
pub trait Payload: Value + Run + Shaped {
    /// The type of an item.
    type Item: Value;
}

/// # Safety
/// A payload is laid out as an array of `LEN` items.
pub(crate) unsafe trait Run {
    const LEN: usize;
    const STRIPED: bool;
    const BY_WARPS: bool = false;
}

/// The payloads of the same size, and unless named otherwise of the same layout.
pub trait Shaped {
    type ItemsOf<U: Value>: Payload<Item = U>;
    type BlockedOf<U: Value>: Payload<Item = U>;
    type FlagsOf: Payload<Item = bool>;
}

/// A `U` for each item of `P`.
pub type Beside<P, U> = <P as Shaped>::ItemsOf<U>;

impl<T: Scalar> Shaped for T {
    type ItemsOf<U: Value> = Items<U, 1>;
    type BlockedOf<U: Value> = Items<U, 1>;
    type FlagsOf = bool;
}

impl<T: Value, const N: usize, L: Layout> Shaped for Items<T, N, L> {
    type ItemsOf<U: Value> = Items<U, N, L>;
    type BlockedOf<U: Value> = Items<U, N>;
    type FlagsOf = Items<bool, N, L>;
}

impl<T: Scalar> Payload for T {
    type Item = T;
}

// SAFETY: a value is laid out as an array of one.
unsafe impl<T: Scalar> Run for T {
    const LEN: usize = 1;
    const STRIPED: bool = false;
}

impl<T: Value, const N: usize, L: Layout> Payload for Items<T, N, L> {
    type Item = T;
}

// SAFETY: `Items` is transparent.
unsafe impl<T: Value, const N: usize, L: Layout> Run for Items<T, N, L> {
    const LEN: usize = {
        assert!(N >= 1 && N <= 1 << 16, "cohort: a payload has 1 to 65,536 items");
        N
    };
    const STRIPED: bool = L::STRIPED;
    const BY_WARPS: bool = L::BY_WARPS;
}

#[inline(always)]
pub fn items_of<P: Payload>(x: &P) -> &[P::Item] {
    // SAFETY: `Run` promises this layout.
    unsafe { core::slice::from_raw_parts((&raw const *x).cast(), P::LEN) }
}

#[inline(always)]
pub fn items_of_mut<P: Payload>(x: &mut P) -> &mut [P::Item] {
    // SAFETY: `Run` promises this layout.
    unsafe { core::slice::from_raw_parts_mut((&raw mut *x).cast(), P::LEN) }
}

/// The payload whose item i is `f(i)`.
#[inline(always)]
pub fn build<P: Payload>(mut f: impl FnMut(usize) -> P::Item) -> P {
    let mut x = MaybeUninit::<P>::uninit();
    for i in 0..P::LEN {
        // SAFETY: `Run` promises this layout.
        unsafe { x.as_mut_ptr().cast::<P::Item>().add(i).write(f(i)) }
    }
    // SAFETY: every item is written.
    unsafe { x.assume_init() }
}

pub const fn expect_blocked<P: Payload>() {
    assert!(!P::STRIPED, "cohort: this call needs blocked items; convert them with exchange");
}

pub const fn expect_alike<P: Payload, Q: Payload>() {
    assert!(
        P::LEN == Q::LEN && P::STRIPED == Q::STRIPED && P::BY_WARPS == Q::BY_WARPS,
        "cohort: two payloads of one call need the same size and layout"
    );
}

/// How far apart a thread's items stand in the sequence of a group of `size` threads.
#[inline(always)]
pub fn spacing<P: Payload>(rank: u32, size: u32) -> u32 {
    match (P::STRIPED, P::BY_WARPS) {
        (false, _) => 1,
        (true, false) => size,
        (true, true) if size.is_multiple_of(WARP_SIZE) => WARP_SIZE,
        (true, true) => (size - rank / WARP_SIZE * WARP_SIZE).min(WARP_SIZE),
    }
}

/// The place of a thread's item in that sequence.
#[inline(always)]
pub fn position<P: Payload>(rank: u32, size: u32, item: usize) -> u32 {
    let first = match (P::STRIPED, P::BY_WARPS) {
        (false, _) => rank * P::LEN as u32,
        (true, false) => rank,
        (true, true) => rank / WARP_SIZE * WARP_SIZE * P::LEN as u32 + rank % WARP_SIZE,
    };
    first + item as u32 * spacing::<P>(rank, size)
}

/// The ranks that hold any of the items that count. In every layout they are the first.
#[inline(always)]
pub fn ranks_with_items<P: Payload>(tile: Limit, size: u32) -> Limit {
    let (count, in_warp) = (tile.count as u32, WARP_SIZE * P::LEN as u32);
    match (P::STRIPED, P::BY_WARPS) {
        (false, _) => tile.runs_of(P::LEN as u32),
        (true, true) if !tile.whole => {
            Limit::first((count / in_warp * WARP_SIZE + (count % in_warp).min(WARP_SIZE)).min(size))
        }
        (true, _) => tile.window(0, size, true),
    }
}
