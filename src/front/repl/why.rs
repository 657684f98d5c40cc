//! `why`: the lines, then the sort of change, and then the change.

use super::opened::OpenExercise;
use super::reply::Reply;
use crate::base::error::Result;
use crate::base::text::Tag;
use crate::language::Sources;
use crate::model::why::Why;
use crate::render::why::{self, Detail};

pub struct Asked {
    /// The work and the check that it was asked about.
    question: (Option<Sources>, Option<String>),
    answer: Why,
    times: usize,
}

pub fn why(opened: &mut OpenExercise, arguments: &[&str]) -> Result<Reply> {
    let (sources, only) = (opened.assignment.sources()?, opened.assignment.id(arguments)?);
    let is_same =
        |own: &Asked| own.question.0 == sources && (only.is_none() || own.question.1 == only);
    let asked = match opened.asked.take().filter(is_same) {
        Some(earlier) => Asked { times: earlier.times + 1, ..earlier },
        None => Asked {
            answer: opened.assignment.why(only.as_deref())?,
            question: (sources, only),
            times: 0,
        },
    };
    let Asked { answer, times, .. } = opened.asked.insert(asked);
    opened.has_just_moved = false;
    let detail = Detail::after(*times);
    let more = detail.more(answer);
    let offer = more.map(|more| Tag::Faint.of(format!("Ask again to see {more}.\n")));
    let trace = answer
        .check
        .as_ref()
        .filter(|_| answer.reason.is_none())
        .map(|check| format!("trace {check}"));
    Ok(Reply::new(why::render(answer, detail) + offer.unwrap_or_default())
        .offering(more.map(|_| "why"))
        .offering(trace)
        .offering(["check"]))
}
