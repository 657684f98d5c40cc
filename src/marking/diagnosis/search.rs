//! Looking for the smallest set of fixes that makes the cases pass.
//!
//! Single fixes come first, the cheapest first. A fix that mends only some cases is kept, and
//! further fixes are tried on top of it. Once every case that enters a changed function passes,
//! that mistake is settled, and the search begins again from there for the next.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::cases::{self, Case, Functions, Spot, is_slow};
use super::suspicion;
use super::trial::{AMPLE_MILLIS, Lanes, Promising, Round, lacks_a_result};
use super::version::{Version, child_of, origins};
use crate::base::error::{Error, Result};
use crate::base::protocol::Probe;
use crate::base::sandbox;
use crate::language::Program;
use crate::language::fixes::{self, Fix};
use crate::language::probes::{Builder, Variants};
use crate::marking::runner::Example;

const MOST_FIXES_OF_A_MISTAKE: usize = 4;
/// How many of one version's failing cases are each tried first, in turn.
const MOST_TARGETS: usize = 4;
/// How many partial fixes of one round are built on.
const MOST_KEPT: usize = 5;
/// What it adds to a fix's cost to be on the least suspicious line.
const WEIGHT_OF_SUSPICION: f32 = 2.0;
/// How long a variant may take over the first case, beyond what the code took. Most that take longer are endless.
const LEAST_MILLIS: u64 = 3;
/// A batch that has been built is tried for at least this long.
const TIME_FOR_A_BATCH: Duration = Duration::from_millis(150);
/// How long a variant that passes the sample may be tried on the other cases.
const TIME_TO_VERIFY: Duration = Duration::from_millis(400);

/// The fixes of one version that might mend one of its failing cases.
struct Task {
    version: Rc<Version>,
    target: usize,
    /// Which of the version's targets this is.
    rank: usize,
    /// Each with its cost, the cheapest last. They are worked out when they are first needed.
    waiting: Option<Vec<(f32, Fix)>>,
    lacks_a_result: bool,
    millis: u64,
}

pub struct Search<'a> {
    builder: &'a Builder<'a>,
    examples: &'a [Vec<Example<'a>>],
    pub cases: Vec<Case<'a>>,
    functions: &'a Functions,
    lanes: &'a mut Lanes,
    tasks: Vec<Task>,
    /// The latest version that has settled a mistake, or else the code as it is.
    pub base: Rc<Version>,
    /// For each line of the student's file, how much a single fix there has helped, from 0 to 1.
    pub helped: BTreeMap<Spot, f32>,
    /// The failing cases and the fixed lines of each version that has been kept.
    seen: BTreeSet<(BTreeSet<usize>, Vec<Spot>, bool)>,
    /// How long the last batch took to build.
    time_to_build: Duration,
    pub tried: usize,
}

impl Task {
    fn new(version: &Rc<Version>, target: usize, rank: usize) -> Self {
        Self {
            version: version.clone(),
            target,
            rank,
            waiting: None,
            lacks_a_result: false,
            millis: 0,
        }
    }

    fn round<'a>(&'a self, cases: &'a [Case<'a>], deadline: Instant) -> Round<'a> {
        let Self { version, target, lacks_a_result, millis, .. } = self;
        let edited =
            version.fixes.iter().map(|(fix, _)| fix.function.map(|own| (fix.file, own))).collect();
        Round {
            cases,
            failing: &version.failing,
            target: *target,
            lacks_a_result: *lacks_a_result,
            millis: *millis,
            edited,
            deadline,
        }
    }

    /// The task with the lowest goes next.
    fn priority(&self) -> f32 {
        let next = self.waiting.as_ref().and_then(|own| own.last()).map_or(1.0, |(cost, _)| *cost);
        self.version.handicap
            + next
            + 2.0 * self.rank as f32
            + if self.rank > 0 { 2.0 } else { 0.0 }
    }
}

impl<'a> Search<'a> {
    pub fn new(
        builder: &'a Builder<'a>,
        (examples, cases): (&'a [Vec<Example<'a>>], Vec<Case<'a>>),
        functions: &'a Functions,
        lanes: &'a mut Lanes,
    ) -> Self {
        let failing = (0..cases.len()).filter(|own| cases[*own].miss.is_some()).collect();
        let base = Rc::new(Version {
            code: builder.own.clone(),
            fixes: Vec::new(),
            failing,
            settled: 0,
            handicap: 0.0,
        });
        let (tasks, helped, seen) = Default::default();
        let mut search = Self {
            builder,
            examples,
            cases,
            functions,
            lanes,
            tasks,
            base: base.clone(),
            helped,
            seen,
            time_to_build: Duration::ZERO,
            tried: 0,
        };
        search.add_tasks(&base);
        search
    }

    /// Whether there is anything left to try, and time to build it.
    pub fn goes_on(&self, deadline: Instant) -> bool {
        !self.tasks.is_empty() && Instant::now() + self.time_to_build < deadline
    }

    /// Tries the next few fixes. Gives a version that passes every case, if it finds one. It may be
    /// called again after that, for another.
    pub fn step(&mut self, deadline: Instant) -> Result<Option<Version>> {
        let order = |one: &usize, other: &usize| {
            self.tasks[*one].priority().total_cmp(&self.tasks[*other].priority())
        };
        let Some(next) = (0..self.tasks.len()).min_by(order) else { return Ok(None) };
        let mut task = self.tasks.remove(next);
        let mut waiting = match task.waiting.take() {
            Some(waiting) => waiting,
            None => self.fixes_for(&mut task)?,
        };
        let batch: Vec<_> = waiting
            .drain(waiting.len().saturating_sub(self.builder.batch_size(self.tried))..)
            .rev()
            .collect();
        let fixes: Vec<Fix> = batch.iter().map(|(_, fix)| fix.clone()).collect();
        let start = Instant::now();
        let variants = (!fixes.is_empty())
            .then(|| self.builder.variants(&task.version.code, &fixes, Some(deadline)))
            .transpose()?;
        self.time_to_build = start.elapsed();
        let (settled, tried) = match variants.flatten() {
            Some(variants) => self.try_batch(
                &task,
                &fixes,
                &variants,
                deadline.max(Instant::now() + TIME_FOR_A_BATCH),
            ),
            None => (None, fixes.len()),
        };
        if sandbox::is_interrupted() {
            return Err(Error::Interrupted);
        }
        self.tried += tried;
        log::debug!(
            "tried {tried} fixes on top of {}, for case {}; {} wait",
            task.version.fixes.len(),
            task.target,
            waiting.len()
        );
        waiting.extend(batch.into_iter().skip(tried).rev());
        if !waiting.is_empty() {
            self.tasks.insert(0, Task { waiting: Some(waiting), ..task });
        }
        let Some(version) = settled else { return Ok(None) };
        if version.failing.is_empty() {
            return Ok(Some(version));
        }
        self.base = Rc::new(Version { settled: version.fixes.len(), handicap: 0.0, ..version });
        self.tasks.clear();
        self.add_tasks(&self.base.clone());
        Ok(None)
    }

    /// Gives the first version that settles a mistake, and how many of `fixes` came before it.
    fn try_batch(
        &mut self,
        task: &Task,
        fixes: &[Fix],
        variants: &Variants,
        deadline: Instant,
    ) -> (Option<Version>, usize) {
        let all: Vec<_> = fixes.iter().zip(&variants.fixed).collect();
        let (mut done, mut partial, mut settled) = (0, Vec::new(), None);
        while done < all.len()
            && settled.is_none()
            && Instant::now() < deadline
            && !sandbox::is_interrupted()
        {
            let round = task.round(&self.cases, deadline);
            let (found, tried) = self.lanes.try_all(&variants.program, &round, &all[done..]);
            for Promising { index, failing, is_settled } in found {
                let (fix, probe) = all[done + index];
                let mut child = child_of(&task.version, fix, failing);
                let missed = probe
                    .as_ref()
                    .filter(|_| is_settled)
                    .and_then(|own| self.verify(variants, own, &child));
                child.failing.extend(missed);
                match is_settled && missed.is_none() {
                    true => settled = Some(child),
                    false => partial.push(child),
                }
            }
            done += tried;
        }
        self.keep_the_best(&task.version, partial);
        if let Some(found) =
            settled.as_ref().filter(|own| own.failing.is_empty() && own.fixes.len() == 1)
        {
            self.note_rivals(task, found, (&variants.program, &all[done..]));
        }
        (settled, done)
    }

    /// A change to another line may pass the sample just as `found` does, and that line may be the real mistake.
    fn note_rivals(
        &mut self,
        task: &Task,
        found: &Version,
        (program, rest): (&Program, &[(&Fix, &Option<Probe>)]),
    ) {
        let spot =
            |fix: &Fix| origins(&[], fix, task.version.text_of(fix)).next().unwrap_or_default();
        let (mut rest, mut known) = (rest.to_vec(), spot(&found.fixes[0].0));
        let round = task.round(&self.cases, Instant::now() + TIME_FOR_A_BATCH);
        loop {
            rest.retain(|(fix, _)| spot(fix) != known);
            let (promising, tried) = self.lanes.try_all(program, &round, &rest);
            let Some(rival) = promising.iter().find(|own| own.is_settled) else { return };
            known = spot(rest[rival.index].0);
            self.helped.insert(known, 1.0);
            rest.drain(..tried);
        }
    }

    /// Runs the examples that are not in the sample. One that fails joins it, and its index is given.
    fn verify(&mut self, variants: &Variants, probe: &Probe, version: &Version) -> Option<usize> {
        let still_failing = version.failing.iter().flat_map(|own| &self.cases[*own].example.checks);
        let still_failing: Vec<&str> = still_failing.map(String::as_str).collect();
        let is_new = |example: &&Example| {
            !cases::is_judged_by(example, &still_failing)
                && !example.is_statistical
                && self.cases.iter().all(|own| !std::ptr::eq(own.example, *example))
        };
        // The groups take turns, so that the simplest of each are run before time is up.
        let longest = self.examples.iter().map(Vec::len).max().unwrap_or_default();
        let turns = (0..longest)
            .flat_map(|index| self.examples.iter().filter_map(move |group| group.get(index)));
        let end = Instant::now() + TIME_TO_VERIFY;
        let example = self.lanes.with(&variants.program, |program| {
            program.probe(&Probe { millis: AMPLE_MILLIS, ..probe.clone() });
            turns.filter(is_new).take_while(|_| Instant::now() < end).find(|example| {
                let miss = example.run(program);
                program.take_transcript();
                // Marking will tell whether a slow case is endless, or only large.
                miss.is_some_and(|own| !is_slow(&own))
            })
        })?;
        self.cases.push(Case {
            example,
            miss: None,
            lines: BTreeSet::new(),
            functions: None,
            took: Duration::ZERO,
        });
        Some(self.cases.len() - 1)
    }

    fn keep_the_best(&mut self, parent: &Version, mut children: Vec<Version>) {
        for child in children.iter().filter(|own| {
            own.fixes.len() == parent.settled + 1 && own.failing.is_subset(&parent.failing)
        }) {
            let share = 1.0 - child.failing.len() as f32 / parent.failing.len() as f32;
            for (spot, fix) in child.spots().into_iter().skip(parent.spots().len()) {
                let helped = self.helped.entry(spot).or_default();
                *helped = helped.max(share * (1.0 - f32::from(fix.cost) / 12.0));
            }
        }
        children.retain(|own| own.fixes.len() - own.settled < MOST_FIXES_OF_A_MISTAKE);
        children.sort_by(|one, other| one.handicap.total_cmp(&other.handicap));
        let mut kept = 0;
        for child in children {
            let mut spots: Vec<Spot> = child.spots().into_iter().map(|(spot, _)| spot).collect();
            spots.sort();
            // Of the fixes to one line that mend the same cases, two are kept.
            let mut is_new =
                |is_second| self.seen.insert((child.failing.clone(), spots.clone(), is_second));
            if kept < MOST_KEPT && (is_new(false) || is_new(true)) {
                kept += 1;
                self.add_tasks(&Rc::new(child));
            }
        }
    }

    /// A task for each of a few failing cases: the simplest, and then those least like the ones before.
    fn add_tasks(&mut self, version: &Rc<Version>) {
        let is_hopeless = |own: &Case| own.miss.is_some() && !own.can_be_mended();
        let mut left: Vec<usize> =
            version.failing.iter().copied().filter(|own| !is_hopeless(&self.cases[*own])).collect();
        let mut chosen: Vec<usize> = Vec::new();
        while chosen.len() < MOST_TARGETS && !left.is_empty() {
            let likeness = |index: &usize| {
                let (own, earlier) =
                    (&self.cases[left[*index]], || chosen.iter().map(|own| &self.cases[*own]));
                let is_slow = own.example.is_statistical || own.miss.as_ref().is_some_and(is_slow);
                (
                    earlier().any(|other| other.functions == own.functions),
                    earlier().any(|other| other.lines == own.lines),
                    is_slow,
                    own.took > Duration::from_millis(LEAST_MILLIS),
                )
            };
            let best = (0..left.len()).min_by_key(likeness).unwrap_or_default();
            chosen.push(left.remove(best));
        }
        self.tasks.extend(
            chosen.into_iter().enumerate().map(|(rank, target)| Task::new(version, target, rank)),
        );
    }

    /// Watches the version on the task's case, and lists the fixes on the lines that it reaches.
    fn fixes_for(&mut self, task: &mut Task) -> Result<Vec<(f32, Fix)>> {
        let (version, case) = (task.version.clone(), &self.cases[task.target]);
        let Some(Variants { program, unfixed, .. }) =
            self.builder.variants(&version.code, &[], None)?
        else {
            return Ok(Vec::new());
        };
        let (miss, lines, took) = self.lanes.with(&program, |own| {
            let (start, (miss, lines)) =
                (Instant::now(), cases::covered(case.example, own, &unfixed));
            (miss, lines, start.elapsed())
        });
        let Some(miss) = miss else { return Ok(Vec::new()) };
        task.lacks_a_result = lacks_a_result(&miss);
        // The first run of a case may have been slow only because it was the first.
        let took = if is_slow(&miss) { case.took } else { case.took.min(took) };
        task.millis = (LEAST_MILLIS << task.rank) + 2 * took.as_millis() as u64;

        let suspicion = suspicion::scores(&self.cases, &version.failing);
        let most = suspicion.values().copied().fold(f32::MIN_POSITIVE, f32::max);
        let mut all = Vec::new();
        for (file, (_, text)) in version.code.iter().enumerate() {
            let (functions, code): (_, Vec<&str>) =
                (fixes::functions(self.builder.language, text), text.lines().collect());
            // A constant is set as its file is loaded, which is before anything is watched.
            let sets_a_global = |line: usize| {
                !functions.iter().any(|own| own.contains(&line))
                    && code.get(line - 1).is_some_and(|own| own.contains(" = "))
            };
            for fix in fixes::of(self.builder.language, (file, text), |line| {
                lines.contains(&(file, line)) || sets_a_global(line)
            }) {
                let spot = origins(&version.fixes, &fix, text).next().unwrap_or_default();
                // A line that no case reached at first may be reached now, or may be a new one's place.
                let doubt = suspicion.get(&spot).map_or(0.5, |own| 1.0 - own / most);
                let is_unseen = !lines.contains(&(file, fix.reached_at));
                if !fix.is_a_new_constant || self.support(spot) > 1 {
                    all.push((
                        f32::from(fix.cost + u8::from(is_unseen)) + WEIGHT_OF_SUSPICION * doubt,
                        fix,
                    ));
                }
            }
        }
        all.sort_by(|(one, _), (other, _)| one.total_cmp(other));
        all.reverse();
        Ok(all)
    }

    /// How many results rest on a line. A new constant that one alone supports may only fit that one.
    fn support(&self, spot: Spot) -> usize {
        let weight = |is_counted: &dyn Fn(&Case) -> bool| {
            self.cases.iter().filter(|own| is_counted(own)).map(|own| own.example.weight).sum()
        };
        let function = self.functions.at(spot);
        match weight(&|case| case.lines.contains(&spot)) {
            0 => weight(&|case| {
                function
                    .is_none_or(|own| case.functions.as_ref().is_some_and(|all| all.contains(&own)))
            }),
            weight => weight,
        }
    }
}
