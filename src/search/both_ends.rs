//! The search for one target, from the start and from the target until the two touch.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::{iter, mem};

use crate::code::Code;
use crate::lock::Lock;

/// The search stopped unfinished, having visited as many codes as it was allowed.
#[derive(Debug, PartialEq)]
pub struct OverBudget;

/// A shortest route from the start to `target`, if any. Each code visited comes off `budget`.
pub fn search(
    lock: &Lock,
    target: Code,
    budget: &mut u32,
) -> Result<Option<Vec<Code>>, OverBudget> {
    // Even a trivial answer has a price, so that a stream of them ends up with a table.
    spend(budget)?;
    if lock.jams_on(lock.start()) || lock.jams_on(target) {
        return Ok(None);
    }
    if target == lock.start() {
        return Ok(Some(vec![target]));
    }

    let (mut forward, mut backward) = (Side::new(lock.start()), Side::new(target));
    while !forward.frontier.is_empty() && !backward.frontier.is_empty() {
        let meeting = if forward.frontier.len() <= backward.frontier.len() {
            forward.expand(lock, &backward, budget)?
        } else {
            backward.expand(lock, &forward, budget)?
        };
        if let Some(meeting) = meeting {
            let mut route: Vec<Code> = forward.back_from(meeting).collect();
            route.reverse();
            route.extend(backward.back_from(meeting).skip(1));
            return Ok(Some(route));
        }
    }
    Ok(None)
}

fn spend(budget: &mut u32) -> Result<(), OverBudget> {
    *budget = budget.checked_sub(1).ok_or(OverBudget)?;
    Ok(())
}

struct Side {
    /// The index that each visited index was reached from; the origin has its own. A map rather
    /// than a bit set, so that a near target costs little however large the lock is.
    came_from: HashMap<u32, u32>,
    frontier: Vec<Code>,
}

impl Side {
    fn new(origin: Code) -> Side {
        Side { came_from: [(origin.index(), origin.index())].into(), frontier: vec![origin] }
    }

    /// Goes one move further, or as far as the first code that `other` has visited. The sides had
    /// no code in common before, so every such code lies on a shortest route.
    fn expand(
        &mut self,
        lock: &Lock,
        other: &Side,
        budget: &mut u32,
    ) -> Result<Option<Code>, OverBudget> {
        for code in mem::take(&mut self.frontier) {
            for near in code.turns().filter(|&near| !lock.jams_on(near)) {
                if let Entry::Vacant(entry) = self.came_from.entry(near.index()) {
                    entry.insert(code.index());
                    if other.came_from.contains_key(&near.index()) {
                        return Ok(Some(near));
                    }
                    spend(budget)?;
                    self.frontier.push(near);
                }
            }
        }
        Ok(None)
    }

    fn back_from(&self, code: Code) -> impl Iterator<Item = Code> {
        iter::successors(Some(code), |code| {
            let before = self.came_from[&code.index()];
            (before != code.index()).then(|| Code::at(before, code.wheels()))
        })
    }
}
