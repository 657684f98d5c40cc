//! What `watch` shows between two saves: the marks, or a hint, `why` or a trace in their place.

use std::io::{self, IsTerminal};

use crate::base::error::{Error, Result};
use crate::base::text::{Tag, Text, line_width};
use crate::front::terminal;
use crate::model::report::Report;
use crate::model::trace::Trace;
use crate::model::why::Why;
use crate::render::why::Detail;
use crate::render::{summary, text, trace, why};
use crate::services::student::Assignment;

pub struct Screen<'a> {
    assignment: &'a Assignment,
    heading: Text,
    /// The marks in full, and as they are shown where that does not fit.
    marks: [Text; 2],
    /// The check to work on, and its hints.
    hints: (String, Vec<String>),
    /// How often `h` and `w` have been pressed.
    times: [usize; 2],
    answer: Option<Why>,
    view: View,
}

enum View {
    Marks,
    Words(Text),
    /// With the index of the step.
    Trace(Box<Trace>, usize),
}

impl<'a> Screen<'a> {
    pub fn new(
        assignment: &'a Assignment,
        report: &Result<Report>,
        previous: Option<&Report>,
    ) -> Self {
        let (heading, marks) = match report {
            Ok(report) => (
                text::heading(report) + "\n",
                [summary::render(report, previous), summary::brief(report, previous)],
            ),
            Err(error) => {
                (Text::default(), [terminal::error_text(error), terminal::error_text(error)])
            }
        };
        let first = report.as_ref().ok().and_then(Report::first_to_mend);
        let hints =
            first.map(|check| (check.id.clone(), assignment.hints_for(check))).unwrap_or_default();
        Self { assignment, heading, marks, hints, times: [0; 2], answer: None, view: View::Marks }
    }

    pub fn press(&mut self, key: char) -> Result<()> {
        let view = match (key, &mut self.view) {
            ('→' | '←' | 'o' | 'e', View::Trace(trace, at)) => {
                let last = trace.steps.len() - 1;
                *at = match key {
                    '→' => last.min(*at + 1),
                    '←' => at.saturating_sub(1),
                    'o' => trace.over(*at).unwrap_or(last),
                    _ => last,
                };
                return self.draw();
            }
            ('h', _) => Ok(self.hint()),
            ('w', _) => self.why(),
            ('t', _) => self.trace(),
            _ => Ok(View::Marks),
        };
        terminal::end_progress();
        self.view = match view {
            Err(Error::Interrupted) => return Ok(()),
            view => {
                view.unwrap_or_else(|error| View::Words(terminal::error_text(&error).wrapped()))
            }
        };
        self.draw()
    }

    fn hint(&mut self) -> View {
        let ((check, hints), index) = (&self.hints, self.times[0] % self.hints.1.len().max(1));
        self.times[0] += 1;
        View::Words(match hints.get(index) {
            Some(hint) => {
                (Tag::Strong.of(format!("Hint {} of {} for {check}: ", index + 1, hints.len()))
                    + Text::with_commands(hint))
                .wrapped()
            }
            None => "There is no hint for this.\n".into(),
        })
    }

    fn why(&mut self) -> Result<View> {
        let answer = self.answer.take().map_or_else(|| self.assignment.why(None), Ok)?;
        let (answer, detail) = (self.answer.insert(answer), Detail::after(self.times[1]));
        self.times[1] += 1;
        let more = detail
            .more(answer)
            .map(|more| Tag::Faint.of(format!("Press w again to see {more}.\n")));
        Ok(View::Words(why::render(answer, detail) + more.unwrap_or_default()))
    }

    fn trace(&self) -> Result<View> {
        Ok(match self.assignment.trace(None)? {
            Some(found) if found.steps.is_empty() => View::Words(trace::listing(&found)),
            Some(found) => View::Trace(Box::new(found), 0),
            None => View::Words("No public check on your code fails.\n".into()),
        })
    }

    pub fn draw(&self) -> Result<()> {
        terminal::follow_width();
        let footer = Tag::Faint.of(self.footer()).wrapped();
        let room = terminal::height()
            .map_or(usize::MAX, |all| all.saturating_sub(rows(&self.heading) + rows(&footer) + 2));
        let body = match &self.view {
            View::Marks => self.marks[usize::from(rows(&self.marks[0]) > room)].clone(),
            View::Words(words) => words.clone(),
            View::Trace(whole, at) => {
                let place = Tag::Strong.of(format!("Step {} of {}: ", at + 1, whole.steps.len()));
                let is_last = at + 1 == whole.steps.len();
                let start = if *at == 0 { trace::heading(whole) } else { Text::default() };
                start
                    + place
                    + trace::step(whole, *at)
                    + if is_last { trace::ending(whole) } else { Text::default() }
            }
        };
        terminal::clear_screen();
        terminal::print(&(self.heading.clone() + cut_to(room, &body) + "\n" + footer))
    }

    fn footer(&self) -> &'static str {
        match self.view {
            _ if !io::stdin().is_terminal() => {
                "Watching: save a file to be marked again. Ctrl-C stops."
            }
            View::Marks => {
                "Watching: save a file to be marked again. h hint · w why · t trace · q quit"
            }
            View::Words(_) => "Watching. h hint · w why · t trace · Enter marks · q quit",
            View::Trace(..) => {
                "Watching. → step · ← back · o over · e end · w why · Enter marks · q quit"
            }
        }
    }
}

/// How many rows `text` takes, once the terminal has folded its long lines.
fn rows(text: &Text) -> usize {
    text.lines().iter().map(|line| line.width().div_ceil(line_width()).max(1)).sum()
}

/// The start of `text`, so that the heading above it never scrolls away.
fn cut_to(room: usize, text: &Text) -> Text {
    if rows(text) <= room {
        return text.clone();
    }
    let mut kept = Text::default();
    for line in text.lines() {
        if rows(&kept) + rows(&(line.clone() + "\n")) >= room {
            break;
        }
        kept.line(line);
    }
    kept + Tag::Faint.of("… There is more than fits here. `grader check` shows it all.\n")
}
