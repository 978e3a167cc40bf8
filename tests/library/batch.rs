//! Look-ups in batches. Every table that a test builds is also checked in one batch.

use locktable::{CodeError, Table};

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
