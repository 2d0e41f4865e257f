//! A block as threads of the operating system, and its shared memory.

use super::FourWords;
use super::meeting::{Failure, Gift, Meetings, Purpose, Scope};
use crate::target::WARP_SIZE;
use crate::words::Word;
use core::cell::{OnceCell, UnsafeCell};
use core::panic::AssertUnwindSafe;
use std::boxed::Box;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::{panic, thread, thread_local};

/// What fresh shared memory holds, and a shuffle gives from a lane that takes no part.
pub const POISON: u32 = 0xa5a5_a5a5;

/// Calls `kernel` in every thread of the block `index` of `count`.
#[track_caller]
pub fn run_block(index: usize, count: usize, threads: u32, kernel: &(dyn Fn() + Sync)) {
    let block = Arc::new(Block { index, count, threads, meetings: Meetings::new(threads), shared: Mutex::default() });
    thread::scope(|scope| {
        for thread in 0..threads {
            let me = Current { thread, block: block.clone() };
            let run = || {
                let block = me.block.clone();
                CURRENT.with(|current| _ = current.set(me));
                block.meetings.leave(panic::catch_unwind(AssertUnwindSafe(kernel)));
            };
            let name = std::format!("block {index}, thread {thread}");
            if let Err(error) = thread::Builder::new().name(name).spawn_scoped(scope, run) {
                return block.meetings.abandon(std::format!("thread {thread} cannot start: {error}"));
            }
        }
    });
    match block.meetings.take_failure() {
        Some(Failure::Panic(payload)) => panic::resume_unwind(payload),
        Some(Failure::Misuse(reason)) => panic!("cohort: in block {index}, {reason}"),
        None => {}
    }
}

type SharedArrays = BTreeMap<(usize, [u64; 3]), Box<[UnsafeCell<FourWords>]>>;

pub struct Block {
    pub index: usize,
    pub count: usize,
    pub threads: u32,
    meetings: Meetings,
    shared: Mutex<SharedArrays>,
}

impl Block {
    /// The start of the block's array of this size and key.
    pub fn shared(&self, bytes: usize, key: [u64; 3]) -> *mut u8 {
        let mut arrays = self.shared.lock().expect("no thread panics while it holds the arrays");
        let fresh = || (0..bytes.div_ceil(16)).map(|_| UnsafeCell::new(FourWords([POISON; 4]))).collect();
        UnsafeCell::raw_get(arrays.entry((bytes, key)).or_insert_with(fresh).as_ptr()).cast()
    }
}

/// The calling thread's place in the launch.
pub struct Current {
    pub thread: u32,
    pub block: Arc<Block>,
}

impl Current {
    pub fn lanes(&self, mask: u32) -> Scope {
        Scope::Lanes { warp: self.thread / WARP_SIZE, mask }
    }

    pub fn meet(&self, scope: Scope, purpose: Purpose, words: &[Word]) -> Arc<[Gift]> {
        self.block.meetings.meet(scope, purpose, Gift { thread: self.thread, words: words.into() })
    }
}

thread_local! {
    static CURRENT: OnceCell<Current> = const { OnceCell::new() };
}

pub fn with_current<R>(f: impl FnOnce(&Current) -> R) -> R {
    CURRENT.with(|current| f(current.get().expect("cohort: a kernel runs only within host::launch")))
}
