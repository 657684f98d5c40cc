//! One open exercise: the student's code, the game, and which program the game runs on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::exercise::Exercise;
use crate::language::Program;
use crate::play::{Session, View};
use crate::report::Report;
use crate::runner::{Marker, Request, Work};
use crate::submission::Sources;
use crate::terminal;

pub struct Desk {
    pub exercise: Arc<Exercise>,
    pub session: Session,
    code: Option<Code>,
    plays_own_code: bool,
    /// The sources that the session's program was built from, unless that is the reference.
    loaded: Option<Sources>,
}

struct Code {
    path: PathBuf,
    /// The last build, which is made only when it is needed.
    built: Option<(Sources, Arc<Work>)>,
}

impl Desk {
    pub fn new(exercise: Exercise, code: Option<PathBuf>, seed: Option<u64>) -> Result<Self> {
        if let Some(path) = &code {
            Sources::read(path, &exercise)?;
        }
        let exercise = Arc::new(exercise);
        let seed = seed.unwrap_or(exercise.manifest.seed);
        Ok(Self {
            session: Session::new(exercise.clone(), Program::reference(&exercise)?, seed),
            exercise,
            plays_own_code: code.is_some(),
            code: code.map(|path| Code { path, built: None }),
            loaded: None,
        })
    }

    pub fn code_path(&self) -> Option<&Path> {
        self.code.as_ref().map(|code| code.path.as_path())
    }

    pub fn plays_own_code(&self) -> bool {
        self.plays_own_code
    }

    pub fn use_reference(&mut self) -> Result<View> {
        let view = self.session.reload(Program::reference(&self.exercise)?)?;
        (self.plays_own_code, self.loaded) = (false, None);
        Ok(view)
    }

    pub fn use_own_code(&mut self) -> Result<View> {
        let (sources, work) = self.build()?;
        let program = work.program.clone().ok_or(Error::input(
            "your work has no code to play on. Type `use reference` to play on a correct program.",
        ))?;
        let view = self.session.reload(program)?;
        (self.plays_own_code, self.loaded) = (true, Some(sources));
        Ok(view)
    }

    /// Brings the game up to date with the student's files, and says whether they had changed.
    pub fn pick_up_edits(&mut self) -> Result<bool> {
        if !self.plays_own_code || Some(self.build()?.0) == self.loaded {
            return Ok(false);
        }
        let is_edit = self.loaded.is_some();
        self.use_own_code()?;
        Ok(is_edit)
    }

    /// Marks the student's work; or the reference, where there is none.
    pub fn mark(&mut self, only: Option<&str>) -> Result<Report> {
        self.exercise.manifest.select(only)?;
        let work = match self.code {
            Some(_) => self.build()?.1,
            None => Arc::new(Work::reference(&self.exercise)?),
        };
        terminal::progress("Marking…");
        let request = Request {
            seed: self.exercise.manifest.seed,
            only,
            replay: &|id| format!("replay {id}"),
        };
        let report = Marker::new(&self.exercise)?.mark(&work, &request)?;
        match report.fault() {
            Some(cause) => Err(Error::Machine(cause.to_owned())),
            None => Ok(report),
        }
    }

    fn build(&mut self) -> Result<(Sources, Arc<Work>)> {
        let code = self.code.as_mut().ok_or_else(|| no_code(&self.exercise))?;
        let sources = Sources::read(&code.path, &self.exercise)?;
        if let Some(built) = code.built.as_ref().filter(|(built, _)| *built == sources) {
            return Ok(built.clone());
        }
        terminal::progress("Compiling your code…");
        let work = Arc::new(Work::build(&self.exercise, &sources)?);
        Ok(code.built.insert((sources, work)).clone())
    }
}

fn no_code(exercise: &Exercise) -> Error {
    let name = exercise.name();
    Error::input(format!(
        "none of your code is open. Type `open {name} PATH` to name it."
    ))
}
