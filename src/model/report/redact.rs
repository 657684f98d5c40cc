//! Taking out of a report what students may not see.

use super::{CheckReport, Report, Status};

impl Report {
    /// Reduces hidden checks to their marks. Every failure loses its replay, which would reveal the
    /// seed; the seed itself becomes 0, and should not be shown.
    pub fn without_hidden(mut self) -> Self {
        let hidden = self.checks.iter().filter(|check| check.is_hidden);
        let hidden: Vec<String> = hidden.map(|check| check.id.clone()).collect();
        for check in &mut self.checks {
            if let Some(index) = hidden.iter().position(|id| *id == check.id) {
                check.blot_out(index + 1);
            } else if check.status == Status::NotRun {
                check.message = unnamed(&check.message, &hidden);
            }
            if let Some(failure) = &mut check.failure {
                failure.replay = None;
                failure.moves.clear();
                failure.transcript.drain(..failure.transcript.len().saturating_sub(1));
            }
        }
        self.seed = 0;
        self
    }
}

impl CheckReport {
    fn blot_out(&mut self, number: usize) {
        self.id = format!("hidden-{number}");
        self.claim = format!("Hidden check {number}.");
        self.message.clear();
        // Show only pass or fail: code can choose how it fails, and so leak the hidden input.
        if self.status != Status::Error {
            self.status = if self.score == self.max { Status::Passed } else { Status::Failed };
        }
        (self.is_missing, self.is_unsupported) = (false, false);
        self.points.clear();
        self.failure = None;
    }
}

/// Replaces the ids of hidden checks in `message`, which says why a check was not run.
fn unnamed(message: &str, hidden: &[String]) -> String {
    hidden.iter().fold(message.to_owned(), |message, id| {
        [" ", ", ", ". ", ".\n"]
            .iter()
            .fold(message + "\n", |message, after| {
                message.replace(&format!(" {id}{after}"), &format!(" a hidden check{after}"))
            })
            .trim_end()
            .to_owned()
    })
}
