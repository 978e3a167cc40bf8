//! Solutions of the puzzle, each with one plausible mistake. Codes are numbers here.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet, VecDeque};

pub type Solution = Box<dyn Fn(&[u32], u32) -> i64>;

const PLACES: [u32; 4] = [1_000, 100, 10, 1];

fn digits(code: u32) -> [u32; 4] {
    PLACES.map(|place| code / place % 10)
}

fn turns(code: u32) -> [u32; 8] {
    std::array::from_fn(|turn| {
        let (place, notches) = (PLACES[turn / 2], [1, 9][turn % 2]);
        let digit = code / place % 10;
        code - digit * place + (digit + notches) % 10 * place
    })
}

/// How far apart each wheel's digits are, if it doesn't wrap.
fn gaps(a: u32, b: u32) -> [u32; 4] {
    PLACES.map(|place| (a / place % 10).abs_diff(b / place % 10))
}

fn notches(a: u32, b: u32) -> [u32; 4] {
    gaps(a, b).map(|gap| gap.min(10 - gap))
}

fn open_moves(a: u32, b: u32) -> u32 {
    notches(a, b).iter().sum()
}

fn marks(codes: &[u32]) -> Vec<bool> {
    let mut marks = vec![false; 10_000];
    codes.iter().for_each(|&code| marks[code as usize] = true);
    marks
}

/// A breadth-first search, with `next` for the codes that follow one.
fn search<I: IntoIterator<Item = u32>>(
    dead: &[u32],
    target: u32,
    mut next: impl FnMut(u32) -> I,
) -> i64 {
    let (mut closed, mut queue) = (marks(dead), VecDeque::from([(0, 0)]));
    while let Some((code, moves)) = queue.pop_front() {
        if std::mem::replace(&mut closed[code as usize], true) {
            continue;
        }
        if code == target {
            return moves;
        }
        queue.extend(next(code).into_iter().map(|near| (near, moves + 1)));
    }
    -1
}

pub fn right(dead: &[u32], target: u32) -> i64 {
    search(dead, target, turns)
}

/// Expands the code of the lowest `rank`, given its moves and itself.
fn best_first(dead: &[u32], target: u32, rank: impl Fn(i64, u32) -> i64) -> i64 {
    let (mut closed, mut heap) = (marks(dead), BinaryHeap::from([Reverse((0, 0, 0))]));
    while let Some(Reverse((_, moves, code))) = heap.pop() {
        if std::mem::replace(&mut closed[code as usize], true) {
            continue;
        }
        if code == target {
            return moves;
        }
        heap.extend(turns(code).map(|near| Reverse((rank(moves + 1, near), moves + 1, near))));
    }
    -1
}

/// A* with a sound guess, which keeps the first way that it finds to a code. `tie` orders equals.
fn hasty_a_star(dead: &[u32], target: u32, tie: fn(i64, u32) -> i64) -> i64 {
    let (mut seen, mut heap) = (marks(dead), BinaryHeap::new());
    let mut found = vec![(0, 0)];
    loop {
        for (code, moves) in found {
            if !std::mem::replace(&mut seen[code as usize], true) {
                let rank = moves + i64::from(open_moves(code, target));
                heap.push(Reverse((rank, tie(moves, code), moves, code)));
            }
        }
        match heap.pop() {
            None => return -1,
            Some(Reverse((.., moves, code))) if code == target => return moves,
            Some(Reverse((.., moves, code))) => {
                found = turns(code).map(|near| (near, moves + 1)).into()
            }
        }
    }
}

/// Keeps only the `width` codes of each level that look nearest.
fn beam(dead: &[u32], target: u32, width: usize) -> i64 {
    let (mut closed, mut level) = (marks(dead), vec![0]);
    for moves in 0.. {
        level.retain(|&code| !std::mem::replace(&mut closed[code as usize], true));
        level.sort_by_key(|&code| open_moves(code, target));
        level.truncate(width);
        match level.first() {
            None => break,
            Some(&code) if code == target => return moves,
            Some(_) => level = level.into_iter().flat_map(turns).collect(),
        }
    }
    -1
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    TrustsTheStart,
    MissesZeroMoves,
    MeetsOnADeadend,
    NoDeadendsFromTheTarget,
    SharesWhatItHasSeen,
    CountsOnlyOneSide,
    CountsTwoMovesARound,
    JoinsWhenOneSideEnds,
}

/// A search from both ends, which is right without a `slip`.
pub fn two_ended(dead: &[u32], target: u32, slip: Option<Slip>) -> i64 {
    let (dead, slips) = (marks(dead), |this| slip == Some(this));
    if dead[0] && !slips(Slip::TrustsTheStart) {
        return -1;
    }
    if target == 0 && !slips(Slip::MissesZeroMoves) {
        return 0;
    }
    let mut levels = [vec![0], vec![target]];
    let mut seen = [marks(&[0]), marks(&[target])];
    for moves in 1_i64.. {
        let side = (moves % 2) as usize;
        let blind = side == 1 && slips(Slip::NoDeadendsFromTheTarget);
        for near in std::mem::take(&mut levels[side]).into_iter().flat_map(turns) {
            let at = near as usize;
            if seen[1 - side][at] && slips(Slip::SharesWhatItHasSeen) && moves > 1 {
                continue;
            }
            if seen[1 - side][at] && (!dead[at] || at == 0 || slips(Slip::MeetsOnADeadend)) {
                return match slip {
                    Some(Slip::CountsOnlyOneSide) => (moves + 1) / 2,
                    Some(Slip::CountsTwoMovesARound) => moves + moves % 2,
                    _ => moves,
                };
            }
            if !std::mem::replace(&mut seen[side][at], true) && (blind || !dead[at]) {
                levels[side].push(near);
            }
        }
        if levels[side].is_empty() {
            return if slips(Slip::JoinsWhenOneSideEnds) { moves } else { -1 };
        }
    }
    unreachable!()
}

#[derive(Default)]
struct Solutions(Vec<(String, Solution)>);

impl Solutions {
    fn add(&mut self, name: impl ToString, solution: impl Fn(&[u32], u32) -> i64 + 'static) {
        self.0.push((name.to_string(), Box::new(solution)));
    }

    /// One that makes only the turns from a code to another that it `allows`, given the target.
    fn turning(&mut self, name: impl ToString, allows: impl Fn(u32, u32, u32) -> bool + 'static) {
        self.add(name, move |dead, target| {
            let allows = &allows;
            search(dead, target, |code| {
                turns(code).into_iter().filter(move |&near| allows(code, near, target))
            })
        });
    }

    /// One that heeds only the deadends that it `keeps`, given the list, a place in it and the target.
    fn reading(
        &mut self,
        name: impl ToString,
        keeps: impl Fn(&[u32], usize, u32) -> bool + 'static,
    ) {
        self.add(name, move |dead, target| {
            let kept = (0..dead.len()).filter(|&at| keeps(dead, at, target));
            right(&kept.map(|at| dead[at]).collect::<Vec<_>>(), target)
        });
    }

    /// One that changes the right moves, given those that the target needs with no deadends.
    fn answering(&mut self, name: impl ToString, change: impl Fn(i64, i64) -> i64 + 'static) {
        self.add(name, move |dead, target| {
            change(right(dead, target), open_moves(0, target).into())
        });
    }

    /// One that is right but for answering -1 where `gives_up` holds.
    fn giving_up(&mut self, name: &str, gives_up: impl Fn(&[u32], u32) -> bool + 'static) {
        self.add(
            name,
            move |dead, target| {
                if gives_up(dead, target) { -1 } else { right(dead, target) }
            },
        );
    }
}

pub fn all() -> Vec<(String, Solution)> {
    let mut all = Solutions::default();
    wrong_turns(&mut all);
    wrong_deadends(&mut all);
    wrong_edges(&mut all);
    wrong_searches(&mut all);
    all.0
}

fn wrong_turns(all: &mut Solutions) {
    for wheel in 0..4 {
        for (from, to) in
            (0..10).flat_map(|digit| [(digit, (digit + 1) % 10), (digit, (digit + 9) % 10)])
        {
            all.turning(
                format!("can't turn wheel {wheel} from {from} to {to}"),
                move |code, near, _| (digits(code)[wheel], digits(near)[wheel]) != (from, to),
            );
        }
        all.turning(format!("leaves wheel {wheel} once it is right"), move |code, near, target| {
            gaps(code, target)[wheel] > 0 || gaps(code, near)[wheel] == 0
        });
    }
    all.turning("turns only towards the target", |code, near, target| {
        open_moves(near, target) < open_moves(code, target)
    });
    all.turning("turns only outward", |code, near, _| open_moves(0, near) > open_moves(0, code));
    all.turning("has no room for 9999", |_, near, _| near < 9_999);
    for slack in [2, 4, 8] {
        all.turning(format!("strays {slack} moves at most"), move |_, near, target| {
            open_moves(near, target) <= open_moves(0, target) + slack
        });
    }
    all.add("carries between wheels", |dead, target| {
        search(dead, target, |code| {
            PLACES
                .into_iter()
                .flat_map(move |place| [code + place, code + 10_000 - place])
                .map(|near| near % 10_000)
        })
    });
    all.add("drops leading zeros before turning", |dead, target| {
        search(dead, target, |code| {
            turns(code).into_iter().skip(2 * (3 - code.max(1).ilog10() as usize))
        })
    });
}

fn wrong_deadends(all: &mut Solutions) {
    for count in [1, 100, 256, 400, 499] {
        all.reading(format!("reads the first {count}"), move |_, at, _| at < count);
        all.reading(format!("reads the last {count}"), move |dead, at, _| dead.len() - at <= count);
    }
    for reach in [1, 3, 8] {
        all.reading(format!("heeds those within {reach} of an end"), move |dead, at, target| {
            open_moves(0, dead[at]).min(open_moves(target, dead[at])) <= reach
        });
    }
    all.reading("ignores a dead start", |dead, at, _| dead[at] != 0);
    all.reading("sees a dead start only in front", |dead, at, _| dead[at] != 0 || at == 0);
    all.reading("loses leading zeros", |dead, at, _| dead[at] >= 1_000);
    all.reading("takes them for sorted", |dead, at, _| dead.binary_search(&dead[at]).is_ok());
    all.reading("ignores a lone deadend", |dead, _, _| dead.len() > 1);
    all.reading("lets repeats cancel", |dead, at, _| {
        dead.iter().filter(|&&code| code == dead[at]).count() % 2 == 1
    });
    all.reading("stops at a repeat", |dead, at, _| {
        dead[..at].iter().collect::<HashSet<_>>().len() == at
    });
    all.add("reads them backwards", |dead, target| {
        let backwards = |&code: &u32| digits(code).iter().rfold(0, |all, digit| all * 10 + digit);
        right(&dead.iter().map(backwards).collect::<Vec<_>>(), target)
    });
    all.add("looks for them in the joined text", |dead, target| {
        let text: String = dead.iter().map(|code| format!("{code:04}")).collect();
        let found = (4..=text.len()).map(|end| text[end - 4..end].parse().unwrap());
        right(&found.collect::<Vec<_>>(), target)
    });
}

fn wrong_edges(all: &mut Solutions) {
    all.answering("makes no search", |moves, open| if moves < 0 { -1 } else { open });
    all.answering("adds two if blocked", |moves, open| moves.min(open + 2));
    all.answering("counts codes, not moves", |moves, _| moves + i64::from(moves >= 0));
    all.answering("answers 0 for no route", |moves, _| moves.max(0));
    all.answering("keeps the moves in a signed byte", |moves, _| (moves as i8).into());
    for missed in [0, 1, 2] {
        all.answering(
            format!("misses {missed} moves"),
            move |moves, _| {
                if moves == missed { -1 } else { moves }
            },
        );
    }
    for most in [20, 40, 100, 180] {
        all.answering(
            format!("stops after {most} moves"),
            move |moves, _| {
                if moves > most { -1 } else { moves }
            },
        );
    }
    let is_sealed = |dead: &[u32], code| turns(code).iter().all(|near| dead.contains(near));
    all.giving_up("tests for a sealed start first", move |dead, _| is_sealed(dead, 0));
    all.giving_up("counts the deadends beside the start", |dead, target| {
        target != 0 && dead.iter().filter(|&&code| open_moves(0, code) == 1).count() >= 8
    });
    all.giving_up("needs a way out of the start's region", |dead, target| {
        open_moves(0, target) > 1 && right(dead, 5_555) < 0 && !dead.contains(&5_555)
    });
    all.giving_up("has room for 499 deadends", |dead, _| dead.len() > 499);
    all.add("sees only a sealed start or target", move |dead, target| match right(dead, target) {
        -1 if !(dead.contains(&0) || is_sealed(dead, 0) || is_sealed(dead, target)) => {
            open_moves(0, target).into()
        }
        moves => moves,
    });
}

fn wrong_searches(all: &mut Solutions) {
    for most in [1_000, 5_000, 9_990] {
        all.add(format!("visits {most} codes"), move |dead, target| {
            let mut visits = 0..most;
            search(dead, target, |code| visits.next().map(|_| turns(code)).into_iter().flatten())
        });
    }
    all.add("goes depth first", |dead, target| best_first(dead, target, |moves, _| -moves));
    all.add("takes the lowest code first", |dead, target| {
        best_first(dead, target, |_, code| code.into())
    });
    for width in [1, 10, 50] {
        all.add(format!("keeps {width} codes a level"), move |dead, target| {
            beam(dead, target, width)
        });
    }
    type Guess = fn(u32, u32) -> u32;
    let guesses: [(&str, Guess); 7] = [
        ("the open moves alone", |a, b| 1_000 * open_moves(a, b)),
        ("twice the open moves", |a, b| 2 * open_moves(a, b)),
        ("a quarter too many moves", |a, b| 5 * open_moves(a, b) / 4),
        ("wheels that don't wrap", |a, b| gaps(a, b).iter().sum()),
        ("squared notches", |a, b| notches(a, b).iter().map(|each| each * each).sum()),
        ("forward turns only", |a, b| {
            (0..4).map(|wheel| (10 + digits(b)[wheel] - digits(a)[wheel]) % 10).sum()
        }),
        ("the difference of the numbers", u32::abs_diff),
    ];
    for (name, guess) in guesses {
        all.add(format!("A* by {name}"), move |dead, target| {
            best_first(dead, target, |moves, code| moves + i64::from(guess(code, target)))
        });
    }
    all.add("hasty A*, deepest first", |dead, target| {
        hasty_a_star(dead, target, |moves, _| -moves)
    });
    all.add("hasty A*, lowest code first", |dead, target| {
        hasty_a_star(dead, target, |_, code| code.into())
    });
    use Slip::*;
    for slip in [
        TrustsTheStart,
        MissesZeroMoves,
        MeetsOnADeadend,
        NoDeadendsFromTheTarget,
        SharesWhatItHasSeen,
        CountsOnlyOneSide,
        CountsTwoMovesARound,
        JoinsWhenOneSideEnds,
    ] {
        all.add(format!("from both ends: {slip:?}"), move |dead, target| {
            two_ended(dead, target, Some(slip))
        });
    }
}
