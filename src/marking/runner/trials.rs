//! A scenario made of typed cases: scripted ones, and generated ones that shrink.

use std::cell::OnceCell;

use super::scenario::{Cause, Counterexample, Judged};
use super::{Conversation, Example, IsWanted, Miss, Retry, Scenario, Verdict, Violation, minimise};
use crate::base::protocol::{Halt, Transcript};
use crate::base::random::Choices;
use crate::base::text::Text;

/// One input to try. It must not depend on the cases that ran before it.
pub trait Case: Clone + Sync + 'static {
    /// The program's result for this case.
    type Seen;

    fn run(&self, program: &mut Conversation) -> Result<Self::Seen, Halt>;

    /// The input, as a failure shows it.
    fn input(&self) -> Text;

    /// The moves that play this case in the exercise's game.
    fn moves(&self) -> Vec<String>;
}

pub struct Trials<C: Case> {
    method: String,
    batches: Vec<Batch<C>>,
    checks: Vec<(String, Judge<C>)>,
    controls: Vec<C>,
}

type Generator<C> = Box<dyn Fn(&mut Choices) -> C + Sync>;
type EachJudge<C> = Box<dyn Fn(&C, &<C as Case>::Seen) -> Result<(), Violation> + Sync>;
type OverallJudge<C> = Box<dyn Fn(&[<C as Case>::Seen]) -> Verdict + Sync>;

enum Batch<C> {
    Scripted(Vec<C>),
    Generated(usize, Generator<C>),
}

enum Judge<C: Case> {
    Each(EachJudge<C>),
    Overall(OverallJudge<C>),
}

/// A case, and how to make it again from other choices if it was generated.
struct Drawn<'a, C> {
    case: C,
    origin: Option<(&'a Generator<C>, Vec<u64>)>,
}

impl<C: Case> Trials<C> {
    /// Cases run in the order they are added, and a check shows the first that fails it.
    pub fn of(method: impl Into<String>) -> Self {
        Self {
            method: method.into(),
            batches: Vec::new(),
            checks: Vec::new(),
            controls: Vec::new(),
        }
    }

    /// Cases to run on every seed. They do not shrink, so list the smallest first.
    pub fn scripted(mut self, cases: impl IntoIterator<Item = C>) -> Self {
        self.batches.push(Batch::Scripted(cases.into_iter().collect()));
        self
    }

    pub fn generated(
        mut self,
        count: usize,
        generate: impl Fn(&mut Choices) -> C + Sync + 'static,
    ) -> Self {
        self.batches.push(Batch::Generated(count, Box::new(generate)));
        self
    }

    /// Sets control cases, which another check judges. A case that panics on the same line as a
    /// control is skipped, so that one bug costs marks once. At most nine cases in ten are skipped.
    pub fn excusing(self, controls: Vec<C>) -> Self {
        Self { controls, ..self }
    }

    /// A check that every case must pass.
    pub fn check(
        mut self,
        id: impl Into<String>,
        judge: impl Fn(&C, &C::Seen) -> Result<(), Violation> + Sync + 'static,
    ) -> Self {
        self.checks.push((id.into(), Judge::Each(Box::new(judge))));
        self
    }

    /// A check on all the results together.
    pub fn check_overall(
        mut self,
        id: impl Into<String>,
        judge: impl Fn(&[C::Seen]) -> Verdict + Sync + 'static,
    ) -> Self {
        self.checks.push((id.into(), Judge::Overall(Box::new(judge))));
        self
    }

    pub fn boxed(self) -> Box<dyn Scenario> {
        Box::new(self)
    }

    fn is_excused(
        &self,
        halt: &Halt,
        program: &mut Conversation,
        known: &OnceCell<Vec<Halt>>,
    ) -> bool {
        let Halt::Panicked { at: Some(at), .. } = halt else { return false };
        let known = known.get_or_init(|| {
            self.controls.iter().filter_map(|case| case.run(program).err()).collect()
        });
        program.take_transcript();
        known.iter().any(|halt| matches!(halt, Halt::Panicked { at: Some(same), .. } if same == at))
    }

    fn draw(&self, seed: u64) -> Vec<Drawn<'_, C>> {
        let mut choices = Choices::seeded(seed, &self.checks[0].0);
        let mut drawn = Vec::new();
        for batch in &self.batches {
            match batch {
                Batch::Scripted(cases) => {
                    drawn.extend(cases.iter().cloned().map(|case| Drawn { case, origin: None }));
                }
                Batch::Generated(count, generate) => drawn.extend((0..*count).map(|_| Drawn {
                    case: generate(&mut choices),
                    origin: Some((generate, choices.take_record())),
                })),
            }
        }
        drawn
    }
}

impl<C: Case> Scenario for Trials<C> {
    fn method(&self) -> &str {
        &self.method
    }

    fn checks(&self) -> Vec<&str> {
        self.checks.iter().map(|(id, _)| id.as_str()).collect()
    }

    fn run(&self, program: &mut Conversation, seed: u64) -> Vec<Judged> {
        let cases = self.draw(seed);
        let mut failures: Vec<Option<(&Drawn<C>, Counterexample)>> = Vec::new();
        failures.resize_with(self.checks.len(), || None);
        let mut results = Vec::new();
        let is_judged_overall =
            self.checks.iter().any(|(_, judge)| matches!(judge, Judge::Overall(_)));
        let mut halted = None;
        let (mut excuses, known) = (cases.len() * 9 / 10, OnceCell::new());
        for (index, drawn) in cases.iter().enumerate() {
            // A module's cases depend on no earlier call, so it does no harm if this ends the process.
            program.call_ahead(cases[index..].iter(), |program, own| drop(own.case.run(program)));
            let result = drawn.case.run(program);
            let transcript = program.take_transcript();
            if excuses > 0
                && result.as_ref().is_err_and(|halt| self.is_excused(halt, program, &known))
            {
                excuses -= 1;
                continue;
            }
            let open =
                failures.iter_mut().zip(&self.checks).filter(|(failure, _)| failure.is_none());
            // A halt is reported once, by the first check that has not failed yet.
            let reporting = if result.is_err() { 1 } else { usize::MAX };
            for (failure, (_, judge)) in open.take(reporting) {
                if let Some(cause) = judge.cause(&drawn.case, &result) {
                    *failure =
                        Some((drawn, counterexample(&drawn.case, cause, transcript.clone())));
                }
            }
            match result {
                Ok(seen) => results.extend(is_judged_overall.then_some(seen)),
                Err(halt) => halted = Some(halt),
            }
            if halted.is_some() || failures.iter().all(Option::is_some) {
                break;
            }
        }

        let judged = self.checks.iter().zip(failures).map(|((_, judge), failure)| {
            match (failure, &halted) {
                (Some((drawn, found)), _) => {
                    let start = (&drawn.case, drawn.origin.as_ref().map(|own| own.1.clone()));
                    let smallest = minimise(&mut Failed(drawn, judge), program, start, found);
                    Judged::Failed(Box::new(smallest))
                }
                (None, Some(halt)) => Judged::CutShort(halt.clone()),
                (None, None) => judge.conclude(&cases[0].case, &results),
            }
        });
        judged.collect()
    }

    fn examples(
        &self,
        _: &Conversation,
        seed: u64,
        is_wanted: IsWanted,
    ) -> Result<Vec<Example<'_>>, Halt> {
        let checks: Vec<_> = self.checks.iter().filter(|(id, _)| is_wanted(id)).collect();
        let ids: Vec<String> = checks.iter().map(|(id, _)| id.clone()).collect();
        let mut drawn = self.draw(seed);
        drawn.sort_by_key(|own| own.origin.as_ref().map(|(_, choices)| choices.len()));
        let mut examples = Vec::new();
        for Drawn { case, .. } in drawn {
            let checks = checks.clone();
            examples.push(Example::new(ids.clone(), move |program| {
                let result = case.run(program);
                checks.iter().find_map(|(id, judge)| {
                    Some(Miss {
                        cause: judge.cause(&case, &result)?,
                        check: id.clone(),
                        input: case.input(),
                    })
                })
            }));
        }
        for (id, judge) in checks.into_iter().filter(|own| matches!(own.1, Judge::Overall(_))) {
            let mut whole = Example::new(vec![id.clone()], move |program| {
                let cases = self.draw(seed);
                let results: Result<Vec<_>, _> =
                    cases.iter().map(|own| own.case.run(program)).collect();
                let cause = match results.map(|results| judge.conclude(&cases[0].case, &results)) {
                    Ok(Judged::Failed(counterexample)) => counterexample.cause,
                    Ok(_) => return None,
                    Err(halt) => Cause::Halt(halt),
                };
                Some(Miss { check: id.clone(), cause, input: Text::default() })
            });
            whole.is_statistical = true;
            examples.push(whole);
        }
        Ok(examples)
    }
}

impl<C: Case> Judge<C> {
    fn cause(&self, case: &C, result: &Result<C::Seen, Halt>) -> Option<Cause> {
        match (self, result) {
            (_, Err(halt)) => Some(Cause::Halt(halt.clone())),
            (Self::Each(judge), Ok(seen)) => judge(case, seen).err().map(Cause::Violation),
            (Self::Overall(_), Ok(_)) => None,
        }
    }

    fn conclude(&self, example: &C, results: &[C::Seen]) -> Judged {
        let verdict = match self {
            Self::Each(_) => Verdict::Right,
            Self::Overall(judge) => judge(results),
        };
        match verdict {
            Verdict::Right => Judged::Passed { note: None },
            Verdict::Note(note) => Judged::Passed { note: Some(note) },
            Verdict::Unsure(why) => Judged::Unsure(why),
            Verdict::Wrong(violation) => Judged::Failed(Box::new(Counterexample {
                input: Text::default(),
                ..counterexample(example, Cause::Violation(violation), Vec::new())
            })),
        }
    }
}

/// A case that failed a check.
struct Failed<'a, C: Case>(&'a Drawn<'a, C>, &'a Judge<C>);

impl<C: Case> Retry for Failed<'_, C> {
    type Case = C;

    fn draw(&mut self, choices: &mut Choices) -> Option<C> {
        self.0.origin.as_ref().map(|(generate, _)| generate(choices))
    }

    fn run(&mut self, case: &C, program: &mut Conversation) -> Option<Counterexample> {
        let cause = self.1.cause(case, &case.run(program));
        let transcript = program.take_transcript();
        Some(counterexample(case, cause?, transcript))
    }
}

fn counterexample(case: &impl Case, cause: Cause, transcript: Transcript) -> Counterexample {
    Counterexample { moves: case.moves(), ..Counterexample::new(cause, case.input(), transcript) }
}
