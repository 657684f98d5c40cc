//! Opening an exercise, and finding the code that marks it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::base::error::{Error, Result};
use crate::base::files::{self, Files};
use crate::base::text::words;
use crate::marking::declared::{self, NoModule};
use crate::marking::diagnosis::mistakes;
use crate::marking::module::Module;
use crate::marking::runner::Marker;
use crate::marking::suite;
use crate::model::exercise::{Bundled, Exercise, MANIFEST};
use crate::{exercises, language};

/// The folders of an exercise whose data is kept byte for byte.
const DATA_FOLDERS: [&str; 4] = ["supplied", "tests", "files", "lib"];

pub static BUNDLED: LazyLock<Vec<Bundled>> =
    LazyLock::new(|| exercises::ALL.iter().map(|(files, _)| *files).collect());

/// The names of the bundled exercises.
pub fn names() -> Vec<&'static str> {
    BUNDLED.iter().map(|own| own.name).collect()
}

pub fn module_named(name: &str) -> Option<&'static dyn Module> {
    exercises::ALL.iter().find(|(files, _)| files.name == name).map(|(_, module)| *module)
}

pub fn module_of(exercise: &Exercise) -> &'static dyn Module {
    module_named(exercise.module_name()).unwrap_or(&NoModule)
}

pub fn marker_for(exercise: &Exercise) -> Result<Marker<'_>> {
    let mut scenarios = module_of(exercise).scenarios(exercise)?;
    scenarios.extend(declared::scenarios(exercise)?);
    let marker = Marker::new(
        exercise,
        scenarios,
        Box::new(suite::Suites::default()),
        Box::new(declared::Listings),
    )?;
    Ok(marker.with_mistake_finder(Box::new(mistakes::BySample::default())))
}

/// Opens a folder, a zip or a bundled name.
pub fn open(name: &str) -> Result<Exercise> {
    let path = Path::new(name);
    let is_zip = path.is_file() && files::is_zip(path);
    if path.join(MANIFEST).is_file() || is_zip {
        return read(path);
    }
    // Unpacking a zip often adds a folder around what it holds.
    let inside = std::fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let inside: Vec<PathBuf> = inside
        .filter(|own| !files::is_clutter(&own.file_name().unwrap_or_default().to_string_lossy()))
        .collect();
    if let [only] = &inside[..]
        && only.join(MANIFEST).is_file()
    {
        return read(only);
    }
    if names().contains(&name) {
        return bundled(name);
    }
    if path.ends_with(MANIFEST) && path.is_file() {
        let folder = path.parent().filter(|own| *own != Path::new("")).unwrap_or(Path::new("."));
        let folder = words::shell_word(&folder.to_string_lossy());
        return Err(Error::input(format!("an exercise is a whole folder. Name that: `{folder}`.")));
    }
    if path.exists() {
        return Err(Error::input(format!(
            "{name} is not an exercise: it has no {MANIFEST}. \
                 To mark it, name the exercise first: `grader check EXERCISE {}`.",
            words::shell_word(name)
        )));
    }
    Err(unknown(name))
}

/// Like [`open`], for an instructor, who needs the solution and every check.
pub fn open_whole(name: &str) -> Result<Exercise> {
    Some(open(name)?).filter(|exercise| !exercise.is_handout()).ok_or_else(|| {
            Error::input(format!(
                "{name} is a students' handout, with no solution or hidden check. Name the exercise that it was made from."
            ))
        })
}

pub fn bundled(name: &str) -> Result<Exercise> {
    let own = BUNDLED.iter().find(|own| own.name == name).ok_or_else(|| unknown(name))?;
    from_files(own.files(), None)
}

pub fn all_bundled() -> Result<Vec<Exercise>> {
    names().into_iter().map(bundled).collect()
}

pub fn read(path: &Path) -> Result<Exercise> {
    let files::Found { mut files, data, .. } =
        files::read(path, files::ReadLimits::FOR_AN_EXERCISE, language::is_code)?;
    for (path, bytes) in data {
        let is_in = |folders: &[&str]| path.split('/').any(|step| folders.contains(&step));
        let is_beside_code = is_in(&["stub", "solution"]) && files.get(&path).is_none();
        if is_beside_code && !bytes.contains(&0) {
            files.insert(path, files::decode(&bytes));
        } else if is_beside_code || (is_in(&DATA_FOLDERS) && !language::is_code(&path)) {
            files.insert_bytes(&path, &bytes);
        }
    }
    let manifests = files.paths().filter(|path| files::name_of(path) == MANIFEST);
    let Some(manifest) = manifests.min_by_key(|path| path.len()) else {
        return Err(Error::input(format!(
            "{} is not an exercise: it has no {MANIFEST}. `grader list` shows the exercises.",
            path.display()
        )));
    };
    let files = match files::folder_of(manifest).strip_suffix('/') {
        Some(wrapper) => files.under(wrapper),
        None => files,
    };
    let exercise = from_files(files, Some(path.to_owned()))?;
    refuse_edited_checks(&exercise)?;
    Ok(exercise)
}

/// `path` is where the files were read from, for messages.
pub fn from_files(files: Files, path: Option<PathBuf>) -> Result<Exercise> {
    let mut exercise = Exercise::parse(files, path, &BUNDLED)?;
    language::validate(&exercise)?;
    declared::validate(&exercise)?;
    suite::validate(&exercise)?;
    mistakes::validate(&exercise)?;
    if exercise.has_signatures() {
        declared::bind(&mut exercise);
    }
    Ok(exercise)
}

/// Refuses an edited copy of a module's code. That is linked into the binary, so the edit would
/// silently do nothing.
fn refuse_edited_checks(exercise: &Exercise) -> Result<()> {
    let linked = exercise.original().map(Bundled::files).unwrap_or_default();
    let edited = exercise.files.iter().find(|(path, text)| {
        !path.contains('/')
            && linked.get(path).is_some_and(|own| path.ends_with(".rs") && own != *text)
    });
    match edited {
        None => Ok(()),
        Some((path, _)) => Err(Error::input(format!(
            "{} differs from the checks built into this grader. \
                 Undo the edit, or rebuild the grader with it (`cargo run -- check …`).",
            exercise.shown(path)
        ))),
    }
}

fn unknown(name: &str) -> Error {
    if files::is_zip(Path::new(name)) {
        return Error::input(format!("there is no file {name}. Give its path from this folder."));
    }
    let last = Path::new(name).file_name().unwrap_or_default();
    let here = files::folders_with(MANIFEST);
    let known: Vec<&str> = here.iter().map(String::as_str).chain(names()).collect();
    let suggestion = words::suggestion(&last.to_string_lossy(), &known);
    Error::input(format!("there is no exercise `{name}`. {suggestion}"))
}
