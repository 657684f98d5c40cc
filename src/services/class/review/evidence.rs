//! All that a marker is shown of one answer.

use super::disguise::Disguise;
use super::queue::Answer;
use super::{Review, queue};
use crate::base::error::Result;
use crate::base::files::{self, fingerprint};
use crate::base::text::words;
use crate::language::{self, Language, Sources};
use crate::model::exercise::{Marks, Rubric};
use crate::model::report::Report;
use crate::services::class::decision::{Decision, Line, Target};
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::marking::Marking;
use crate::services::class::student::Document;

const MOST_NAMED: usize = 3;

pub struct Evidence {
    pub id: usize,
    pub target: Target,
    /// A hash of the answer as it is shown. A decision is saved only if that is still the same.
    pub seen: String,
    pub whose: String,
    pub is_open: bool,
    /// What the marker should know before deciding.
    pub notes: Vec<String>,
    pub listings: Vec<Listing>,
    pub documents: Vec<Document>,
    pub report: Option<Report>,
    pub rubric: Option<Rubric>,
    /// The ids of the items that apply. Until a person decides, they are the points that were found.
    pub ticked: Vec<String>,
    /// The decisions that give it its mark.
    pub decided: Vec<Decision>,
    pub comments: Vec<Decision>,
    /// `None` while it awaits a person.
    pub mark: Option<Marks>,
    /// `None` if the exercise no longer has it.
    pub max: Option<Marks>,
}

/// A file or a written answer.
pub struct Listing {
    /// Its path in the work. A written answer has none.
    pub file: String,
    pub(super) original: String,
    /// `name` and `text` are as they are shown, so they may have the student's name taken out.
    pub name: String,
    pub text: String,
    pub language: Option<&'static dyn Language>,
    /// Whether the question is about it. Other files are shown on request.
    pub is_main: bool,
}

impl Evidence {
    /// The comments on one line, with their indices. One whose line has since changed is not among them.
    pub fn comments_on<'a>(
        &'a self,
        listing: &'a Listing,
        number: usize,
    ) -> impl Iterator<Item = (usize, &'a Decision)> {
        self.comments
            .iter()
            .enumerate()
            .filter(move |(_, own)| listing.line_of(own) == Some(number))
    }

    /// Where a comment was made, such as `main.py, line 3`, with the file's name as it is shown.
    pub fn place_of(&self, comment: &Decision) -> Option<String> {
        let line = comment.line.as_ref()?;
        let listing = self.listings.iter().find(|own| own.file == line.file);
        Some(match listing.filter(|own| own.line_of(comment).is_some()) {
            Some(listing) => Line { file: listing.name.clone(), ..line.clone() }.to_string(),
            None => format!("a line that has since changed, \"{}\"", line.text),
        })
    }

    /// The comments that belong to no line that is shown, with their indices.
    pub fn other_comments(&self) -> impl Iterator<Item = (usize, &Decision)> {
        let all = self.comments.iter().enumerate();
        all.filter(|(_, own)| self.listings.iter().all(|listing| listing.line_of(own).is_none()))
    }
}

impl Listing {
    fn line_of(&self, comment: &Decision) -> Option<usize> {
        let line = comment.line.as_ref().filter(|line| line.file == self.file)?;
        (self.original.lines().nth(line.number.checked_sub(1)?)?.trim() == line.text)
            .then_some(line.number)
    }
}

impl Review<'_> {
    /// `None` if the answer has left the queue.
    pub fn evidence(&self, id: usize, hides_names: bool) -> Result<Option<Evidence>> {
        let Some((question, answer)) = self.queue.find(id) else { return Ok(None) };
        let (target, scheme) = (&question.target, &self.class.scheme);
        let grade = self.queue.grade(&self.class, &answer.students[0]);
        let marking = grade.marking.as_ref();
        let sources =
            marking.map(|own| self.book.work(&own.inputs.work)).transpose()?.unwrap_or_default();
        let documents = grade.student.documents.iter();
        let disguise = match hides_names {
            true => Disguise::new(
                &grade.student,
                sources.files.paths().chain(grade.student.files.iter().map(|own| &*own.path)),
            ),
            false => Disguise::default(),
        };
        let report = marking.map(|own| self.book.report(own)).transpose()?;
        let mut report = report.map(|own| disguise.report(own));
        // Students who share a written answer may differ in all else, so only its part is shown.
        if let (Some(report), Some(part)) = (&mut report, grade.part_of(target))
            && marking.is_some_and(|own| !own.judges_files(&part.id))
        {
            report.parts.retain(|own| own.id == part.id);
            report.notes.retain(|_| answer.students.len() == 1);
        }

        let check = scheme.rubric_check(target);
        let decided = check.and_then(|own| grade.last_word(&Target::Check(own.id.clone())));
        let rubric = check.and_then(|own| own.rubric.clone());
        let ticked = match decided.filter(|own| own.is_ticked()) {
            Some(decision) => decision.items.clone(),
            None => {
                let found = report
                    .iter()
                    .flat_map(|own| &own.checks)
                    .find(|own| check.is_some_and(|check| check.id == own.id));
                let items = rubric.iter().flat_map(|own| &own.items);
                items
                    .filter(|item| found.is_some_and(|own| own.has_point(&item.says)))
                    .map(|own| own.id.clone())
                    .collect()
            }
        };
        let is_here = |own: &&Decision| grade.whole(&own.target) == *target;
        Ok(Some(Evidence {
            id,
            target: target.clone(),
            seen: self.seen(target, answer),
            whose: self.whose(answer, hides_names),
            is_open: answer.is_open,
            notes: notes(grade, target).iter().map(|own| disguise.text(own)).collect(),
            listings: marking
                .map_or(Ok(Vec::new()), |own| self.listings(own, &sources, target, &disguise))?,
            documents: documents
                .map(|own| Document { name: disguise.text(&own.name), ..own.clone() })
                .collect(),
            report,
            rubric,
            ticked,
            decided: grade.in_force().filter(is_here).cloned().collect(),
            comments: grade.comments().into_iter().filter(is_here).cloned().collect(),
            mark: Some(grade.current(target))
                .filter(|_| !grade.check(target).is_some_and(|own| grade.is_unmarked(own))),
            max: grade.subject(target).map(|(max, _)| max),
        }))
    }

    pub(super) fn seen(&self, target: &Target, answer: &Answer) -> String {
        let state = queue::state(self.queue.grade(&self.class, &answer.students[0]), target);
        fingerprint(answer.students.iter().chain([&state]))
    }

    fn whose(&self, answer: &Answer, hides_names: bool) -> String {
        let count = answer.students.len();
        let named = answer.students.iter().take(MOST_NAMED);
        let named = named.map(|key| self.queue.grade(&self.class, key).student.label());
        let more = (count > MOST_NAMED).then(|| format!("{} more", count - MOST_NAMED));
        let who = match hides_names {
            true => words::count(count, "student"),
            false => words::list(named.chain(more), "and"),
        };
        if count > 1 { format!("{who}, with the same answer") } else { who }
    }

    /// The part's written answer, and the student's files if any of its checks is about them.
    fn listings(
        &self,
        marking: &Marking,
        sources: &Sources,
        target: &Target,
        disguise: &Disguise,
    ) -> Result<Vec<Listing>> {
        let Some(part) = self.class.scheme.part_of(target) else { return Ok(Vec::new()) };
        let listing = |file: &str, text: &str, is_main: bool| Listing {
            file: file.to_owned(),
            original: text.to_owned(),
            name: disguise.text(file),
            text: disguise.text(text),
            language: language::by_ending(file),
            is_main,
        };
        let answers = self.book.answers(marking)?;
        let answer = answers.as_ref().and_then(|own| own.by_part.get(&part.id));
        let mut listings = Vec::from_iter(answer.map(|text| listing("", text, true)));
        if marking.judges_files(&part.id) {
            let starters = self.class.scheme.starters.values().flat_map(files::Files::iter);
            let starters: Vec<&str> = starters.map(|(_, text)| text.trim()).collect();
            let has_code = sources.files.paths().any(language::is_code);
            listings.extend(
                sources.files.iter().filter(|(path, _)| !path.ends_with(".ipynb")).map(
                    |(path, text)| {
                        let is_work =
                            if has_code { language::is_code(path) } else { answer.is_none() };
                        listing(path, text, is_work && !starters.contains(&text.trim()))
                    },
                ),
            );
        } else if let Some(file) =
            answers.as_ref().map(|own| &own.file).filter(|_| answer.is_none())
        {
            // The answer may be under a heading that was not recognised.
            listings.extend(sources.files.get(file).map(|text| listing(file, text, false)));
        }
        listings.sort_by_key(|own| !own.is_main);
        Ok(listings)
    }
}

fn notes(grade: &StudentGrade, target: &Target) -> Vec<String> {
    let doubtful = grade.doubtful_in(target).map(|decision| {
        format!("{} since this was decided. It was {decision}", grade.what_changed(decision))
    });
    let disputed = grade.disputed().filter(|own| grade.whole(&own.target) == *target).map(|own| {
        format!("{} decided otherwise, in a share. Enter keeps the mark as it is here. Theirs was {own}", own.by)
    });
    let orphaned = grade.orphaned().filter(|own| own.target == *target).map(|decision| {
        format!(
            "The exercise no longer has {target}, so this does not count. `m PART` moves it to \
             another part, and Enter drops it. It was {decision}"
        )
    });
    let undecided = grade.undecided().filter(|own| own == target).map(|own| match own {
        Target::Draft => "Moodle has this as a draft that was never submitted. Enter counts it, and a mark replaces its total.",
        _ => "The LMS flags this as late, and does not say how late. Type the days, such as `2d`, or the marks to deduct. Enter deducts nothing.",
    });
    let overruled =
        grade.is_overruled(target).then_some("A manual mark on the total overrules this.");
    (doubtful.chain(disputed).chain(orphaned))
        .chain(undecided.chain(overruled).map(str::to_owned))
        .chain(grade.doubts().iter().cloned())
        .chain(grade.why_unmarked())
        .collect()
}
