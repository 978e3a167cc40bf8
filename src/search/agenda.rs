//! The rows that wait for a visit, by depth.

/// Six wheels name a row, and each is at most five turns from the start.
const DEPTHS: usize = 32;
const NONE: u32 = u32::MAX;

/// A linked list of rows for each depth. A row may be on it once at a time.
pub struct Agenda {
    first: [u32; DEPTHS],
    next: Vec<u32>,
    /// A bit for each depth whose list is not empty.
    occupied: u32,
}

impl Agenda {
    #[inline(always)]
    pub fn new(rows: usize) -> Agenda {
        Agenda { first: [NONE; DEPTHS], next: vec![0; rows], occupied: 0 }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.occupied == 0
    }

    #[inline(always)]
    pub fn add(&mut self, row: usize, depth: u32) {
        debug_assert!((depth as usize) < DEPTHS);
        self.next[row] = std::mem::replace(&mut self.first[depth as usize % DEPTHS], row as u32);
        self.occupied |= 1 << depth;
    }

    /// The least depth with a waiting row, of `depth` and above.
    #[inline(always)]
    pub fn first_depth_from(&self, depth: u32) -> Option<u32> {
        let ahead = self.occupied & u32::MAX << depth;
        (ahead != 0).then(|| ahead.trailing_zeros())
    }

    /// Takes the rows of one depth off the agenda.
    #[inline(always)]
    pub fn take(&mut self, depth: u32) -> Taken {
        self.occupied &= !(1 << depth);
        Taken(std::mem::replace(&mut self.first[depth as usize], NONE))
    }

    /// The next of the taken rows, which may then be added again.
    #[inline(always)]
    pub fn pop(&self, taken: &mut Taken) -> Option<usize> {
        let row = taken.0 as usize;
        taken.0 = *self.next.get(row)?;
        Some(row)
    }
}

/// The first row of a list that is off the agenda.
pub struct Taken(u32);
