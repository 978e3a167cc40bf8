//! Damaged and forged tables.

use locktable::{Table, TableError};

use crate::code;
use crate::reference::Plain;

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
            assert!(
                Table::from_bytes(&bytes).is_err(),
                "byte {at}, changed by {change}"
            );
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
            20..2524 => Some(TableError::TooShort {
                expected: 2524,
                found,
            }),
            2524 => None,
            _ => Some(TableError::TooLong { expected: 2524 }),
        };
        assert_eq!(Table::from_bytes(&bytes[..found]).err(), expected);
    }
}

#[test]
fn a_bad_header_is_named() {
    for (at, new, cause) in [
        (0, &b"0201"[..], "not a lock table"),
        (
            8,
            &[2],
            "format version 2, newer than version 1 that this release reads; upgrade",
        ),
        (8, &[0], "0 as the format version"),
        (10, &[9], "9 as the number of wheels"),
        (10, &[8], "2524 of 25000024 bytes"),
        (11, &[3], "3 as the entry width"),
        (12, &[0x10, 0x27], "10000 as the start"),
        (16, &[0x11, 0x27], "10001 as the number of deadends"),
    ] {
        let error = Table::from_bytes(&forge(example(), at, new))
            .unwrap_err()
            .to_string();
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
            assert!(
                Table::from_bytes(&forged).unwrap().verify().is_err(),
                "byte {at}, bit {bit}"
            );
        }
    }
}

#[test]
fn a_route_through_forged_entries_is_an_error() {
    // 0000 to 0003 all claim a detour, so nothing leads down from 0000.
    let forged = forge(example(), 20, &[0b1010_1010]);
    let table = Table::from_bytes(&forged).unwrap();
    assert!(matches!(
        table.route(code("0003")),
        Err(TableError::WrongEntry { .. })
    ));
}

#[test]
fn a_huge_entry_does_not_wrap_into_the_right_answer() {
    let header = [&example()[..10], &[1, 32], &[0; 8]].concat();
    let honest = forge([header, 1_u32.to_le_bytes().repeat(11)].concat(), 0, &[]);
    assert_eq!(Table::from_bytes(&honest).unwrap().verify(), Ok(()));
    let forged = forge(honest, 20 + 4 * 5, &(1_u32 << 31 | 1).to_le_bytes());
    assert!(Table::from_bytes(&forged).unwrap().verify().is_err());
}
