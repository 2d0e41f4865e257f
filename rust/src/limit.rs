//! How many of a run of items or ranks hold values.

/// The first `count` places of a run. `whole` says that these are all of them. It is always known once a call is
/// inlined, and then removes every guard.
#[derive(Clone, Copy)]
pub struct Limit {
    pub count: i32,
    pub whole: bool,
}

impl Limit {
    /// The items of a tile that a valid count lets count.
    #[inline(always)]
    pub fn of_tile(size: u32, valid: Option<usize>) -> Self {
        match valid {
            Some(count) => Self { count: count.min(size as usize) as i32, whole: false },
            None => Self { count: size as i32, whole: true },
        }
    }

    /// A run of `count` places, all of which hold values.
    #[inline(always)]
    pub fn all(count: u32) -> Self {
        Self { count: count as i32, whole: true }
    }

    /// The first `count` places of a longer run.
    #[inline(always)]
    pub fn first(count: u32) -> Self {
        Self { count: count as i32, whole: false }
    }

    #[inline(always)]
    pub fn has(self, place: u32) -> bool {
        self.whole || (place as i32) < self.count
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        !self.has(0)
    }

    /// This limit as seen from place `first`. It answers `has`, and costs less than a window.
    #[inline(always)]
    pub fn seen_from(self, first: u32) -> Self {
        Self { count: self.count - first as i32, whole: self.whole }
    }

    /// What is left in the `width` places from `first`. `inside` says that they all lie within the run.
    #[inline(always)]
    pub fn window(self, first: u32, width: u32, inside: bool) -> Self {
        let whole = self.whole && inside;
        let left = (self.count - first as i32).max(0);
        Self { count: if whole { width as i32 } else { left.min(width as i32) }, whole }
    }

    /// How many of the runs of `width` places are touched.
    #[inline(always)]
    pub fn runs_of(self, width: u32) -> Self {
        Self { count: (self.count as u32).div_ceil(width) as i32, whole: self.whole }
    }
}
