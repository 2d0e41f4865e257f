//! The lengths of a call's outputs. libcohort checks every array against the others, so a wrong one is an error, and
//! never an access out of bounds.

/// What a call works on.
#[derive(Clone, Copy)]
pub enum Extent {
    /// So many items, which the columns divide into rows.
    Items(usize),
    Rows(usize),
}

/// How long an output is.
#[derive(Clone, Copy)]
pub enum Length {
    Items(usize),
    /// A row for each row of the sequence.
    EachRow,
    /// So many rows for each segment.
    EachSegment(usize),
    /// An item for each head of each row.
    EachHead,
    /// So many rows, because the caller says so.
    Stated(usize),
}

impl Length {
    /// Whether libcohort takes an argument of the call from this length, and so accepts any other.
    pub fn is_argument(self) -> bool {
        matches!(self, Self::EachHead | Self::Stated(_))
    }
}

#[derive(Clone, Copy)]
pub enum Division {
    Count(usize),
    Size(usize),
}

/// Only a call has one, so it also keeps the hidden methods that take it out of users' reach.
pub struct Shape {
    pub(crate) extent: Extent,
    pub(crate) division: Division,
    pub(crate) columns: usize,
    pub(crate) heads: usize,
    pub(crate) batch_rows: Option<usize>,
    pub(crate) picked_rows: Option<usize>,
}

impl Shape {
    pub(crate) fn of(extent: Extent) -> Self {
        Self { extent, division: Division::Count(1), columns: 1, heads: 1, batch_rows: None, picked_rows: None }
    }

    /// The rows of the sequence, in one batch.
    pub(crate) fn rows(&self) -> usize {
        self.picked_rows.or(self.batch_rows).unwrap_or(self.all_rows())
    }

    pub(crate) fn items(&self, length: Length) -> usize {
        let batches = self.batch_rows.map_or(1, |each| quotient(self.all_rows(), each));
        let lines = batches.saturating_mul(self.columns);
        match (length, self.division) {
            (Length::Items(items), _) => items,
            (Length::EachRow, _) => self.rows().saturating_mul(lines),
            (Length::EachHead, _) => self.rows().saturating_mul(self.heads),
            (Length::Stated(rows), _) => rows.saturating_mul(lines),
            (Length::EachSegment(rows), Division::Count(count)) => count.saturating_mul(rows).saturating_mul(lines),
            (Length::EachSegment(rows), Division::Size(size)) => {
                quotient(self.rows(), size).saturating_mul(rows).saturating_mul(lines)
            }
        }
    }

    fn all_rows(&self) -> usize {
        match self.extent {
            Extent::Items(items) => quotient(items, self.columns),
            Extent::Rows(rows) => rows,
        }
    }
}

/// libcohort refuses a divisor of 0, and names it.
fn quotient(dividend: usize, divisor: usize) -> usize {
    dividend.checked_div(divisor).unwrap_or(0)
}
