//! Answering `why`: search for a change, confirm it by marking afresh, and else rank the lines.

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::cases::{Functions, Known, Sampler, Spot, is_judged_by};
use super::confirm::Confirmed;
use super::search::Search;
use super::trial::Lanes;
use super::{Subject, suspicion};
use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::base::protocol::{Halt, Outcome};
use crate::language::fixes;
use crate::language::probes::{Builder, Variants};
use crate::marking::runner::Example;
use crate::marking::suite::PublicTests;
use crate::model::report::{CheckReport, Report, Status};
use crate::model::trace::Line;
use crate::model::why::{FORMAT, Suspect, Why};

const MOST_SUSPICIONS: usize = 5;
/// The score of a line that coverage says nothing about, such as the second of a long statement.
const UNSEEN_SUSPICION: f32 = 0.5;
/// The most that each of these may take, as a share of all the time.
const SHARE_TO_WAIT_FOR_MARKING: f32 = 0.25;
const SHARE_FOR_SAMPLING: f32 = 0.1;
const SHARE_FOR_CONFIRMING: f32 = 0.16;
/// However long it took to get ready, the search gets this share of the time.
const LEAST_SHARE_FOR_THE_SEARCH: f32 = 0.35;

/// How long `why` may take, and whom to tell how far it has got.
pub struct Patience<'a> {
    pub start: Instant,
    pub time: Duration,
    pub progress: &'a dyn Fn(&str),
}

/// All that a search needs and that can be made ready while the work is being marked.
struct Setup<'a> {
    builder: Builder<'a>,
    examples: Vec<Vec<Example<'a>>>,
    unfixed: Variants,
    lanes: Lanes,
}

/// The marking of the work as it is, and how long that took. It goes on beside the search.
#[derive(Default)]
struct Marking(OnceLock<(Result<Report>, Duration)>);

impl Marking {
    fn so_far(&self) -> Option<&Report> {
        self.0.get()?.0.as_ref().ok()
    }

    fn wait(&self) -> Result<&Report> {
        self.0.wait().0.as_ref().map_err(Clone::clone)
    }

    /// Marking takes long if the code never ends, so until it is over, that is what is assumed.
    fn may_find_endless_code(&self) -> bool {
        self.0.get().is_none()
            || self.so_far().is_some_and(|own| own.checks.iter().any(had_to_be_stopped))
    }
}

impl Subject<'_> {
    pub fn why(&self, only: Option<&str>, patience: &Patience) -> Result<Why> {
        let ids = self.public_checks(only)?;
        let tests = ids
            .iter()
            .find(|id| self.is_a_test(id))
            .map(|id| self.tests_for(id))
            .transpose()?
            .flatten();
        // Tests and calls need different builds. Until a failure is known, tests are the guess.
        let (builder, marking, start) =
            (self.builder(tests.as_ref()), Marking::default(), Instant::now());
        let (tell, told) = mpsc::channel();
        thread::scope(|scope| {
            scope.spawn(|| {
                let report = panic::catch_unwind(AssertUnwindSafe(|| self.mark(&self.work, &ids)));
                let report = report.unwrap_or_else(|_| {
                    Err(Error::Machine(
                        "the grader has a bug. Please report the text above.".into(),
                    ))
                });
                let _ = marking.0.set((report, start.elapsed()));
                tell.send(())
            });
            let mut setup = builder.and_then(|builder| self.set_up(builder, tests.as_ref(), &ids));
            let is_late = told
                .recv_timeout(
                    patience
                        .time
                        .mul_f32(SHARE_TO_WAIT_FOR_MARKING)
                        .saturating_sub(start.elapsed()),
                )
                .is_err();
            let mut found = match &mut setup {
                Ok(Some(setup)) if is_late => self.search(setup, &marking, &ids, patience)?,
                _ => None,
            };
            let report = marking.wait()?;
            let Some(lost) = self.first_loss(report) else { return Ok(Why::nothing_fails()) };
            if found.is_none() && self.has_a_case(lost) {
                let setup = if tests.is_some() == self.is_a_test(&lost.id) {
                    setup?
                } else {
                    self.set_up(self.builder(None)?, None, &ids)?
                };
                found = setup
                    .map(|mut setup| self.search(&mut setup, &marking, &ids, patience))
                    .transpose()?
                    .flatten();
            }
            let mut why = match found {
                Some(found) => Why { files: self.own_files()?, ..found },
                None => self.without_a_search(report, lost),
            };
            if let Some(mended) = why.mended.as_mut().filter(|_| self.part.is_some()) {
                *mended = self.mended_answers(mended);
            }
            self.restore(&mut why.files, why.suspects.iter_mut().map(|own| &mut own.place));
            Ok(Why { format: FORMAT, check: Some(lost.id.clone()), ..why })
        })
    }

    /// `None` if the code cannot be watched.
    fn set_up<'a>(
        &'a self,
        builder: Builder<'a>,
        tests: Option<&'a PublicTests>,
        ids: &[&str],
    ) -> Result<Option<Setup<'a>>> {
        let Some(unfixed) = builder.variants(&builder.own, &[], None)? else { return Ok(None) };
        let examples = self.examples(tests, ids)?;
        let mut lanes = Lanes::new(builder.most_processes(), self.limits(ids));
        if let Some(first) = examples.iter().flatten().next() {
            lanes.warm_up(&unfixed, first);
        }
        Ok(Some(Setup { builder, examples, unfixed, lanes }))
    }

    /// Code that does not compile, is not written or breaks a rule has no case to try changes on.
    fn without_a_search(&self, report: &Report, lost: &CheckReport) -> Why {
        let errors =
            report.diagnostics.iter().filter(|_| !lost.is_missing || lost.failure.is_none());
        let places =
            errors.filter_map(|own| Some(Line { file: own.file.clone()?, line: own.line? }));
        let suspects = places.take(MOST_SUSPICIONS).map(|place| Suspect {
            place,
            is_proven: false,
            look_at: Vec::new(),
        });
        Why {
            suspects: suspects.collect(),
            reason: Some(lost.message.clone()),
            files: self.work.sources.files.clone(),
            ..Why::default()
        }
    }

    /// `None` if no case fails when it is run alone, or if the code was wrongly assumed to be endless.
    fn search(
        &self,
        setup: &mut Setup,
        marking: &Marking,
        ids: &[&str],
        patience: &Patience,
    ) -> Result<Option<Why>> {
        let Setup { builder, examples, unfixed, lanes } = setup;
        let is_endless = marking.may_find_endless_code();
        let wanted = |is_wanted: &dyn Fn(&CheckReport) -> bool| -> Vec<&str> {
            let known =
                marking.so_far().map(|report| report.checks.iter().filter(|own| is_wanted(own)));
            known.map_or(ids.to_vec(), |checks| checks.map(|own| &*own.id).collect())
        };
        let goal = wanted(&|own| {
            !own.is_missing && (own.status != Status::Failed || self.has_a_case(own))
        });
        examples.iter_mut().for_each(|group| group.retain(|own| is_judged_by(own, &goal)));
        let functions = Functions(
            builder.own.iter().map(|(_, text)| fixes::functions(self.language, text)).collect(),
        );
        let cases = lanes.with(&unfixed.program, |program| {
            let known = Known { failing: &wanted(&|own| self.has_a_case(own)), is_endless };
            let deadline = Instant::now() + patience.time.mul_f32(SHARE_FOR_SAMPLING);
            Sampler { program, unfixed: &unfixed.unfixed, functions: &functions, known, deadline }
                .sample(examples)
        });
        log::debug!("{} cases are sampled, after {:?}", cases.len(), patience.start.elapsed());

        // Marking a change takes no longer than marking the work did, and far less if that was endless.
        let most = patience.time.mul_f32(SHARE_FOR_CONFIRMING);
        let to_confirm = marking.0.get().map_or(most, |(_, took)| most.min(*took));
        let soonest = Instant::now() + patience.time.mul_f32(LEAST_SHARE_FOR_THE_SEARCH);
        let deadline = soonest.max(patience.start + patience.time.mul_f32(0.92) - to_confirm);
        let is_mistaken = || is_endless && !marking.may_find_endless_code();
        let mut search = Search::new(builder, (examples, cases), &functions, lanes);
        while search.goes_on(deadline) && !is_mistaken() {
            (patience.progress)(&format!("Looking for the line… {} changes tried", search.tried));
            let Some(version) = search.step(deadline)? else { continue };
            (patience.progress)("Marking a change afresh…");
            if let Some(confirmed) = self.confirm(&version, &search.cases, marking.wait()?)? {
                return Ok(Some(answer(&search, &builder.own, Some(confirmed))));
            }
        }
        let (report, base) = (marking.wait()?, search.base.clone());
        if is_mistaken() {
            return Ok(None);
        }
        let settled = (!base.fixes.is_empty())
            .then(|| self.confirm(&base, &search.cases, report))
            .transpose()?;
        let answer = answer(&search, &builder.own, settled.flatten());
        Ok((!answer.suspects.is_empty()).then_some(answer))
    }
}

fn had_to_be_stopped(check: &CheckReport) -> bool {
    let last = check.failure.as_ref().and_then(|own| own.transcript.last());
    match last.map(|own| &own.outcome) {
        // A test may have its own time limit, and JUnit throws when that is up.
        Some(Outcome::Halt(Halt::Panicked { message, .. })) => message.contains("timed out after"),
        Some(Outcome::Halt(halt)) => halt.is_costly() || *halt == Halt::StackOverflow,
        _ => false,
    }
}

/// The lines of the confirmed change, if there is one, and then the most suspicious of the others.
fn answer(search: &Search, own: &Files, confirmed: Option<Confirmed>) -> Why {
    let place = |(file, line): Spot| Line {
        file: own.paths().nth(file).unwrap_or_default().to_owned(),
        line,
    };
    let mut why = Why::default();
    if let Some(Confirmed { version, mends, is_whole }) = &confirmed {
        let fixes = version.spots();
        for spot in BTreeSet::from_iter(fixes.iter().map(|(spot, _)| *spot)) {
            let mut look_at: Vec<String> = fixes
                .iter()
                .filter(|own| own.0 == spot)
                .map(|(_, fix)| fix.about.clone())
                .collect();
            look_at.dedup();
            why.suspects.push(Suspect { place: place(spot), is_proven: *is_whole, look_at });
        }
        let changed = version.code.iter().filter(|(path, text)| own.get(path) != Some(text));
        (why.mended, why.mends) = (is_whole.then(|| changed.collect()), mends.clone());
    }
    let at_first =
        || (0..search.cases.len()).filter(|own| search.cases[*own].miss.is_some()).collect();
    let left = confirmed.map(|own| own.version.failing.clone()).filter(|own| !own.is_empty());
    let mut scores = suspicion::scores(&search.cases, &left.unwrap_or_else(at_first));
    for (spot, helped) in &search.helped {
        *scores.entry(*spot).or_insert(UNSEEN_SUSPICION) += helped;
    }
    // Of lines that the cases cannot tell apart, a longer one has more that can be wrong.
    let length = |spot: Spot| place(spot).code(own).trim().len().min(60) as f32 / 600.0;
    let mut ranked: Vec<(f32, Spot)> =
        scores.into_iter().map(|(spot, score)| (score + length(spot), spot)).collect();
    ranked.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    let others = ranked.into_iter().map(|(_, spot)| place(spot));
    let others: Vec<Line> = others
        .filter(|line| why.suspects.iter().all(|own| own.place != *line))
        .take(MOST_SUSPICIONS)
        .collect();
    why.suspects.extend(others.into_iter().map(|place| Suspect {
        place,
        is_proven: false,
        look_at: Vec::new(),
    }));
    why
}
