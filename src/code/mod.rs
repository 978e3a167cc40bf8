//! Codes, and the turns between them.

use core::fmt;
use core::str::FromStr;

/// What the wheels of a lock show, such as `0202`.
///
/// A code knows its number of wheels, so `202` and `0202` differ. Codes of one lock sort as numbers.
///
/// # Example
///
/// ```
/// use locktable::Code;
///
/// let code: Code = "0202".parse()?;
/// assert_eq!((code.wheels(), code.index()), (4, 202));
/// assert!(code.turns().any(|near| near.to_string() == "9202"));
/// # Ok::<(), locktable::CodeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code {
    wheels: u8,
    index: u32,
    /// A digit in each byte, the last wheel lowest, so that look-ups need no division.
    digits: u64,
}

/// Why something is not a code, or not a code of the lock at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CodeError {
    /// The text holds something other than the ASCII digits.
    #[error("{found:?} is not a digit from 0 to 9")]
    NotADigit {
        /// The first such character.
        found: char,
    },
    /// No lock has this number of wheels.
    #[error("a code has 1 to {} digits, not {found}", Code::MAX_WHEELS)]
    UnsupportedWheels {
        /// The number of wheels asked for.
        found: usize,
    },
    /// The number has more digits than the lock has wheels.
    #[error("{index} does not fit on {wheels} wheels")]
    IndexTooLarge {
        /// The number.
        index: u32,
        /// The lock's number of wheels.
        wheels: usize,
    },
    /// The code is for a lock with another number of wheels.
    #[error("the code has {found} digits, but the lock has {expected} wheels")]
    OtherWheels {
        /// The lock's number of wheels.
        expected: usize,
        /// The code's.
        found: usize,
    },
}

impl Code {
    /// The most wheels that a lock can have.
    pub const MAX_WHEELS: usize = 8;

    /// The code that shows `index` on `wheels` wheels, with leading zeros.
    ///
    /// # Errors
    ///
    /// If `wheels` is not from 1 to 8, or `index` has more digits than that.
    #[inline]
    pub fn from_index(index: u32, wheels: usize) -> Result<Code, CodeError> {
        if !(1..=Code::MAX_WHEELS).contains(&wheels) {
            return Err(CodeError::UnsupportedWheels { found: wheels });
        }
        if index >= code_count(wheels) {
            return Err(CodeError::IndexTooLarge { index, wheels });
        }
        Ok(Code::at(index, wheels))
    }

    /// The number of wheels, from 1 to 8.
    #[inline]
    pub fn wheels(self) -> usize {
        usize::from(self.wheels)
    }

    /// The code read as a decimal number, which is its place among the codes of its lock.
    #[inline]
    pub fn index(self) -> u32 {
        self.index
    }

    /// The codes that are one turn away: two for each wheel.
    #[inline]
    pub fn turns(self) -> impl Iterator<Item = Code> {
        (0..2 * self.wheels()).map(move |turn| self.turned(turn / 2, turn % 2 == 0))
    }

    /// The code with the wheel at `place` turned by one notch.
    #[inline(always)]
    pub(crate) fn turned(self, place: usize, is_upward: bool) -> Code {
        let notches = NOTCHES[usize::from(self.digit(place))][usize::from(!is_upward)];
        Code {
            wheels: self.wheels,
            index: self.index.wrapping_add_signed(notches * code_count(place) as i32),
            digits: self.digits.wrapping_add_signed(i64::from(notches) << (8 * place)),
        }
    }

    /// [`Code::from_index`] for values known to be in range.
    ///
    /// It splits the index into fours, then pairs, then digits, and divides all the parts of a step
    /// with one product:
    ///
    /// ```text
    /// fours        1234    |    5678        32 bits each
    /// pairs      12  |  34 |  56 |  78      16 bits each
    /// digits    1 | 2| 3| 4| 5| 6| 7| 8      8 bits each
    /// ```
    ///
    /// 10,486 is 2^20 / 100 rounded up, so 5678 × 10,486 / 2^20 is 56.78, and the shift leaves 56.
    /// Likewise 103 is 2^10 / 10 rounded up. Rounding adds too little to change a quotient of such
    /// small parts, and the masks drop the fractions that a shift moves into the part below.
    #[inline]
    pub(crate) fn at(index: u32, wheels: usize) -> Code {
        debug_assert!((1..=Code::MAX_WHEELS).contains(&wheels) && index < code_count(wheels));
        let fours = u64::from(index / 10_000) << 32 | u64::from(index % 10_000);
        let hundreds = (fours * 10_486) >> 20 & 0x0000_007f_0000_007f;
        let pairs = hundreds << 16 | (fours - hundreds * 100);
        let tens = (pairs * 103) >> 10 & 0x000f_000f_000f_000f;
        Code { wheels: wheels as u8, index, digits: tens << 8 | (pairs - tens * 10) }
    }

    /// The digit that is worth 10 to the power of `place`.
    #[inline]
    pub(crate) fn digit(self, place: usize) -> u8 {
        (self.digits >> (8 * place)) as u8
    }

    /// The code's text, followed by filler.
    #[inline]
    pub(crate) fn ascii(self) -> [u8; Code::MAX_WHEELS] {
        let first_wheel_highest = self.digits << (8 * (Code::MAX_WHEELS - self.wheels()));
        (first_wheel_highest | u64::from_be_bytes(*b"00000000")).to_be_bytes()
    }

    /// The moves between two codes when there are no deadends.
    #[inline]
    pub(crate) fn open_moves(self, other: Code) -> u32 {
        // Multiplying by a 1 in each byte adds them all into the top byte.
        (self.open_way(other).notches.wrapping_mul(EACH) >> 56) as u32
    }

    /// How each wheel turns to `other` when there are no deadends.
    ///
    /// It works on all eight wheels at once, each in its own byte. From 0192 to 0913:
    ///
    /// ```text
    /// apart      10 18  2 11      10 more than the difference, so that no byte borrows
    /// up          0  8  2  1      the turns upward
    /// notches     0  2  2  1      or downward, if that is shorter
    /// ```
    #[inline]
    pub(crate) fn open_way(self, other: Code) -> OpenWay {
        debug_assert_eq!(self.wheels, other.wheels);
        // Adding 16 - least carries into bit 4 of exactly the bytes that are large enough.
        let at_least = |bytes: u64, least: u64| (bytes + (16 - least) * EACH) >> 4 & EACH;
        let apart = other.digits + (10 * EACH - self.digits);
        let up = apart - 10 * at_least(apart, 10);
        let downward = at_least(up, 6);
        // 10 - up is (up ^ 15) - 5.
        OpenWay { notches: (up ^ (15 * downward)) - 5 * downward, downward }
    }

    #[inline]
    pub(crate) fn expect_wheels(self, expected: usize) -> Result<Code, CodeError> {
        match self.wheels() {
            found if found == expected => Ok(self),
            found => Err(CodeError::OtherWheels { expected, found }),
        }
    }
}

/// A 1 in each byte.
const EACH: u64 = u64::MAX / 255;

/// The shortest way between two codes, with a byte for each wheel and the last wheel lowest.
#[derive(Clone, Copy)]
pub(crate) struct OpenWay {
    /// How far each wheel turns. At 5, it could turn in either direction.
    pub notches: u64,
    /// 1 if it turns downward.
    pub downward: u64,
}

/// What a turn up and a turn down add to each digit.
pub(crate) const NOTCHES: [[i32; 2]; 10] = {
    let mut notches = [[1, -1]; 10];
    notches[9][0] = -9;
    notches[0][1] = 9;
    notches
};

/// The number that up to nine ASCII digits spell.
#[inline]
pub(crate) fn decimal(digits: &[u8]) -> u32 {
    digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'))
}

/// How many codes a lock of `wheels` wheels has.
#[inline]
pub(crate) fn code_count(wheels: usize) -> u32 {
    const COUNTS: &[u32; Code::MAX_WHEELS + 1] =
        &[1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    COUNTS[wheels]
}

impl FromStr for Code {
    type Err = CodeError;

    fn from_str(text: &str) -> Result<Code, CodeError> {
        if let Some(found) = text.chars().find(|character| !character.is_ascii_digit()) {
            return Err(CodeError::NotADigit { found });
        }
        let digits = text.as_bytes().get(..Code::MAX_WHEELS).unwrap_or(text.as_bytes());
        Code::from_index(decimal(digits), text.len())
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(str::from_utf8(&self.ascii()[..self.wheels()]).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Code({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_halves_of_an_index_split_into_their_digits() {
        for four in 0..10_000 {
            for index in [four, four * 10_000, four * 10_000 + 9_999, 99_990_000 + four] {
                let code = Code::at(index, 8);
                for place in 0..8 {
                    assert_eq!(u32::from(code.digit(place)), index / code_count(place) % 10);
                }
            }
        }
    }

    #[test]
    fn open_moves_add_the_shorter_way_of_each_wheel() {
        assert_eq!(Code::at(192, 4).open_moves(Code::at(913, 4)), 5);
        assert_eq!(Code::at(0, 8).open_moves(Code::at(55_555_555, 8)), 40);
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..10_000 {
            let [from, to] = [(); 2].map(|()| Code::at(random.u32(..100_000_000), 8));
            let apart = (0..8).map(|place| from.digit(place).abs_diff(to.digit(place)));
            let expected: u8 = apart.map(|apart| apart.min(10 - apart)).sum();
            assert_eq!(from.open_moves(to), u32::from(expected), "{from} to {to}");
        }
    }
}
