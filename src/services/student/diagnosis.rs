//! `trace` and `why`, as every front end asks for them.

use std::time::{Duration, Instant};

use super::{Assignment, Player};
use crate::base::error::{Error, Result};
use crate::base::text::Text;
use crate::marking::diagnosis::{Patience, Subject};
use crate::marking::runner::Work;
use crate::marking::runner::answered::{self, Answered};
use crate::model::trace::Trace;
use crate::model::why::Why;
use crate::services::{catalog, reveal};

const USUAL_TIME: Duration = Duration::from_secs(5);
const MOST_SECONDS: u64 = 600;
const TIME_VARIABLE: &str = "GRADER_WHY_SECONDS";

impl Assignment {
    /// Which lines hold the mistake. The change itself is there only if `reveal` allows it.
    pub fn why(&self, only: Option<&str>) -> Result<Why> {
        let patience =
            Patience { start: Instant::now(), time: time_allowed()?, progress: &self.progress };
        let mut why = self.subject(only)?.why(only, &patience)?;
        if !reveal::allows_a_mended_attempt(&self.exercise) {
            why.mended = None;
        }
        Ok(why)
    }

    /// The smallest failing case, line by line. `None` if nothing fails.
    pub fn trace(&self, only: Option<&str>) -> Result<Option<Trace>> {
        let subject = self.subject(only)?;
        (self.progress)("Recording…");
        subject.trace_failure(only)
    }

    fn subject(&self, only: Option<&str>) -> Result<Subject<'_>> {
        self.exercise.manifest.select(only)?;
        let sources = self.sources()?.ok_or_else(|| self.no_work())?;
        (self.progress)("Marking…");
        Subject::new(&self.exercise, catalog::marker_for(&self.exercise)?, &sources, only)
    }
}

impl Player {
    /// Whether the last move called the student's own code.
    pub fn can_trace_move(&self) -> bool {
        self.plays_own_code() && !self.session.view().happened.calls.is_empty()
    }

    /// The last move, line by line.
    pub fn trace_move(&mut self) -> Result<Trace> {
        if self.plays_own_code() {
            self.use_own_code()?;
        }
        if !self.can_trace_move() {
            return Err(Error::input(
                "the last move ran none of your code. Make one that does, after `use mine`.",
            ));
        }
        let view = self.session.view();
        let (exercise, sources) =
            (&*self.assignment.exercise, self.assignment.sources()?.unwrap_or_default());
        let answered = Answered::all(exercise, &sources)?;
        let typed_at =
            answered::in_place_of_code(exercise, &sources, &answered).map(|own| own.part.id());
        let part = view.happened.answered_part.as_deref().or(typed_at);
        let subject = Subject::of_part(
            exercise,
            catalog::marker_for(exercise)?,
            Work::build(exercise, &sources)?,
            part,
        )?;
        (self.assignment.progress)("Recording…");
        let input =
            Text::from(view.happened.line.strip_prefix("call ").unwrap_or(&view.happened.line));
        Ok(Trace {
            input,
            mistake: view.happened.breaches.first().cloned(),
            ..subject.trace_calls(&view.happened.calls)?
        })
    }

    /// Makes a move or a call on the student's own code, and traces it.
    pub fn trace_typed(&mut self, line: &str) -> Result<Trace> {
        self.use_own_code()?;
        let has = |name: &str| self.session.commands().iter().any(|command| command.name == name);
        let is_a_move = line.split_whitespace().next().is_some_and(has);
        let line = if !is_a_move && has("call") { format!("call {line}") } else { line.to_owned() };
        self.session.play(&line, &mut |_| ())?;
        self.trace_move()
    }
}

fn time_allowed() -> Result<Duration> {
    let Some(typed) = std::env::var_os(TIME_VARIABLE).filter(|own| !own.is_empty()) else {
        return Ok(USUAL_TIME);
    };
    let seconds =
        typed.to_string_lossy().trim().parse().ok().filter(|own| (1..=MOST_SECONDS).contains(own));
    seconds.map(Duration::from_secs).ok_or_else(|| {
        Error::input(format!("{TIME_VARIABLE} is not a number of seconds. Set it to one from 1 to {MOST_SECONDS}, or unset it."))
    })
}
