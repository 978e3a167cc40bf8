//! Damaged and forged tables.

use locktable::{Table, TableError};

use crate::reference::Plain;
use crate::{code, moves_many};

fn forge(mut bytes: Vec<u8>, at: usize, new: &[u8]) -> Vec<u8> {
    bytes[at..at + new.len()].copy_from_slice(new);
    let (content, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(content).to_le_bytes();
    bytes
}

fn example() -> Vec<u8> {
    Plain::example().lock().build_table()
}

#[test]
fn every_changed_byte_is_refused() {
    let mut bytes = example();
    for at in 0..bytes.len() {
        for change in 1..=255 {
            bytes[at] ^= change;
            assert!(Table::from_bytes(&bytes).is_err(), "byte {at}, changed by {change}");
            bytes[at] ^= change;
        }
    }
}

#[test]
fn every_other_length_is_refused_as_such() {
    let bytes = example().repeat(2);
    for found in 0..=bytes.len() {
        let expected = match found {
            ..20 => Some(TableError::NoHeader { found }),
            20..2524 => Some(TableError::TooShort { expected: 2524, found }),
            2524 => None,
            _ => Some(TableError::TooLong { expected: 2524 }),
        };
        assert_eq!(Table::from_bytes(&bytes[..found]).err(), expected);
    }
}

#[test]
fn a_length_needs_a_sound_header_and_nothing_else() {
    let bytes = example().repeat(2);
    for found in 0..=bytes.len() {
        let expected = if found < 20 { Err(TableError::NoHeader { found }) } else { Ok(2524) };
        assert_eq!(Table::len_from_header(&bytes[..found]), expected);
    }
    assert_eq!(Table::len_from_header(&forge(example(), 10, &[8, 32])), Ok(400_000_024));
    assert_eq!(Table::len_from_header(b"0201\n"), Err(TableError::NotATable));
    assert_eq!(
        Table::len_from_header(&forge(example(), 10, &[9])),
        Err(TableError::BadHeader { field: "number of wheels", found: 9 })
    );
}

#[test]
fn a_bad_header_is_named() {
    for (at, new, cause) in [
        (0, &b"0201"[..], "not a lock table"),
        (8, &[2], "format version 2, newer than version 1 that this release reads; upgrade"),
        (8, &[0], "0 as the format version"),
        (10, &[9], "9 as the number of wheels"),
        (10, &[8], "2524 of 25000024 bytes"),
        (11, &[3], "3 as the entry width"),
        (12, &[0x10, 0x27], "10000 as the start"),
        (16, &[0x11, 0x27], "10001 as the number of deadends"),
    ] {
        let error = Table::from_bytes(&forge(example(), at, new)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn verify_rejects_every_single_wrong_entry() {
    let plain = Plain::random(2, 25, 3);
    let bytes = plain.lock().build_table();
    for at in 20..bytes.len() - 4 {
        for bit in 0..8 {
            let forged = forge(bytes.clone(), at, &[bytes[at] ^ 1 << bit]);
            assert!(Table::from_bytes(&forged).unwrap().verify().is_err(), "byte {at}, bit {bit}");
        }
    }
}

/// A table written from the format's definition, with a checksum and a count that fit any entries.
fn encode(plain: &Plain, bits: usize, entries: &[u32]) -> Vec<u8> {
    let deadends = entries.iter().filter(|&&entry| entry == 0).count() as u32;
    let mut bytes = example()[..10].to_vec();
    bytes.extend([plain.wheels as u8, bits as u8]);
    bytes.extend([plain.start, deadends].map(u32::to_le_bytes).concat());
    bytes.resize(24 + (entries.len() * bits).div_ceil(8), 0);
    for (index, entry) in entries.iter().enumerate() {
        let shifted = (entry << (index * bits % 8)).to_le_bytes();
        for (byte, part) in bytes[20 + index * bits / 8..].iter_mut().zip(shifted) {
            *byte |= part;
        }
    }
    forge(bytes, 0, &[])
}

/// The true entries, unless one is too large for `cut_off`.
fn true_entries(plain: &Plain, cut_off: u32) -> Option<Vec<u32>> {
    let entry = |(moves, code): (Option<u32>, u32)| match moves {
        Some(moves) => Some(1 + (moves - plain.open_moves(code)) / 2).filter(|&e| e < cut_off),
        None => Some(cut_off),
    };
    let entries: Option<Vec<u32>> = plain.solve().into_iter().zip(0..).map(entry).collect();
    let mut entries = entries?;
    for &code in &plain.deadends {
        entries[code as usize] = 0;
    }
    Some(entries)
}

#[test]
fn verify_accepts_exactly_the_tables_that_a_plain_search_gives() {
    let mut random = fastrand::Rng::with_seed(0);
    let mut verdicts = [0; 2];
    for (wheels, rounds) in [(1, 300), (2, 600), (3, 600), (4, 200), (5, 20), (6, 6)] {
        for round in 0..rounds {
            let mut plain = Plain::random(wheels, [0, 1, 30, 60][round % 4], random.u64(..));
            let bits = 2 << random.usize(..5);
            let cut_off = u32::MAX >> (32 - bits);
            // Where the width is too narrow, the longest detours pass for cut off.
            let wide = true_entries(&plain, u32::MAX).unwrap();
            let mut entries = Vec::from_iter(wide.into_iter().map(|entry| entry.min(cut_off)));
            let first = random.usize(..entries.len());
            let stretch = entries[first..].iter_mut();
            let wrong = [0, 1, 2, cut_off - 1, cut_off][random.usize(..5)];
            for entry in stretch.take([0, 1, 1, 2000][random.usize(..4)]) {
                *entry = wrong;
            }
            plain.deadends = (0..plain.count()).collect();
            plain.deadends.retain(|&code| entries[code as usize] == 0);

            let bytes = encode(&plain, bits, &entries);
            let is_true = true_entries(&plain, cut_off) == Some(entries);
            let verdict = Table::from_bytes(&bytes).unwrap().verify();
            assert_eq!(verdict.is_ok(), is_true, "{wheels} wheels, round {round}");
            if is_true {
                plain.assert_table(&bytes);
            }
            verdicts[usize::from(is_true)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}

#[test]
fn verify_looks_at_every_entry_of_an_open_lock() {
    let plain = Plain::random(6, 0, 1);
    let bytes = plain.lock().build_table();
    // These hold the entries of 123000 to 123999, and a few on each side.
    for at in 20 + 30_748..20 + 31_002 {
        let forged = forge(bytes.clone(), at, &[0b0101_0101 ^ 3 << (at % 4 * 2)]);
        let code = plain.code(((at - 20) * 4 + at % 4) as u32);
        let table = Table::from_bytes(&forged).unwrap();
        assert!(matches!(table.verify(), Err(TableError::WrongEntry { .. })));
        assert_eq!(table.summary().unwrap().most_detoured, [code]);
    }
}

#[test]
fn random_entries_are_read_alike_one_by_one_and_in_a_batch() {
    let (mut random, plain) = (fastrand::Rng::with_seed(0), Plain::random(4, 0, 1));
    for bits in [2, 4, 8, 16, 32] {
        let entries = Vec::from_iter((0..10_000).map(|_| random.u32(..) >> (32 - bits)));
        let bytes = encode(&plain, bits, &entries);
        let table = Table::from_bytes(&bytes).unwrap();
        let each = table.codes().map(|code| match table.moves(code).unwrap() {
            Some(moves) => moves.try_into().unwrap_or(i32::MAX),
            None => -1,
        });
        assert!(each.eq(moves_many(&table, &Vec::from_iter(0..10_000))));
        assert!(table.verify().is_err());
        // No route is longer than the lock has codes, as these entries claim from 16 bits on.
        assert_eq!(table.summary().is_err(), bits >= 16);
    }
}

#[test]
fn a_route_through_forged_entries_is_an_error() {
    // 0000 to 0003 all claim a detour, so nothing leads down from 0000.
    let forged = forge(example(), 20, &[0b1010_1010]);
    let table = Table::from_bytes(&forged).unwrap();
    assert!(matches!(table.route(code("0003")), Err(TableError::WrongEntry { .. })));
}

#[test]
fn a_huge_entry_does_not_wrap_into_the_right_answer() {
    let header = [&example()[..10], &[1, 32], &[0; 8]].concat();
    let honest = forge([header, 1_u32.to_le_bytes().repeat(11)].concat(), 0, &[]);
    assert_eq!(Table::from_bytes(&honest).unwrap().verify(), Ok(()));
    let forged = forge(honest, 20 + 4 * 5, &(1_u32 << 31 | 1).to_le_bytes());
    assert!(Table::from_bytes(&forged).unwrap().verify().is_err());
}
