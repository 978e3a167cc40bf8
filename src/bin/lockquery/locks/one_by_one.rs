//! Asking a lock for one target at a time, with its route if those are wanted.

use std::ops::Range;

use anyhow::{Context, Result};
use locktable::cli::files::TableFile;
use locktable::{Code, TableError};

use super::choice::Choice;
use crate::write::{Answer, Page, Targets, Writer, signed};

/// Holds the last route, so that the next needs no memory of its own.
pub struct OneByOne {
    wants_routes: bool,
    route: Vec<u32>,
}

impl OneByOne {
    pub fn new(wants_routes: bool) -> OneByOne {
        OneByOne { wants_routes, route: Vec::new() }
    }

    /// Writes the lines of the `rows` until the page is full, and gives their number.
    #[inline]
    pub fn answer_rows<'a, 'table: 'a>(
        &mut self,
        targets: Targets<'_>,
        rows: Range<usize>,
        choice_of: impl Fn(usize) -> &'a Choice<'table>,
        writer: &Writer<'_>,
        page: &mut Page,
    ) -> Result<usize> {
        let mut count = 0;
        for row in rows {
            let target = targets.batch.indices[row];
            let answer =
                match self.ask(choice_of(row), Code::from_index(target, writer.style.wheels)?) {
                    Ok(answer) => answer,
                    // The next call begins with this row, and so fails without having written anything.
                    Err(_) if count > 0 => break,
                    Err(error) => return Err(error),
                };
            writer.one_target(targets.given(row), target, answer, page);
            count += 1;
            if page.text().len() >= Page::FULL {
                break;
            }
        }
        Ok(count)
    }

    #[inline]
    pub fn ask(&mut self, choice: &Choice<'_>, target: Code) -> Result<Answer<'_>> {
        self.route.clear();
        let moves = if self.wants_routes {
            // Only a forged table fails here.
            let file = || choice.file().map_or("", TableFile::name).to_owned();
            self.find_route(choice, target).with_context(file)?;
            self.route.len() as i32 - 1
        } else {
            signed(choice.ask(|solver| solver.moves(target))?)
        };
        Ok(Answer { moves, route: &self.route, source: choice.source })
    }

    fn find_route(&mut self, choice: &Choice<'_>, target: Code) -> Result<(), TableError> {
        if let Some(table) = choice.table() {
            if let Some(route) = &mut table.route(target)? {
                self.route.resize(route.len(), 0);
                self.route.iter_mut().zip(route).for_each(|(index, code)| *index = code.index());
            }
        } else if let Some(route) = choice.ask(|solver| solver.route(target))? {
            self.route.extend(route.iter().rev().map(|code| code.index()));
        }
        Ok(())
    }
}
