//! An exercise and the place of a student's work on it, which is read afresh whenever it is needed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text::words;
use crate::language::{self, Language, Sources};
use crate::marking::runner::{Request, reference};
use crate::marking::submission;
use crate::marking::written;
use crate::model::exercise::{Exercise, Part, Wording};
use crate::model::report::{CheckReport, PointReport, Report};
use crate::services::catalog;
use crate::services::progress::Progress;
use crate::services::workspace::Workspace;

const ANSWERS: &str = "answers.md";

#[derive(Clone)]
pub struct Assignment {
    pub exercise: Arc<Exercise>,
    /// The file, folder or zip with the student's work.
    pub work: Option<PathBuf>,
    /// Called with a description of a slow step, and with "" when the step is over.
    pub progress: fn(&str),
}

impl Assignment {
    pub fn new(exercise: Exercise, work: Option<PathBuf>) -> Self {
        Self { exercise: Arc::new(exercise), work, progress: |_| () }
    }

    /// An exercise with the student's workspace for it: one nearby, or where it was last checked.
    pub fn find(name: &str) -> Result<Self> {
        let here = Workspace::current()?.map(|workspace| workspace.folder);
        let beside = here.as_ref().map(|folder| folder.with_file_name(name));
        let remembered = catalog::module_named(name)
            .and_then(|_| Progress::load(name))
            .map(|progress| progress.work);
        for folder in [Some(PathBuf::from(name)), here, beside, remembered].into_iter().flatten() {
            let is_wanted = |workspace: &Workspace| {
                folder == Path::new(name) || workspace.exercise_name() == name
            };
            if let Some(workspace) = Workspace::at(&folder)?.filter(is_wanted) {
                return Ok(Self::new(workspace.exercise()?, Some(workspace.folder)));
            }
        }
        Ok(Self::new(catalog::open(name)?, None))
    }

    /// The language of the student's work, or else the exercise's first.
    pub fn language(&self) -> Result<&'static dyn Language> {
        let own =
            self.sources().ok().flatten().and_then(|sources| sources.language(&self.exercise));
        own.map_or_else(|| language::chosen(&self.exercise, None), Ok)
    }

    pub fn wording(&self) -> Wording {
        let own =
            self.language().map(|language| Wording::new(&self.exercise.manifest, language.id()));
        own.unwrap_or_default()
    }

    /// The brief in the student's language, or its section for one part.
    pub fn brief(&self, part: Option<&Part>) -> Result<Option<String>> {
        let brief = language::brief(&self.exercise, self.language()?)?;
        Ok(match part {
            Some(part) => {
                written::section(&brief, &written::Heading::all(&self.exercise.manifest), part.id())
            }
            None => Some(brief),
        })
    }

    /// Marks the student's work, if there is any.
    pub fn mark(&self, only: Option<&str>) -> Result<Option<Report>> {
        self.exercise.manifest.select(only)?;
        self.sources()?.map(|sources| self.mark_sources(&sources, only)).transpose()
    }

    pub fn mark_sources(&self, sources: &Sources, only: Option<&str>) -> Result<Report> {
        (self.progress)("Marking…");
        catalog::marker_for(&self.exercise)?.build_and_mark(sources, &self.request(only))
    }

    pub fn mark_reference(&self, only: Option<&str>) -> Result<Report> {
        let work = reference::to_mark(&self.exercise)?;
        catalog::marker_for(&self.exercise)?.mark(&work, &self.request(only))?.unless_faulty()
    }

    /// The hints for the mistake that `report` tells of, and then those of its check.
    pub fn hints_for(&self, report: &CheckReport) -> Vec<String> {
        let mut all: Vec<String> =
            report.failure.iter().flat_map(|failure| failure.explanation.hints.clone()).collect();
        let missed = report.points.iter().filter_map(|point| match point {
            PointReport::Missed { prompt } => Some(prompt.clone()),
            PointReport::Earned { .. } => None,
        });
        let mut checks = self.exercise.manifest.checks().map(|(_, check)| check);
        let check = checks.find(|check| check.id() == report.id && report.points.is_empty());
        let prompts = check.iter().flat_map(|own| own.points()).map(|point| point.prompt.clone());
        let general = check.iter().flat_map(|own| self.wording().hints(&own.hints));
        for hint in missed.chain(general).chain(prompts) {
            if !all.contains(&hint) {
                all.push(hint);
            }
        }
        all
    }

    /// Marks always use the exercise's own seed, whichever one the game is on.
    fn request<'a>(&self, only: Option<&'a str>) -> Request<'a> {
        Request { seed: self.exercise.manifest.seed, only, replay: &|id| format!("replay {id}") }
    }

    /// The work, with the answers that lie beside a single file or in the current folder.
    pub fn sources(&self) -> Result<Option<Sources>> {
        let mut sources =
            self.work.as_ref().map(|path| Sources::read(path, &self.exercise)).transpose()?;
        if let Some(path) = self.loose_answers().filter(|path| path.is_file()) {
            let text = files::read(&path, self.exercise.manifest.limits.into(), language::is_code)?
                .files
                .get(ANSWERS)
                .unwrap_or_default()
                .to_owned();
            sources.get_or_insert_default().files.insert(ANSWERS, text);
        }
        Ok(sources)
    }

    /// Where an answer is saved.
    pub fn answers_path(&self) -> Result<PathBuf> {
        let (None, Some(work)) = (self.loose_answers(), &self.work) else {
            return Ok(self.loose_answers().unwrap_or(ANSWERS.into()));
        };
        if work.is_dir() {
            let sources = Sources::read(work, &self.exercise)?;
            let path = sources.answers(&self.exercise)?.map_or(ANSWERS, |(path, _)| path);
            return match submission::word_file_of(path) {
                Some(document) => Err(Error::input(format!(
                    "your answers are in {document}, which cannot be changed from here. Edit them there."
                ))),
                None => Ok(work.join(path)),
            };
        }
        match has_ending(work, "zip") {
            true => Err(Error::input(
                "answers cannot be saved into a zip. Unpack it, and open the folder.",
            )),
            false if has_ending(work, "docx") => {
                Err(Error::input("answers cannot be saved into a Word file. Edit them there."))
            }
            false => Ok(work.clone()),
        }
    }

    /// Where the answers belong, if that is outside the work itself.
    fn loose_answers(&self) -> Option<PathBuf> {
        let is_code = |path: &Path| {
            path.is_file()
                && !["zip", "md", "txt", "docx"].iter().any(|ending| has_ending(path, ending))
        };
        match &self.work {
            _ if !self.exercise.manifest.takes_writing() => None,
            None => Some(ANSWERS.into()),
            Some(path) => is_code(path).then(|| path.with_file_name(ANSWERS)),
        }
    }

    /// The id of the part or check that `typed` names, as `1b-iii` or as `1(b)(iii)`.
    pub fn id(&self, typed: &[&str]) -> Result<Option<String>> {
        if typed.is_empty() {
            return Ok(None);
        }
        let (typed, manifest) = (typed.join(" "), &self.exercise.manifest);
        let ids = manifest.ids();
        let exact = ids.iter().find(|id| **id == typed);
        let loose = || ids.iter().find(|id| written::is_same_number(id, &typed));
        let id = exact.or_else(loose).map_or(typed.clone(), |id| id.to_string());
        manifest.select(Some(&id))?;
        Ok(Some(id))
    }

    /// The part that `typed` names, or that holds the check which it names.
    pub fn part(&self, typed: &[&str]) -> Result<Option<&Part>> {
        let id = self.id(typed)?;
        Ok(id.and_then(|id| self.exercise.manifest.parts.iter().find(|part| part.has_id(&id))))
    }

    pub fn no_work(&self) -> Error {
        let name = words::shell_word(self.exercise.name());
        Error::input(format!(
            "you have no code here yet. Type `begin` to get a starter, or `open {name} PATH` to name your work."
        ))
    }
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}
