//! Finding the smallest case that fails in the same way, and confirming it in a fresh process.

use super::{Cause, Conversation, Counterexample};
use crate::base::random::{Attempt, Choices, shrink};

/// A failing trial that can be made again from other choices, and run again.
pub trait Retry {
    type Case;

    /// The case that `choices` give, or `None` to stop shrinking.
    fn draw(&mut self, choices: &mut Choices) -> Option<Self::Case>;

    /// Runs `case`, and describes its failure, if it fails.
    fn run(&mut self, case: &Self::Case, program: &mut Conversation) -> Option<Counterexample>;
}

/// `found` is how `case` failed. `choices` are those that it was drawn from, if it was generated.
pub fn minimise<R: Retry>(
    retry: &mut R,
    program: &mut Conversation,
    (case, choices): (&R::Case, Option<Vec<u64>>),
    found: Counterexample,
) -> Counterexample {
    if !found.cause.is_worth_repeating() {
        return found;
    }
    let smallest = choices.and_then(|choices| shrunk(retry, program, choices, &found.cause));
    for case in smallest.iter().chain([case]) {
        program.restart();
        if let Some(again) = retry.run(case, program).filter(|own| own.cause.is_like(&found.cause))
        {
            return again;
        }
    }
    Counterexample { repeatable: false, ..found }
}

/// The simplest case that fails like `cause`, if any does.
fn shrunk<R: Retry>(
    retry: &mut R,
    program: &mut Conversation,
    choices: Vec<u64>,
    cause: &Cause,
) -> Option<R::Case> {
    shrink(choices, |candidate| {
        let mut choices = Choices::recorded(candidate);
        let Some(case) = retry.draw(&mut choices) else { return Attempt::GiveUp };
        match retry.run(&case, program).map(|failure| failure.cause) {
            Some(own) if own.is_like(cause) => Attempt::Fails(choices.take_record(), case),
            Some(Cause::Halt(halt)) if halt.is_costly() => Attempt::GiveUp,
            _ => Attempt::Passes,
        }
    })
}
