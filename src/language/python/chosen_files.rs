//! Choosing which of a submission's files to import, and which to run as the program.

use std::collections::BTreeMap;

use super::{DESCRIPTOR, ID};
use crate::base::error::Result;
use crate::base::files::{self, Files};
use crate::base::text::words::plain;
use crate::language::select;
use crate::model::exercise::{Exercise, Wording};

pub struct ChosenFiles {
    /// The student's files that the marked code is in or imports, directly or not.
    pub own: Files,
    /// The starter's files that have nothing to fill in, where they are untouched or missing.
    pub supplied: Files,
    /// The files that define what is marked.
    pub entries: Vec<String>,
    pub main: Option<String>,
    /// Each module that the tests use, and the file that stands for it, if one was handed in.
    pub modules: Modules,
    pub notes: Vec<String>,
}

pub type Modules = BTreeMap<String, Option<String>>;

impl ChosenFiles {
    pub fn new(exercise: &Exercise, submitted: &Files, tests: &Files) -> Result<Self> {
        let stub = select::candidates(&DESCRIPTOR, &exercise.stub(ID));
        let (all, mut notes) =
            without_spare_starters(&select::candidates(&DESCRIPTOR, submitted), &stub);
        let is_replaced = |name: &str| all.paths().any(|path| files::name_of(path) == name);
        let fixed = exercise.supplied(ID);
        let supplied = stub.iter().filter(|(path, text)| {
            (fixed.get(path).is_some() || !DESCRIPTOR.is_task(text)) && !is_replaced(path)
        });
        let supplied: Files = supplied.collect();

        let main = exercise.interface.program().map(|_| main(&all, &supplied, &stub));
        let main = main.transpose()?.flatten();
        let mut entries = entries(exercise, &all, &supplied, &stub);
        let modules = modules_under_test(tests, [&all, &supplied, &stub], &mut notes)?;
        // A module that the tests import only later, or run as a script, is left for them to load.
        let is_imported_first = |module: &str| {
            let lines = tests
                .iter()
                .flat_map(|(_, text)| text.lines())
                .filter(|line| !line.starts_with([' ', '\t']));
            let path = format!("{}.py", module.replace('.', "/"));
            tests.get(&path).is_some() || imports(&lines.collect::<Vec<_>>().join("\n"), &path)
        };
        let tested = modules.iter().filter_map(|(module, path)| Some((module, path.clone()?)));
        let (first, later): (Vec<_>, Vec<_>) =
            tested.partition(|(module, _)| is_imported_first(module));
        for (_, path) in first {
            entries.extend((!entries.contains(&path)).then_some(path));
        }
        let roots = entries.iter().chain(&main).cloned().chain(later.into_iter().map(|own| own.1));
        let own = reached(&all, &supplied, roots.collect());
        let unused = all.paths().filter(|path| own.get(path).is_none());
        let unused = select::note_unused(unused);
        if let Some(main) = main.as_ref().filter(|_| unused.is_some()) {
            notes.push(format!("{main} was run as the program."));
        }
        notes.extend(unused);
        Ok(Self { own, supplied, entries, main, modules, notes })
    }
}

/// `shop.cart` for `shop/cart.py`, `shop` for `shop/__init__.py`, and `lab` for a notebook's code.
pub fn module_of(path: &str) -> String {
    let path = path.trim_end_matches(".py").trim_end_matches(".ipynb");
    path.trim_end_matches("/__init__").replace('/', ".")
}

/// The starter's modules that the tests mention, each with the student's file that is most like it.
fn modules_under_test(
    tests: &Files,
    [own, supplied, stub]: [&Files; 3],
    notes: &mut Vec<String>,
) -> Result<Modules> {
    let mut modules = Modules::new();
    for (wanted, starter) in stub.iter() {
        let module = module_of(wanted);
        let name = module.rsplit('.').next().unwrap_or_default();
        let mentions = |(path, text): (&str, &str)| {
            module_of(path) == module || text.split(|c| !is_in_name(c)).any(|word| word == name)
        };
        if !tests.iter().any(mentions) {
            continue;
        }
        let tasks: Vec<&str> =
            starter.lines().filter(|line| !line.starts_with(' ')).filter_map(defined_by).collect();
        let likeness = |(path, text): select::File| {
            let (own, is_free) = (module_of(path), stub.get(files::name_of(path)).is_none());
            let last = own.rsplit('.').next().unwrap_or_default();
            let is_test = last.starts_with("test_") || last.ends_with("_test");
            let does_a_task = text.lines().filter_map(defined_by).any(|own| tasks.contains(&own));
            let ways = [
                own == module,
                own.ends_with(&format!(".{module}")),
                last == name,
                is_free && !is_test && does_a_task && plain(last).starts_with(&plain(name)),
                is_free && !is_test && (does_a_task || plain(last).starts_with(&plain(name))),
            ];
            ways.iter().position(|fits| *fits)
        };
        let alike = own.iter().filter(|file| likeness(*file).is_some());
        let found = select::best(alike, likeness, |_| true)?;
        if let Some(path) = found.filter(|path| !module_of(path).ends_with(name)) {
            notes.push(format!("{path} was marked as {wanted}."));
        }
        modules
            .insert(module.clone(), found.or(supplied.get(wanted).map(|_| wanted)).map(Into::into));
    }
    Ok(modules)
}

fn without_spare_starters(submitted: &Files, stub: &Files) -> (Files, Vec<String>) {
    let is_starter = |text: &str| select::is_starter(text, stub);
    let mut own: Files = submitted.iter().filter(|(_, text)| !is_starter(text)).collect();
    let mut notes = Vec::new();
    for (path, text) in
        submitted.iter().filter(|(_, text)| is_starter(text) && DESCRIPTOR.is_task(text))
    {
        // An untouched starter is a spare copy if another file defines one of the same names.
        let tasks: Vec<&str> = text.lines().filter_map(defined_by).collect();
        let takes_over = |(_, other): (&str, &str)| {
            tasks.is_empty() || other.lines().filter_map(defined_by).any(|own| tasks.contains(&own))
        };
        let is_spare = own.iter().any(takes_over);
        if is_spare {
            notes.push(select::note_spare_starter(path));
        } else {
            own.insert(path, text);
        }
    }
    (own, notes)
}

/// The name that a line defines, or assigns to or into. It works on text, which may not parse.
fn defined_by(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let defined = ["def ", "async def ", "class "].iter().find_map(|word| line.strip_prefix(word));
    let rest = defined.unwrap_or(line.trim_start_matches("self.")).trim_start();
    let (name, after) = rest.split_at(rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()));
    let is_assigned = after.trim_start().starts_with(['=', ':', '[', '.']);
    (!name.is_empty() && (defined.is_some() || is_assigned)).then_some(name)
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The files that define a marked name, with the starter's own first. A name that none defines may
/// be imported from somewhere, so then every file that mentions it counts.
fn entries(exercise: &Exercise, own: &Files, supplied: &Files, stub: &Files) -> Vec<String> {
    let names = Wording::new(&exercise.manifest, ID).names;
    let steps = if exercise.has_module() { 2 } else { 1 };
    let marked = names.iter().filter(|(key, name)| {
        exercise.has_module()
            || exercise.interface.functions.iter().any(|own| own.key() == **key && !name.is_empty())
    });
    let (fixed, mut entries) = (exercise.supplied(ID), Vec::new());
    for name in marked.flat_map(|(_, name)| name.split('.').take(steps)).map(plain) {
        let those = |has_it: &dyn Fn(&str) -> bool| -> Vec<&str> {
            let all = own.iter().chain(supplied.iter());
            all.filter(|(_, text)| has_it(text)).map(|(path, _)| path).collect()
        };
        let defines = |line: &str| {
            let is_at_top =
                !line.starts_with([' ', '\t']) || line.contains("def ") || line.contains("class ");
            defined_by(line).is_some_and(|own| plain(own) == name) && (is_at_top || steps > 1)
        };
        let mut defining = those(&|text| text.lines().any(defines));
        // What is supplied cannot be replaced by defining it again elsewhere.
        if defining.iter().any(|path| fixed.get(path).is_some()) {
            defining.retain(|path| fixed.get(path).is_some());
        }
        entries.extend(match defining.is_empty() {
            true => those(&|text| text.split(|c| !is_in_name(c)).any(|word| plain(word) == name)),
            false => defining,
        });
    }
    entries.sort_by_key(|path| {
        (own.get(path).is_none(), stub.get(files::name_of(path)).is_none(), *path)
    });
    entries.dedup();
    entries.into_iter().map(str::to_owned).collect()
}

/// Whether `text` may import the file at `path`, or the package that it begins.
fn imports(text: &str, path: &str) -> bool {
    let module = files::name_of(path.trim_end_matches(".py").trim_end_matches("/__init__"));
    let mut is_continued = false;
    text.lines().map(str::trim).any(|line| {
        let is_import =
            is_continued || line.split(|c| !is_in_name(c)).any(|word| word.contains("import"));
        is_continued = is_import && line.ends_with(['(', ',', '\\']);
        is_import && line.split(|c| !is_in_name(c)).any(|word| word == module)
    })
}

/// The files of `own` that are in `paths`, or that those import, directly or not.
fn reached(own: &Files, supplied: &Files, paths: Vec<String>) -> Files {
    let paths = select::closure(paths, String::eq, |path| {
        let text = own.get(path).or(supplied.get(path)).unwrap_or_default();
        let is_its_package = |other: &str| {
            other.strip_suffix("__init__.py").is_some_and(|folder| path.starts_with(folder))
        };
        let others = own.paths().chain(supplied.paths());
        others
            .filter(|other| is_its_package(other) || imports(text, other))
            .map(Into::into)
            .collect()
    });
    own.iter().filter(|(path, _)| paths.iter().any(|known| known == path)).collect()
}

/// The file to run as the program: the one with the starter's name, or else one that no other imports.
fn main(own: &Files, supplied: &Files, stub: &Files) -> Result<Option<String>> {
    let all = || own.iter().chain(supplied.iter());
    let is_test = |path: &str| {
        files::name_of(path).starts_with("test_") && stub.get(files::name_of(path)).is_none()
    };
    let is_imported = |path: &str| {
        all().any(|(other, text)| other != path && !is_test(other) && imports(text, path))
    };
    // `marks_fixed.py` may be meant in place of `marks.py`, and `marks_old.py` is not.
    let is_named_like_it = |path: &str| {
        let name = files::name_of(path).to_lowercase();
        let is_spare =
            ["old", "bak", "backup", "test", "draft"].iter().any(|word| name.contains(word));
        let mut stems = stub.paths().map(|own| own.trim_end_matches(".py").to_lowercase());
        stub.get(files::name_of(path)).is_some()
            || (!is_spare && stems.any(|stem| name.starts_with(&stem)))
    };
    let is_the_starters =
        |path: &str| stub.paths().count() == 1 && stub.get(files::name_of(path)).is_some();
    let rank = |path: &str| {
        let is_helper = is_imported(path)
            && !(is_the_starters(path)
                && own.get(path).is_some_and(|text| text.contains("__main__")));
        (is_helper, own.get(path).is_none(), !is_named_like_it(path), is_test(path))
    };
    let files = all().filter(|(_, text)| !text.trim().is_empty());
    Ok(select::best(files, |(path, _)| rank(path), |_| true)?.map(str::to_owned))
}
