//! The interpreter, and the folder that holds the driver and an exercise's adapter.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::{ID, packages};
use crate::base::error::{Error, Result};
use crate::base::files::{Files, fingerprint};
use crate::base::sandbox::run_trusted;
use crate::language::cache::CacheFolder;
use crate::language::locate::{home_of, libraries_of, on_path, resolved, stamp, version_numbers};
use crate::language::{Executable, Installed, bare_command};
use crate::model::exercise::Exercise;

const OLDEST: [u32; 2] = [3, 9];
const START: &str = "start.py";
/// Prints Python's real path and version. A virtual environment gives its base interpreter.
const WHERE_AND_WHICH: &str = "import os, sys; \
    print(os.path.realpath(getattr(sys, '_base_executable', sys.executable))); \
    print(sys.version.split()[0])";
/// The first argument, if there is one, is the folder of the exercise's packages.
const ADD_PACKAGES: &str = "import site, sys\n\nlist(map(site.addsitedir, sys.argv[1:]))\n";
static DRIVER: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/python/grader_driver");

/// The hash seed fixes the order of sets. Python is run without `-I`, which would ignore these.
const ENVIRONMENT: &[(&str, &str)] = &[
    ("PYTHONHASHSEED", "0"),
    ("PYTHONUTF8", "1"),
    ("PYTHONWARNINGS", "ignore"),
    // Numerical libraries would start a thread for each core, and plots would want a screen.
    ("OPENBLAS_NUM_THREADS", "1"),
    ("OMP_NUM_THREADS", "1"),
    ("MPLBACKEND", "Agg"),
    ("MPLCONFIGDIR", ".grader-plots"),
];

/// What the standard library reads, where it exists.
const SYSTEM_TABLES: [&str; 8] = [
    "/etc/mime.types",
    "/etc/apache2/mime.types",
    "/etc/httpd/mime.types",
    "/etc/httpd/conf/mime.types",
    "/usr/local/etc/mime.types",
    "/etc/os-release",
    "/etc/ssl/openssl.cnf",
    "/usr/share/locale",
];

pub struct Interpreter {
    python: PathBuf,
    /// The driver's cache entry, keyed by the interpreter, the driver and the adapter.
    pub folder: PathBuf,
    /// The folder of the exercise's packages, if it has any.
    pub packages: Option<PathBuf>,
}

/// The first Python on the PATH that is new enough.
pub fn locate() -> Result<Installed> {
    let chosen = stamp(&home_of("PYENV_ROOT", ".pyenv").join("version"));
    let settings = format!("{chosen} {:?}", std::env::var_os("PYENV_VERSION"));
    let mut problem = "no Python (`python3`) is on the PATH".to_owned();
    for proxy in ["python3", "python", "py"].into_iter().flat_map(on_path) {
        let found =
            resolved(&proxy, &settings, &["-X", "utf8", "-c", WHERE_AND_WHICH], |printed| {
                let mut lines = printed.lines();
                Some(Installed { path: lines.next()?.into(), version: lines.next()?.to_owned() })
            });
        match found? {
            Some(found) if version_numbers(&found.version)[..] >= OLDEST[..] => return Ok(found),
            Some(found) => {
                problem = format!("the Python here is {}, which is too old", found.version)
            }
            None => {}
        }
    }
    let [major, minor] = OLDEST;
    Err(Error::Machine(format!(
        "{problem}. Install Python {major}.{minor} or later from https://www.python.org and open a new terminal."
    )))
}

impl Interpreter {
    pub fn for_exercise(exercise: &Exercise) -> Result<Self> {
        let python = locate()?.path;
        let (mut files, mut adapters) = (Files::default(), Vec::new());
        if exercise.has_module() {
            files = exercise.file("python/adapter.py").map(|_| exercise.adapter(ID, ".py"))?;
            adapters.push("adapter");
        }
        if !exercise.is_plain_module() {
            adapters.push("grader_driver.general");
        }
        let adapters = adapters.join(", ");
        for (path, text) in
            Files::embedded(&DRIVER).iter().filter(|(path, _)| path.ends_with(".py"))
        {
            files.insert(format!("grader_driver/{path}"), text);
        }
        files.insert(
            START,
            format!(
                "{ADD_PACKAGES}import {adapters}\nfrom grader_driver.serve import main\n\nmain({adapters})\n"
            ),
        );
        let texts = files.iter().flat_map(|(path, text)| [path, text]);
        let cache = CacheFolder::open("python-drivers")?;
        let is_whole = |entry: &Path| files.paths().all(|path| entry.join(path).is_file());
        let folder =
            cache.entry(&fingerprint(texts.chain([&*stamp(&python)])), is_whole, |draft| {
                files.write_into(draft).map_err(|cause| cache.unusable(&cause))?;
                // Failure is ignored: without bytecode the driver only starts more slowly.
                let _ = run_trusted(
                    bare_command(&python).args(["-I", "-m", "compileall", "-q"]).arg(draft),
                );
                Ok(())
            })?;
        Ok(Self { packages: packages::install(exercise, &python)?, python, folder })
    }

    pub fn runtime(&self) -> Executable {
        let start = self.folder.join(START).display().to_string();
        let packages = self.packages.as_ref().map(|folder| folder.display().to_string());
        let tables = SYSTEM_TABLES.map(PathBuf::from).into();
        Executable {
            path: self.python.clone(),
            arguments: ["-s", "-S", "-B"]
                .map(Into::into)
                .into_iter()
                .chain([start])
                .chain(packages)
                .collect(),
            environment: ENVIRONMENT,
            reads: [
                libraries_of(&self.python),
                vec![self.folder.clone()],
                Vec::from_iter(self.packages.clone()),
                tables,
            ]
            .concat(),
        }
    }
}
