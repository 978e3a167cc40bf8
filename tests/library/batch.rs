//! Look-ups in batches. Every table that a test builds is also checked in one batch.

use locktable::{CodeError, Solver, Table};

use crate::moves_many;
use crate::reference::Plain;

#[test]
fn batches_of_any_length_on_any_wheels() {
    let mut random = fastrand::Rng::with_seed(0);
    for wheels in 1..=8 {
        let plain =
            Plain { wheels, start: random.u32(..10_u32.pow(wheels as u32)), deadends: Vec::new() };
        let bytes = plain.lock().build_table();
        let table = Table::from_bytes(&bytes).unwrap();
        for length in (0..40).chain(250..260).chain([5000]) {
            let indices = Vec::from_iter((0..length).map(|_| random.u32(..plain.count())));
            let expected =
                Vec::from_iter(indices.iter().map(|&code| plain.open_moves(code) as i32));
            assert_eq!(moves_many(&table, &indices), expected);
        }
    }
}

#[test]
fn the_first_index_out_of_range_is_named() {
    let bytes = Plain::example().lock().build_table();
    let table = Table::from_bytes(&bytes).unwrap();
    for index in [10_000, 1 << 16, 1 << 31, u32::MAX] {
        for at in [0, 7, 255, 256, 598] {
            let mut indices = [202; 600];
            (indices[at], indices[599]) = (index, 20_000);
            assert_eq!(
                table.moves_many(&indices, &mut [0; 600]),
                Err(CodeError::IndexTooLarge { index, wheels: 4 })
            );
        }
    }
}

/// On five wheels a live search begins with single targets, and builds its table in mid-batch.
#[test]
fn a_solver_answers_batches_before_and_after_it_has_a_table() {
    for plain in [Plain::example(), Plain::random(5, 30, 0)] {
        let expected = plain.solve();
        let bytes = plain.lock().build_table();
        for table in [None, Table::from_bytes(&bytes).ok()] {
            let mut solver = Solver::new(plain.lock(), table);
            let near = plain.neighbours(plain.start);
            for indices in
                [Vec::new(), near.clone(), near.into_iter().chain(0..plain.count()).collect()]
            {
                let mut moves = vec![0; indices.len()];
                solver.moves_many(&indices, &mut moves).unwrap();
                let right =
                    |&index: &u32| expected[index as usize].map_or(-1, |moves| moves as i32);
                assert!(moves.into_iter().eq(indices.iter().map(right)));
            }
        }
        let error = CodeError::IndexTooLarge { index: plain.count(), wheels: plain.wheels };
        let mut fresh = Solver::new(plain.lock(), None);
        assert_eq!(fresh.moves_many(&[plain.start, plain.count()], &mut [0; 2]), Err(error));
    }
}
