//! A sample of the public cases, and what the student's code does on each as it is.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use crate::base::protocol::{Halt, OUT_OF_TIME, Probe, Record};
use crate::marking::runner::{Cause, Conversation, Example, Miss};

/// A group of up to this many examples is sampled whole.
const SMALL_GROUP: usize = 48;
/// Of a larger group, this many of the simplest are sampled, and as many again from the rest.
const SAMPLED_OF_EACH_KIND: usize = 12;
/// How many failing cases are looked for, for a check that is known to fail.
const FAILURES_WANTED: usize = 3;
const MOST_SLOW_CASES: usize = 3;
/// How long a case may take here. One that takes longer may be endless, or only large.
const BRIEF_MILLIS: u64 = 30;
/// How long one may take if it is known to end, and no quicker one fails.
const LONG_MILLIS: u64 = 400;

/// The index of a file, and a line or the index of a function in it.
pub type Spot = (usize, usize);

/// The lines of each function of each file.
pub struct Functions(pub Vec<Vec<RangeInclusive<usize>>>);

pub struct Case<'a> {
    pub example: &'a Example<'a>,
    pub miss: Option<Miss>,
    pub lines: BTreeSet<Spot>,
    /// The functions that it enters. `None` if that is not known.
    pub functions: Option<BTreeSet<Spot>>,
    /// Zero if it had to be stopped.
    pub took: Duration,
}

/// What real marking has shown.
pub struct Known<'a> {
    pub failing: &'a [&'a str],
    /// Whether the code had to be stopped in any of them.
    pub is_endless: bool,
}

impl Functions {
    pub fn at(&self, (file, line): Spot) -> Option<Spot> {
        Some((file, self.0.get(file)?.iter().position(|lines| lines.contains(&line))?))
    }
}

impl Case<'_> {
    /// Whether it fails in a way that a change to a line might mend.
    pub fn can_be_mended(&self) -> bool {
        self.miss
            .as_ref()
            .is_some_and(|own| !matches!(&own.cause, Cause::Halt(halt) if !halt.depends_on_input()))
    }
}

/// Whether the code was stopped for the probe's time limit, or for the exercise's.
pub fn is_slow(miss: &Miss) -> bool {
    match &miss.cause {
        Cause::Halt(Halt::Panicked { message, .. }) => message.contains(OUT_OF_TIME),
        Cause::Halt(halt) => halt.is_costly(),
        Cause::Violation(_) => false,
    }
}

/// Runs one example, and gives the lines that it reaches.
pub fn covered(
    example: &Example,
    program: &mut Conversation,
    unfixed: &Probe,
) -> (Option<Miss>, BTreeSet<Spot>) {
    program.probe(&Probe { record: Record::Coverage, millis: BRIEF_MILLIS, ..unfixed.clone() });
    let miss = example.run(program);
    program.take_transcript();
    (miss, program.take_events().iter().map(|event| (event.file, event.line)).collect())
}

pub struct Sampler<'a, 'p> {
    pub program: &'a mut Conversation<'p>,
    pub unfixed: &'a Probe,
    pub functions: &'a Functions,
    pub known: Known<'a>,
    /// After this, only the checks that are known to fail are sampled.
    pub deadline: Instant,
}

impl Sampler<'_, '_> {
    pub fn sample<'e>(&mut self, groups: &'e [Vec<Example<'e>>]) -> Vec<Case<'e>> {
        let (failing, others): (Vec<_>, Vec<_>) = groups
            .iter()
            .partition(|group| group.iter().any(|own| is_judged_by(own, self.known.failing)));
        let mut cases: Vec<Case> =
            failing.into_iter().flat_map(|group| self.sample_of(group)).collect();
        for group in others {
            if Instant::now() < self.deadline {
                cases.extend(self.sample_of(group));
            }
        }
        cases
    }

    fn sample_of<'e>(&mut self, group: &'e [Example<'e>]) -> Vec<Case<'e>> {
        let stride =
            if group.len() <= SMALL_GROUP { 1 } else { group.len() / SAMPLED_OF_EACH_KIND };
        let (mut cases, mut slow) = (Vec::<Case>::new(), 0);
        let sampled = group
            .iter()
            .enumerate()
            .filter(|(index, _)| *index < SAMPLED_OF_EACH_KIND || index % stride == 0);
        for (_, example) in sampled.filter(|(_, own)| !own.is_statistical) {
            let case = self.observe(example);
            let (is_slow, is_hopeless) = (
                case.miss.as_ref().is_some_and(is_slow),
                case.miss.is_some() && !case.can_be_mended(),
            );
            slow += usize::from(is_slow);
            // Unless marking has found endless code, a slow case is only a large one.
            cases.extend((!is_slow || self.known.is_endless).then_some(case));
            let has_enough = cases.iter().any(|own| own.miss.is_some())
                && (slow >= MOST_SLOW_CASES || Instant::now() > self.deadline);
            if has_enough || (is_hopeless && example.checks == group[group.len() - 1].checks) {
                break;
            }
        }
        // A rare failure may be in none of those, and a large case needs longer.
        for example in group.iter().filter(|own| is_judged_by(own, self.known.failing)) {
            let found = cases.iter().filter(|own| own.miss.is_some()).count();
            if found >= FAILURES_WANTED
                || (found > 0
                    && (slow > 0 || example.is_statistical || Instant::now() > self.deadline))
            {
                break;
            } else if cases.iter().any(|own| std::ptr::eq(own.example, example)) {
                continue;
            }
            self.program.probe(&Probe { millis: LONG_MILLIS, ..self.unfixed.clone() });
            let (start, miss) = (Instant::now(), example.run(self.program));
            self.program.take_transcript();
            if miss.as_ref().is_some_and(|own| !is_slow(own) || self.known.is_endless) {
                let took = start.elapsed();
                cases.push(Case { miss, took, ..self.observe(example) });
            }
        }
        cases
    }

    fn observe<'e>(&mut self, example: &'e Example<'e>) -> Case<'e> {
        let start = Instant::now();
        let (miss, lines) = covered(example, self.program, self.unfixed);
        let functions = Some(lines.iter().filter_map(|spot| self.functions.at(*spot)).collect());
        let took =
            if miss.as_ref().is_some_and(is_slow) { Duration::ZERO } else { start.elapsed() };
        Case { example, miss, lines, functions, took }
    }
}

pub fn is_judged_by(example: &Example, checks: &[&str]) -> bool {
    example.checks.iter().any(|own| checks.contains(&&**own))
}
