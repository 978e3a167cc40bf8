#![no_std]

use locktable::{OwnedTable, Table, TableError};

static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/lock.lkt"));

/// The exit status of the program that this is linked into.
#[unsafe(no_mangle)]
pub extern "C" fn main() -> i32 {
    i32::from(answers_are_right() != Ok(true))
}

fn answers_are_right() -> Result<bool, TableError> {
    let table = Table::from_bytes(BYTES)?;
    let target = "0202".parse()?;
    let mut damaged = [0; 2524];
    damaged.copy_from_slice(BYTES);
    damaged[1000] ^= 1;

    let mut moves = [0; 2];
    table.moves_many(&[202, 201], &mut moves)?;
    table.verify()?;

    Ok(table.moves(target)? == Some(6)
        && moves == [6, -1]
        && OwnedTable::new(BYTES)?.table().as_bytes() == BYTES
        && table.route(target)?.map(Iterator::count) == Some(7)
        && table.deadends().count() == 5
        && matches!(Table::from_bytes(&damaged), Err(TableError::Checksum { .. })))
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

/// The precompiled `core` names this, although nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}
