//! How a block wider than a warp splits into runs of lanes, its *members*.
//!
//! Every member posts one value. Between two barriers the first warp, the *leader*, reads the posts by rows, may write
//! a reply over each, and may announce a total and a prefix. A member then collects its reply. No two of these steps
//! touch the same memory without a barrier between them, even across calls, so a level can be used again at once.

use super::lanes::Lanes;
use super::{Shape, divides_by};
use crate::Value;
use crate::limit::Limit;
use crate::target::{self, Shared, WARP_SIZE};
use crate::words::{Staging, WIDEST_ACCESS, Word, access_width};
use core::marker::PhantomData;
use core::mem::MaybeUninit;

/// The most posts that one of the leader's threads holds in registers.
const LONGEST_ROW: usize = 8;

/// A `T` in whole words.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
struct Slot<T: Copy>(MaybeUninit<T>);

#[derive(Clone, Copy)]
pub enum Notice {
    Total,
    Prefix,
}

/// The sizes of a level.
#[derive(Clone, Copy)]
pub struct Plan {
    /// The lanes of a member.
    pub width: u32,
    /// The posts of each of the leader's threads.
    pub row: u32,
    pub slot_bytes: u32,
    members: u32,
}

impl Plan {
    /// Members are as narrow as the leader's rows allow: on a full chip, shared memory is cheaper than shuffles.
    /// `by_warps` pays where one instruction reduces a warp, and never takes more memory.
    pub const fn new<T: Copy>(threads: u32, by_warps: bool) -> Self {
        let slot_bytes = size_of::<Slot<T>>() as u32;
        let longest_row = match slot_bytes.next_power_of_two() {
            ..=4 => LONGEST_ROW as u32,
            bytes => 32_u32.div_ceil(bytes),
        };
        let width = if by_warps { WARP_SIZE } else { threads.div_ceil(WARP_SIZE * longest_row).next_power_of_two() };
        let members = threads.div_ceil(width);
        Self { width, row: members.div_ceil(WARP_SIZE).next_power_of_two(), slot_bytes, members }
    }

    #[inline(always)]
    const fn post_bytes(self) -> u32 {
        self.members.next_multiple_of(self.row) * self.slot_bytes
    }

    pub const fn bytes(self) -> usize {
        (self.post_bytes() + 2 * self.slot_bytes) as usize
    }
}

pub struct Level<G, T> {
    plan: Plan,
    memory: Shared,
    /// Where the caller's row of posts starts, if it leads. To compute that later would keep the other warps waiting.
    own_row: u32,
    types: PhantomData<(G, T)>,
}

impl<G: Shape, T: Value> Level<G, T> {
    /// # Safety
    /// `memory` has the plan's size, and only levels with that plan use it. The caller keeps to the module's steps.
    #[inline(always)]
    pub unsafe fn new(plan: Plan, memory: Shared) -> Self {
        let level = Self { plan, memory, own_row: 0, types: PhantomData };
        Self { own_row: target::computed_here(level.permute(G::own_rank() * plan.row * plan.slot_bytes)), ..level }
    }

    #[inline(always)]
    pub fn member(&self) -> Lanes {
        Lanes::around::<G>(self.plan.width)
    }

    #[inline(always)]
    pub fn member_index(&self) -> u32 {
        G::own_rank() / self.plan.width
    }

    /// The ranks that hold values, as the caller's member sees them.
    #[inline(always)]
    pub fn in_member(&self, ranks: Limit) -> Limit {
        let width = self.plan.width;
        ranks.window(self.member_index() * width, width, divides_by::<G>(width))
    }

    /// The members that hold values.
    #[inline(always)]
    pub fn members(&self, ranks: Limit) -> Limit {
        ranks.runs_of(self.plan.width)
    }

    /// Whether the caller is one of the leader's lanes.
    #[inline(always)]
    pub fn leads(&self) -> bool {
        G::own_rank() < WARP_SIZE
    }

    #[inline(always)]
    pub fn post(&self, from_here: bool, value: T) {
        self.member().sync(); // The member's other lanes may not have collected the last reply yet.
        if from_here {
            self.write_slot(self.post_offset(), value);
        }
    }

    #[inline(always)]
    pub fn collect(&self) -> T {
        self.read_slot(self.post_offset())
    }

    #[inline(always)]
    pub fn announce(&self, notice: Notice, value: T) {
        self.write_slot(self.notice_offset(notice), value);
    }

    #[inline(always)]
    pub fn announced(&self, notice: Notice) -> T {
        self.read_slot(self.notice_offset(notice))
    }

    /// The caller's row, with `placeholder` for the posts that do not count.
    #[inline(always)]
    pub fn read_row(&self, leader: Lanes, members: Limit, placeholder: T) -> Row<T> {
        leader.sync(); // Spares the shuffles a test for divergence, and the code for that case.
        let Plan { width, row: len, .. } = self.plan;
        let full = G::FIXED_SIZE && self.plan.members == len * WARP_SIZE;
        let posts = Limit { count: members.count, whole: members.whole && full };
        let own = if members.whole && divides_by::<G>(width * len) {
            Limit { count: if posts.has(leader.rank * len) { len as i32 } else { 0 }, whole: posts.whole }
        } else {
            posts.seen_from(leader.rank * len)
        };

        let mut slots = Staging::<[Slot<T>; LONGEST_ROW]>::empty();
        if full || !own.is_empty() {
            self.for_each_piece(slots.words(), |place, piece| {
                // SAFETY: the row lies within the posts, which no one writes now.
                unsafe { place.read(piece) }
            });
        }
        // SAFETY: a slot may hold any bytes.
        let slots = unsafe { slots.value() };
        let mut items = [placeholder; LONGEST_ROW];
        for i in 0..len {
            if own.has(i) {
                // SAFETY: this member has posted a `T`.
                items[i as usize] = unsafe { slots[i as usize].0.assume_init() };
            }
        }
        Row { items, len: len as usize, own, rows: posts.runs_of(len) }
    }

    #[inline(always)]
    pub fn write_replies(&self, row: &Row<T>) {
        if !row.own.is_empty() {
            let mut slots = [Slot(MaybeUninit::uninit()); LONGEST_ROW];
            for (slot, &item) in slots.iter_mut().zip(&row.items) {
                slot.0.write(item);
            }
            self.for_each_piece(Staging::new(slots).words(), |place, piece| {
                // SAFETY: the row lies within the posts, and is the caller's alone now.
                unsafe { place.write(piece) }
            });
        }
    }

    #[inline(always)]
    fn for_each_piece(&self, words: &mut [Word], access: impl Fn(Shared, &mut [Word])) {
        let bytes = self.plan.row * self.plan.slot_bytes;
        let width = access_width(bytes as usize);
        let start = self.own_row;
        for i in 0..bytes as usize / width {
            let within = (i * width) as u32;
            let offset = if self.permutes() { start ^ within } else { start + within };
            access(self.memory.at(offset), &mut words[i * width / 4..][..width / 4]);
        }
    }

    /// Rows of two pieces would put neighbouring threads in the same banks, so every other four rows swap theirs.
    #[inline(always)]
    fn permutes(&self) -> bool {
        self.plan.row > 1 && self.plan.row * self.plan.slot_bytes == 2 * WIDEST_ACCESS as u32
    }

    #[inline(always)]
    fn permute(&self, offset: u32) -> u32 {
        if self.permutes() { offset ^ ((offset / 8) & WIDEST_ACCESS as u32) } else { offset }
    }

    #[inline(always)]
    fn post_offset(&self) -> u32 {
        self.permute(self.member_index() * self.plan.slot_bytes)
    }

    #[inline(always)]
    fn notice_offset(&self, notice: Notice) -> u32 {
        self.plan.post_bytes() + notice as u32 * self.plan.slot_bytes
    }

    #[inline(always)]
    fn read_slot(&self, offset: u32) -> T {
        let mut slot = Staging::<T>::empty();
        let width = access_width(size_of::<Slot<T>>());
        for i in 0..size_of::<T>().div_ceil(width) {
            // SAFETY: a slot is aligned to this width, and by the steps no one writes it now.
            unsafe { self.memory.at(offset + (i * width) as u32).read(&mut slot.words()[i * width / 4..][..width / 4]) }
        }
        // SAFETY: by the steps, a `T` has been written there.
        unsafe { slot.value() }
    }

    #[inline(always)]
    fn write_slot(&self, offset: u32, value: T) {
        let mut slot = Staging::new(value);
        let width = access_width(size_of::<Slot<T>>());
        for i in 0..size_of::<T>().div_ceil(width) {
            // SAFETY: a slot is aligned to this width, and by the steps it is the caller's alone now.
            unsafe { self.memory.at(offset + (i * width) as u32).write(&slot.words()[i * width / 4..][..width / 4]) }
        }
    }
}

/// The posts that one of the leader's threads takes.
pub struct Row<T> {
    items: [T; LONGEST_ROW],
    len: usize,
    /// Those of them that count.
    pub own: Limit,
    /// The leader's threads that have any that count.
    pub rows: Limit,
}

impl<T> Row<T> {
    #[inline(always)]
    pub fn items(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}
