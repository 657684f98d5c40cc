//! One case of a check, taken out of its scenario so that it can be run alone and run again.

use super::{Cause, Conversation};
use crate::base::text::Text;

/// Says, from its id, whether a check's cases are wanted.
pub type IsWanted<'a> = &'a dyn Fn(&str) -> bool;

pub struct Example<'a> {
    /// The checks that judge it.
    pub checks: Vec<String>,
    /// How many results it compares. A test may have several assertions.
    pub weight: usize,
    /// Whether it is many calls that are judged together, as a test for randomness is.
    pub is_statistical: bool,
    run: Box<Run<'a>>,
}

type Run<'a> = dyn Fn(&mut Conversation) -> Option<Miss> + Sync + 'a;

/// How an example failed.
#[derive(Clone)]
pub struct Miss {
    pub check: String,
    pub cause: Cause,
    pub input: Text,
}

impl<'a> Example<'a> {
    pub fn new(
        checks: Vec<String>,
        run: impl Fn(&mut Conversation) -> Option<Miss> + Sync + 'a,
    ) -> Self {
        Self { checks, weight: 1, is_statistical: false, run: Box::new(run) }
    }

    /// `None` if the program gets it right.
    pub fn run(&self, program: &mut Conversation) -> Option<Miss> {
        program.renew_time();
        (self.run)(program)
    }
}
