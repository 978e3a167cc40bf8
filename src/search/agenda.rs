//! The rows that wait for a visit, handed out in sweeps from shallow to deep.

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
        Agenda {
            first: [NONE; DEPTHS],
            next: vec![0; rows],
            occupied: 0,
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.occupied == 0
    }

    #[inline(always)]
    pub fn add(&mut self, row: usize, depth: u32) {
        self.next[row] = std::mem::replace(&mut self.first[depth as usize % DEPTHS], row as u32);
        self.occupied |= 1 << depth;
    }

    /// Calls `visit` with each row and its depth, shallowest first. Rows that it adds are part of
    /// this sweep if they are deeper, and wait for the next if not.
    #[inline(always)]
    pub fn sweep(&mut self, mut visit: impl FnMut(&mut Agenda, usize, u32)) {
        let mut ahead = self.occupied;
        while ahead != 0 {
            let depth = ahead.trailing_zeros();
            self.occupied &= !(1 << depth);
            let mut row = std::mem::replace(&mut self.first[depth as usize], NONE);
            while row != NONE {
                let next = self.next[row as usize];
                visit(self, row as usize, depth);
                row = next;
            }
            ahead = self.occupied & !1 << depth;
        }
    }
}
