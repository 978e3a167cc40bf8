//! Looking up many codes at once.

use super::Table;
use crate::code::{Code, CodeError};

impl Table<'_> {
    /// Writes the moves for each of `indices` to the same place in `moves`, or -1 for no route.
    ///
    /// An index is a code read as a number, as [`Code::index`] gives it.
    ///
    /// # Errors
    ///
    /// The first index that has more digits than the lock has wheels.
    ///
    /// # Panics
    ///
    /// If the slices differ in length.
    ///
    /// # Example
    ///
    /// ```
    /// # let table = locktable::Table::from_bytes(include_bytes!("../../tests/fixtures/v1/example.lkt"))?;
    /// let mut moves = [0; 3];
    /// table.moves_many(&[202, 9, 201], &mut moves)?;
    /// assert_eq!(moves, [6, 1, -1]);
    /// # Ok::<(), locktable::TableError>(())
    /// ```
    pub fn moves_many(&self, indices: &[u32], moves: &mut [i32]) -> Result<(), CodeError> {
        assert_eq!(indices.len(), moves.len(), "one answer for each index");
        for (&index, moves) in indices.iter().zip(moves) {
            let found = self.moves_to(Code::from_index(index, self.wheels())?);
            *moves = found.map_or(-1, |found| i32::try_from(found).unwrap_or(i32::MAX));
        }
        Ok(())
    }
}
