//! Finding out that the exercise or the download is the wrong one, before any mark is touched.

use std::collections::HashMap;

use super::workers::Context;
use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::language::{self, Language, Sources};
use crate::model::exercise::Marks;
use crate::services::class::Class;
use crate::services::class::download::HandIn;
use crate::services::class::marking::Marking;

/// How many hand-ins are read to see what the download is about.
const MOST_READ: usize = 24;
/// How many are marked to see whether every mark would collapse.
const MOST_MARKED: usize = 4;

impl Context<'_> {
    /// Fails if the exercise's solution loses marks, or if the download looks like the wrong one.
    /// `is_forced` skips the second test.
    pub fn screen(&self, old: Option<&Class>, is_forced: bool) -> Result<()> {
        let step = self.download.hand_ins.len().div_ceil(MOST_READ);
        let read = |hand_in: &HandIn| hand_in.read(self.download, self.exercise).sources.ok();
        let (mut languages, mut count, mut unrelated) = (Vec::new(), 0, Vec::new());
        for hand_in in self.download.hand_ins.iter().step_by(step) {
            let Some(sources) = read(hand_in) else { continue };
            languages.extend(sources.language(self.exercise).map(Language::id));
            unrelated.extend(sources.seems_unrelated_to(self.exercise).then_some(hand_in));
            count += 1;
        }
        self.mark_solutions(&languages)?;
        if is_forced {
            return Ok(());
        }
        let grades = old.iter().flat_map(|old| &old.grades);
        let markings: HashMap<&str, &Marking> =
            grades.filter_map(|own| Some((&*own.student.key, own.marking.as_ref()?))).collect();
        let earlier = |hand_in: &HandIn| {
            let marking = markings.get(&*hand_in.students[0].key)?;
            Some(*marking).filter(|marking| !marking.summary.score().is_zero())
        };
        let is_at_stake = unrelated.len() > 1 || unrelated.iter().any(|own| earlier(own).is_some());
        if unrelated.len() * 2 > count && is_at_stake {
            let some = self.exercise.manifest.signs.iter().take(3).map(|sign| format!("`{sign}`"));
            return Err(self.refusal(&format!(
                "{} of {} that were read have no {}",
                unrelated.len(),
                words::count(count, "hand-in"),
                words::list(some, "or")
            )));
        }
        let mut moves = Vec::new();
        let marked_before =
            self.download.hand_ins.iter().filter_map(|own| Some((own, earlier(own)?)));
        for (hand_in, before) in marked_before.take(MOST_MARKED) {
            let (old, new) = (before.summary.score(), self.new_score(read(hand_in), before));
            if new.hundredths() * 4 > old.hundredths() {
                return Ok(());
            }
            moves.push(format!("{} from {old} to {new}", hand_in.students[0].handle));
        }
        match moves.len() {
            ..2 => Ok(()),
            _ => Err(self.refusal(&format!(
                "every mark that was tried would fall: {}",
                words::list(moves, "and")
            ))),
        }
    }

    /// The score that the work would get now. A machine fault gives the old score, since it is no
    /// evidence against the download, and the real marking will report it.
    fn new_score(&self, sources: Option<Sources>, before: &Marking) -> Marks {
        let Some(sources) = sources else { return Marks::ZERO };
        let inputs = self.class_marker.inputs_for(sources.fingerprint());
        if (&inputs.work, &inputs.exercise) == (&before.inputs.work, &before.inputs.exercise) {
            return before.summary.score();
        }
        match self.class_marker.mark(&sources) {
            Ok(marked) => marked.report.score,
            Err(Error::Submission(_)) => Marks::ZERO,
            Err(_) => before.summary.score(),
        }
    }

    /// The exercise's own solution must earn full marks, in each language that the class has used.
    /// Bundled exercises are audited in CI, so they are skipped here.
    fn mark_solutions(&self, used: &[&str]) -> Result<()> {
        let Some(path) = &self.exercise.path else { return Ok(()) };
        let mut offered = language::offered_by(self.exercise);
        offered.retain(|own| own.installed().is_ok());
        // Where the hand-ins have only written answers, any one solution has the model answers.
        let is_wanted = |(at, own): &(usize, &dyn Language)| match used {
            [] => *at == 0,
            used => used.contains(&own.id()),
        };
        let wanted = offered.into_iter().enumerate().filter(is_wanted);
        let solutions = wanted.map(|(_, own)| Sources::solution(self.exercise, own));
        for solution in solutions.filter(|own| own.files.paths().next().is_some()) {
            let report = self.class_marker.report_on(&solution)?;
            let (has_code, has_answers) = (
                solution.language(self.exercise).is_some(),
                solution.answers(self.exercise)?.is_some(),
            );
            let is_answered = |id: &str| {
                let mut own = self.exercise.manifest.checks().filter(|(_, own)| own.id() == id);
                own.all(|(_, own)| if own.is_written() { has_answers } else { has_code })
            };
            let lost = report.checks.iter().find(|own| own.score < own.max && is_answered(&own.id));
            if let Some(lost) = lost {
                return Err(Error::Machine(format!(
                    "the exercise's own solution loses {}, so nobody was marked. {} See why with \
                     `grader check {} --seed {}`.",
                    lost.id,
                    lost.message,
                    words::shell_word(&path.display().to_string()),
                    report.seed
                )));
            }
        }
        Ok(())
    }

    fn refusal(&self, evidence: &str) -> Error {
        Error::input(format!(
            "this does not look like work on {}: {evidence}. No mark was changed. Check the exercise \
             and the download, or add `--force` to mark it anyway.",
            self.exercise.name()
        ))
    }
}
