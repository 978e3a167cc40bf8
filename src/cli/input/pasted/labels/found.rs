//! What a token turns out to be, once its label is known.

use crate::cli::input::columns::Rank;
use crate::cli::input::text::{Token, Word};

pub enum Found<'a> {
    /// The cursor stands before its first code.
    List(ListStart),
    Word(Value<'a>),
    /// An operator that adds to a list or takes from it, as in `["0201"] + more`.
    Operator(&'a [u8]),
    Other(Token<'a>),
}

/// A word that begins no list.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub word: Word<'a>,
    /// The label whose value it is, if it is one.
    pub label: Option<Rank>,
    /// It comes right after the label's mark.
    pub is_first: bool,
}

#[derive(Clone, Copy)]
pub struct ListStart {
    pub label: Option<Rank>,
    /// The bracket that ends it. A *bare* list has none, and runs to the next label.
    pub closer: Option<char>,
    /// Its first code is quoted, or it is empty. Prose has no such brackets.
    pub is_literal: bool,
    /// It follows a type or other words, rather than a mark.
    pub is_after_word: bool,
    pub is_in_string: bool,
    pub(super) outside: Nesting,
}

/// The brackets around a place in the text.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Nesting {
    /// How many are open.
    pub depth: usize,
    /// While a list is being skipped, the depth outside it.
    pub outside_skipped: Option<usize>,
}

impl ListStart {
    /// How many brackets are open around it.
    pub fn depth(self) -> usize {
        self.outside.depth
    }

    /// Whether it is like the bracket in `Audit [2024]`.
    pub fn is_in_prose(self) -> bool {
        self.label.is_none() && self.is_after_word && !self.is_literal
    }
}
