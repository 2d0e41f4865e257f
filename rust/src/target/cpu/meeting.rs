//! How the threads of a block wait for each other, and notice when they would wait for ever.

use crate::target::WARP_SIZE;
use crate::words::Word;
use core::any::Any;
use std::boxed::Box;
use std::collections::BTreeMap;
use std::string::String;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::vec::Vec;
use std::{format, panic, thread};

/// The threads that must all come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Lanes { warp: u32, mask: u32 },
    Block,
}

impl Scope {
    fn holds(self, thread: u32) -> bool {
        match self {
            Self::Lanes { warp, mask } => thread / WARP_SIZE == warp && (mask >> (thread % WARP_SIZE)) & 1 == 1,
            Self::Block => true,
        }
    }
}

/// What they come for. Threads with different purposes do not meet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Barrier,
    Shuffle { words: usize },
    Reduction,
    Count,
}

/// What one thread brings.
pub struct Gift {
    pub thread: u32,
    pub words: Box<[Word]>,
}

impl Gift {
    pub fn lane(&self) -> u32 {
        self.thread % WARP_SIZE
    }
}

pub enum Failure {
    Panic(Box<dyn Any + Send>),
    Misuse(String),
}

struct State {
    /// The threads that neither wait nor have ended.
    running: usize,
    open: BTreeMap<(Scope, Purpose), Vec<Gift>>,
    delivered: Vec<Option<Arc<[Gift]>>>,
    failure: Option<Failure>,
}

pub struct Meetings {
    state: Mutex<State>,
    bells: Vec<Condvar>,
}

impl Meetings {
    pub fn new(threads: u32) -> Self {
        let threads = threads as usize;
        let state =
            State { running: threads, open: BTreeMap::new(), delivered: std::vec![None; threads], failure: None };
        Self { state: Mutex::new(state), bells: (0..threads).map(|_| Condvar::new()).collect() }
    }

    /// Waits for the whole scope, and returns all their gifts. Unwinds if the block fails first.
    pub fn meet(&self, scope: Scope, purpose: Purpose, gift: Gift) -> Arc<[Gift]> {
        let me = gift.thread as usize;
        let expected = match scope {
            Scope::Lanes { mask, .. } => mask.count_ones() as usize,
            Scope::Block => self.bells.len(),
        };
        let mut state = self.lock();
        let mut gifts = state.open.remove(&(scope, purpose)).unwrap_or_default();
        gifts.push(gift);
        if gifts.len() == expected {
            let gifts: Arc<[Gift]> = gifts.into();
            let others = || gifts[..expected - 1].iter().map(|gift| gift.thread as usize);
            others().for_each(|thread| state.delivered[thread] = Some(gifts.clone()));
            state.running += expected - 1;
            drop(state);
            others().for_each(|thread| self.bells[thread].notify_one());
            return gifts;
        }
        state.open.insert((scope, purpose), gifts);
        self.stop_running(&mut state);
        while state.failure.is_none() {
            if let Some(gifts) = state.delivered[me].take() {
                return gifts;
            }
            state = self.bells[me].wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        drop(state);
        // Unlike a panic, this prints nothing, so only the cause is reported.
        panic::resume_unwind(Box::new(()))
    }

    /// Notes that a thread has ended.
    pub fn leave(&self, outcome: thread::Result<()>) {
        let mut state = self.lock();
        match outcome {
            Ok(()) => self.stop_running(&mut state),
            Err(payload) => self.fail(&mut state, Failure::Panic(payload)),
        }
    }

    pub fn abandon(&self, reason: String) {
        self.fail(&mut self.lock(), Failure::Misuse(reason));
    }

    pub fn take_failure(&self) -> Option<Failure> {
        self.lock().failure.take()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stop_running(&self, state: &mut State) {
        if state.failure.is_some() {
            return;
        }
        state.running -= 1;
        if state.running == 0
            && let Some((&(scope, _), gifts)) = state.open.first_key_value()
        {
            let came = |thread| gifts.iter().any(|gift| gift.thread == thread);
            let absent = (0..).find(|&thread| scope.holds(thread) && !came(thread)).expect("a meeting is open");
            let reason = format!("thread {absent} never arrives at the call that thread {} waits in", gifts[0].thread);
            self.fail(state, Failure::Misuse(reason));
        }
    }

    fn fail(&self, state: &mut State, failure: Failure) {
        if state.failure.is_none() {
            state.failure = Some(failure);
            self.bells.iter().for_each(Condvar::notify_one);
        }
    }
}
