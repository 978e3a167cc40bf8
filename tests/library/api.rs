//! What each public call promises, other than the moves themselves.

use locktable::{Code, CodeError, Difference, Lock, OwnedTable, Solver, Source, Table, TableError};

use crate::code;
use crate::reference::Plain;

#[test]
fn codes_keep_their_text_and_their_turns() {
    let mut random = fastrand::Rng::with_seed(0);
    for wheels in 1..=8 {
        let plain = Plain { wheels, start: 0, deadends: Vec::new() };
        let sample = (0..20_000).map(|_| random.u32(..plain.count()));
        for index in (0..plain.count().min(10_000)).chain(sample).chain([plain.count() - 1]) {
            let code = plain.code(index);
            assert_eq!(
                (code.to_string(), Ok(code)),
                (plain.text(index), plain.text(index).parse())
            );
            let expected: Vec<Code> =
                plain.neighbours(index).into_iter().map(|near| plain.code(near)).collect();
            assert_eq!(code.turns().collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn only_digits_are_codes() {
    for (text, found) in
        [("-001", '-'), ("+202", '+'), ("02 2", ' '), ("０２０２", '０'), ("0202\n", '\n')]
    {
        assert_eq!(text.parse::<Code>(), Err(CodeError::NotADigit { found }));
    }
    for (text, found) in [("", 0), ("999999999999", 12)] {
        assert_eq!(text.parse::<Code>(), Err(CodeError::UnsupportedWheels { found }));
    }
    assert_eq!(Code::from_index(100, 2), Err(CodeError::IndexTooLarge { index: 100, wheels: 2 }));
}

#[test]
fn a_bad_deadend_is_named() {
    let error = Lock::with_deadends(["0201", "101"]).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"bad deadend "101": the code has 3 digits, but the lock has 4 wheels"#
    );
}

#[test]
fn another_number_of_wheels_is_an_error_everywhere() {
    let mut lock = Plain::example().lock();
    let bytes = lock.build_table();
    let (table, short) = (Table::from_bytes(&bytes).unwrap(), code("202"));
    let error = CodeError::OtherWheels { expected: 4, found: 3 };
    assert_eq!(
        (table.moves(short), table.is_deadend(short), table.is_cut_off(short)),
        (Err(error), Err(error), Err(error))
    );
    assert_eq!((lock.add_deadend(short), lock.set_start(short)), (Err(error), Err(error)));
    assert_eq!(table.route(short).err(), Some(TableError::Code(error)));
    assert_eq!(Solver::new(lock, None).moves(short), Err(TableError::Code(error)));
}

#[test]
fn order_and_repeats_do_not_matter() {
    let table = |deadends: &[&str]| Lock::with_deadends(deadends).unwrap().build_table();
    assert_eq!(table(&["0201", "0101"]), table(&["0101", "0201", "0101"]));
}

#[test]
fn a_lock_follows_a_set_through_additions_and_removals() {
    let (mut random, mut plain) = (fastrand::Rng::with_seed(0), Plain::random(2, 0, 0));
    let mut lock = plain.lock();
    for _ in 0..1000 {
        let index = random.u32(..100);
        let code = plain.code(index);
        assert_eq!(lock.is_deadend(code), Ok(plain.deadends.contains(&index)));
        plain.deadends.retain(|&deadend| deadend != index);
        if random.bool() {
            plain.deadends.push(index);
            lock.add_deadend(code).unwrap();
        } else {
            lock.remove_deadend(code).unwrap();
        }
        assert_eq!(lock.deadend_count() as usize, plain.deadends.len());
        assert_eq!(lock, plain.lock());
    }
    assert!(lock.is_deadend(code("001")).is_err() && lock.remove_deadend(code("1")).is_err());
}

#[test]
fn any_alignment_will_do() {
    let plain = Plain::built_in("long-maze");
    for shift in 0..8 {
        plain.assert_table(&[vec![0; shift], plain.lock().build_table()].concat()[shift..]);
    }
}

#[test]
fn a_built_table_answers_and_gives_up_its_bytes() {
    for plain in [Plain::example(), Plain::built_in("long-maze"), Plain::random(2, 30, 0)] {
        let owned = OwnedTable::build(&plain.lock());
        let table = owned.table();
        let moves: Vec<_> = table.codes().map(|code| table.moves(code).unwrap()).collect();
        assert_eq!(moves, plain.solve());

        let address = table.as_bytes().as_ptr();
        let bytes = owned.into_bytes();
        assert_eq!(bytes.as_ptr(), address, "the bytes were copied");
        plain.assert_table(&bytes);
    }
}

#[test]
fn deadends_and_cut_off_codes_are_told_apart() {
    let bytes = Plain { wheels: 1, start: 0, deadends: vec![3, 7] }.lock().build_table();
    let table = Table::from_bytes(&bytes).unwrap();
    let mark = |code| match (table.is_deadend(code).unwrap(), table.is_cut_off(code).unwrap()) {
        (false, false) => '.',
        (true, false) => 'x',
        (false, true) => '-',
        (true, true) => '?',
    };
    assert_eq!(table.codes().map(mark).collect::<String>(), "...x---x..");
    let next = |text| table.towards_start(code(text)).unwrap();
    assert_eq!([next("8"), next("0"), next("5")], [Some(code("9")), None, None]);
}

#[test]
fn a_table_is_used_only_for_exactly_its_lock() {
    let walls = Plain::usual([]).neighbours(5555);
    let plain = Plain::usual(walls.clone());
    let bytes = plain.lock().build_table();
    let table = Table::from_bytes(&bytes).unwrap();
    // 5555 has no route either, but it is no deadend of the table.
    let swapped = Plain::usual([&walls[1..], &[5555]].concat());
    for (other, difference) in [
        (plain.clone(), None),
        (swapped, Some(Difference::Deadend(code("5555")))),
        (Plain::usual(walls[1..].to_vec()), Some(Difference::DeadendCount { lock: 7, table: 8 })),
        (
            Plain { start: 1, ..plain.clone() },
            Some(Difference::Start { lock: code("0001"), table: code("0000") }),
        ),
        (Plain { wheels: 5, ..plain.clone() }, Some(Difference::Wheels { lock: 5, table: 4 })),
    ] {
        let mut solver = Solver::new(other.lock(), Some(table));
        assert_eq!(solver.difference(), difference);
        assert_eq!(solver.source() == Source::Table, difference.is_none());
        assert_eq!(solver.moves(other.code(5555)), Ok(other.solve()[5555]));
    }
}
