//! Recording one case line by line, and checking that it ends as it does when it is not watched.

use std::collections::BTreeSet;
use std::num::NonZeroU32;

use serde_json::Value;

use super::Subject;
use crate::base::error::{Error, Result};
use crate::base::protocol::{Event, EventKind, Halt, Outcome, Probe, Record, Transcript};
use crate::base::sandbox;
use crate::base::text::Text;
use crate::language::Program;
use crate::language::probes::Builder;
use crate::marking::runner::{Cause, Conversation, Example, Miss};
use crate::model::exercise::Limits;
use crate::model::report::Explanation;
use crate::model::trace::{FORMAT, Line, Step, Trace};

const MOST_STEPS: usize = 2_000;
/// A recorded run may take this many times as long, and print this many times as much.
const ALLOWANCE: NonZeroU32 = NonZeroU32::new(5).expect("it is not 0");

/// How a run of the case ended.
struct Ending {
    miss: Option<Miss>,
    replies: Vec<Value>,
    events: Vec<Event>,
}

impl Subject<'_> {
    /// Traces the smallest failing case of the first check that has one. `None` if nothing fails.
    pub fn trace_failure(&self, only: Option<&str>) -> Result<Option<Trace>> {
        let report = self.mark(&self.work, &self.public_checks(only)?)?;
        let Some(lost) = self.first_loss(&report) else { return Ok(None) };
        let no_case = || {
            Error::Submission(format!("{} has no case to step through. {}", lost.id, lost.message))
        };
        let failure =
            lost.failure.as_ref().filter(|_| self.has_a_case(lost)).ok_or_else(no_case)?;
        let (tests, limits) = (self.tests_for(&lost.id)?, self.limits(&[&lost.id]));
        let builder = self.builder(tests.as_ref())?;
        let is_only_calls =
            self.check(&lost.id).is_some_and(|own| own.runs().is_empty() && tests.is_none());
        let trace = if is_only_calls && !failure.transcript.is_empty() {
            let example = replaying(&failure.transcript);
            let plain = run(&example, &builder.plain, limits, None)?;
            Trace { input: failure.input.clone(), ..record(&builder, &example, plain, limits)? }
        } else {
            let examples = self.examples(tests.as_ref(), &[&lost.id])?;
            let mut program = Conversation::new(&builder.plain, limits);
            let found =
                examples.iter().flatten().find_map(|own| Some((own, own.run(&mut program)?)));
            let (example, miss) = found.ok_or_else(no_case)?;
            let plain = match is_endless(&miss) {
                true => {
                    Ending { miss: Some(miss.clone()), replies: Vec::new(), events: Vec::new() }
                }
                false => run(example, &builder.plain, limits, None)?,
            };
            let is_the_reports = failure.input.is_empty() || !is_only_calls;
            let input = if is_the_reports {
                failure.input.clone()
            } else {
                self.work.wording().text(&miss.input)
            };
            Trace { input, ..record(&builder, example, plain, limits)? }
        };
        let is_same_case = trace.input == failure.input;
        let explanation = failure.explanation.clone();
        let mistake = if is_same_case {
            explanation
        } else {
            Explanation { summary: explanation.summary, ..Explanation::default() }
        };
        Ok(Some(self.restored(Trace {
            check: Some(lost.id.clone()),
            mistake: Some(mistake),
            ..trace
        })))
    }

    /// Traces calls that were made before, as by a move in a game.
    pub fn trace_calls(&self, calls: &Transcript) -> Result<Trace> {
        let (builder, example, limits) =
            (self.builder(None)?, replaying(calls), self.exercise.manifest.limits);
        record(&builder, &example, run(&example, &builder.plain, limits, None)?, limits)
            .map(|own| self.restored(own))
    }

    fn restored(&self, mut trace: Trace) -> Trace {
        let places = trace.steps.iter_mut().map(|step| &mut step.place).chain(&mut trace.repeating);
        self.restore(&mut trace.files, places);
        trace
    }
}

fn replaying(calls: &Transcript) -> Example<'_> {
    Example::new(Vec::new(), |program| {
        let halt =
            calls.iter().find_map(|own| program.call::<Value>(&own.call, &own.input).err())?;
        Some(Miss { check: String::new(), cause: Cause::Halt(halt), input: Text::default() })
    })
}

fn is_endless(miss: &Miss) -> bool {
    matches!(&miss.cause, Cause::Halt(Halt::TooSlow(_) | Halt::TooMuchOutput | Halt::OutOfMemory))
}

fn run(
    example: &Example,
    program: &Program,
    limits: Limits,
    probe: Option<&Probe>,
) -> Result<Ending> {
    let mut conversation = Conversation::new(program, limits);
    probe.into_iter().for_each(|probe| conversation.probe(probe));
    let miss = example.run(&mut conversation);
    match miss.as_ref().map(|own| &own.cause) {
        _ if sandbox::is_interrupted() => return Err(Error::Interrupted),
        Some(Cause::Halt(halt)) if !halt.is_the_programs() => {
            return Err(halt.clone().into_error());
        }
        _ => {}
    }
    let replies = conversation.take_transcript().into_iter().filter_map(|exchange| {
        let Outcome::Value(value) = exchange.outcome else { return None };
        let mut value: Value = serde_json::from_str(value.get()).ok()?;
        value.as_object_mut().map(|fields| fields.remove("is_spent"));
        Some(value)
    });
    Ok(Ending { miss, replies: replies.collect(), events: conversation.take_events() })
}

impl Ending {
    /// Line numbers are left out, since a traced build has others.
    fn verdict(&self) -> Option<String> {
        Some(match &self.miss.as_ref()?.cause {
            Cause::Halt(Halt::Panicked { message, exception, .. }) => {
                // Java's message for a null pointer names the variable, or else its slot.
                format!("{exception:?} {}", message.split(" because ").next().unwrap_or_default())
            }
            Cause::Halt(Halt::Unwritten { .. }) => "unwritten".into(),
            Cause::Halt(halt) => halt.summary(""),
            Cause::Violation(violation) => violation.actual.to_string(),
        })
    }
}

fn record(builder: &Builder, example: &Example, plain: Ending, limits: Limits) -> Result<Trace> {
    let program = builder.traced()?.ok_or_else(|| match builder.plain.errors().first() {
        Some(error) => Error::Submission(format!(
            "the code cannot be traced until it compiles. Mend {}.",
            error.headline().trim_end_matches('.')
        )),
        None => Error::Machine(
            "the grader could not add its probes to this code. Please report that, with the code."
                .into(),
        ),
    })?;
    let is_endless = plain.miss.as_ref().is_some_and(is_endless);
    let mut probe =
        Probe { record: Record::Steps, most_steps: MOST_STEPS, is_endless, ..builder.probe() };
    let roomy = Limits {
        call_ms: limits.call_ms.saturating_mul(ALLOWANCE),
        output_kib: limits.output_kib.saturating_mul(ALLOWANCE),
        ..limits
    };
    let mut watched = run(example, &program, roomy, Some(&probe))?;
    let mut has_same_result =
        is_endless || (watched.verdict(), &watched.replies) == (plain.verdict(), &plain.replies);
    if !has_same_result {
        // Replies that hold a time, say, differ between any two runs.
        let replies_vary = run(example, &builder.plain, limits, None)?.replies != plain.replies;
        let is_same = |own: &Ending| {
            own.verdict() == plain.verdict() && (replies_vary || own.replies == plain.replies)
        };
        if !is_same(&watched) {
            probe.avoids_their_code = true;
            watched = run(example, &program, roomy, Some(&probe))?;
        }
        has_same_result = is_same(&watched);
    }
    let mut steps = Steps { files: &probe.files, ..Steps::default() };
    watched.events.into_iter().for_each(|event| steps.add(event));
    let Steps { mut all, calls, repeating, printed, .. } = steps;
    let is_cut_short = all.len() >= MOST_STEPS && (!calls.is_empty() || all.len() > MOST_STEPS);
    all.truncate(MOST_STEPS);
    all.last_mut().filter(|_| !is_cut_short).into_iter().for_each(|last| last.printed += &printed);
    // Code may reach another limit before the driver looks for its loop.
    let late = all
        .iter()
        .skip(all.len() / 2)
        .filter(|_| is_endless && is_cut_short && repeating.is_empty());
    let late: BTreeSet<Line> =
        late.filter(|own| own.event == EventKind::Line).map(|own| own.place.clone()).collect();
    Ok(Trace {
        format: FORMAT,
        check: None,
        input: Text::default(),
        repeating: repeating.into_iter().chain(late).collect(),
        steps: all,
        is_cut_short,
        has_same_result,
        mistake: None,
        files: builder.own.clone(),
    })
}

/// Turns a driver's events into steps.
#[derive(Default)]
struct Steps<'a> {
    files: &'a [String],
    all: Vec<Step>,
    /// The index of the latest step of each call that is under way, the innermost last.
    calls: Vec<usize>,
    repeating: BTreeSet<Line>,
    /// What has been printed since the last step.
    printed: String,
}

impl Steps<'_> {
    fn add(&mut self, event: Event) {
        let Some(file) = self.files.get(event.file) else { return };
        let place = Line { file: file.clone(), line: event.line };
        let latest = self.calls.last().map(|own| self.all[*own].clone());
        match (event.kind, latest) {
            (EventKind::Print, _) => self.printed += &event.value.unwrap_or_default(),
            (EventKind::Repeat, _) => drop(self.repeating.insert(place)),
            (EventKind::Leave, Some(latest)) => {
                if matches!(latest.event, EventKind::Call | EventKind::Line) {
                    self.push(Step { event: EventKind::Return, ..latest });
                }
                self.calls.pop();
            }
            // A compiled language does not say where an exception left from, or with what variables.
            (EventKind::Raise, Some(latest)) if event.line == 0 => {
                self.push(Step { event: event.kind, value: event.value, ..latest });
            }
            (EventKind::Leave | EventKind::Raise, None) => {}
            (kind, latest) => self.push(Step {
                place: latest.filter(|_| event.line == 0).map_or(place, |own| own.place),
                function: event.function,
                variables: event.variables,
                event: kind,
                depth: 0,
                value: event.value,
                printed: String::new(),
                previous: None,
            }),
        }
    }

    fn push(&mut self, step: Step) {
        let previous = if step.event == EventKind::Call { None } else { self.calls.pop() };
        self.calls.push(self.all.len());
        let printed = std::mem::take(&mut self.printed);
        self.all.push(Step { previous, depth: self.calls.len(), printed, ..step });
    }
}
