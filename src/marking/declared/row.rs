//! One call in the REPL, with the student's result above the reference's.

use super::comparison::{clipped, shown};
use super::judge::described;
use super::scenario::excerpt;
use crate::base::notation::{Outcome, Step, Value};
use crate::base::text::{Tag, Text};
use crate::language;
use crate::model::exercise::Wording;

#[derive(Clone)]
pub struct Row {
    pub step: Step,
    /// The student's outcome and whether it is right. `None` if there is no student code to call.
    pub own: Option<(Option<Outcome>, Option<bool>)>,
}

impl Row {
    pub fn lines(&self, is_handout: bool, wording: &Wording) -> Text {
        let terms = language::terms(wording);
        let function = &self.step.function;
        let told = |outcome: &Outcome| match outcome {
            Outcome::Value(output) if function.prints => {
                excerpt(output.bare().lines().map(str::to_owned).collect())
            }
            Outcome::Value(_) if function.result.is_none() => Tag::Faint.of("done"),
            Outcome::Value(value) => {
                let conformed = function.result.iter().find_map(|kind| kind.conform(value));
                shown(conformed.as_ref().unwrap_or(value), terms).into()
            }
            error => described(error, terms).into(),
        };
        let mut text = wording.text(&Tag::Strong.of(clipped(&self.step.call_in(terms)))) + "\n";
        if let Some((outcome, is_right)) = &self.own {
            let sign = is_right.map_or(" ".into(), |is_right| {
                if is_right { Tag::Good.of("✓") } else { Tag::Bad.of("✗") }
            });
            text += outcome
                .as_ref()
                .map_or(Tag::Bad.of("no result"), told)
                .beside(sign + Tag::Faint.of(" yours      "));
        }
        let expected = match &self.step.expected {
            None if is_handout && (function.result.is_some() || function.may_fail) => {
                Tag::Faint.of("not recorded in this handout")
            }
            expected => told(expected.as_ref().unwrap_or(&Outcome::Value(Value::None))),
        };
        text + expected.beside(Tag::Faint.of("  reference  "))
    }
}
