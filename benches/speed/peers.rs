//! Work to time, and the commands that mark or test it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::time;

/// Where Debian's `junit4` puts it. `JUNIT_CLASSPATH` names another place.
const JUNIT: &str = "/usr/share/java/junit4.jar";

/// A workspace that holds a reference solution, in a folder of its own.
pub struct Work {
    pub folder: PathBuf,
    /// The file that is edited, and what it held.
    file: PathBuf,
    original: String,
}

impl Work {
    pub fn new(scratch: &Path, exercise: &str, language: &str) -> Self {
        let folder = tempfile::tempdir_in(scratch).unwrap().keep();
        time(&mut grader(&folder, &["start", exercise, ".", "--lang", language]));
        let (inner, file) = match (language, exercise) {
            ("rust", _) => ("src", format!("{exercise}.rs")),
            ("python", _) => ("", format!("{exercise}.py")),
            (_, "pegs") => ("", "PegFirstClickState.java".into()),
            (_, "race") => ("", "Wallet.java".into()),
            _ => ("", "Main.java".into()),
        };
        copy(&format!("exercises/{exercise}/{language}/solution/{inner}"), &folder.join(inner));
        let _ = fs::remove_file(folder.join("answers.md"));
        Self::editing(folder, Path::new(inner).join(file))
    }

    /// The workspace in `folder`, where `file` is the one to edit.
    pub fn editing(folder: PathBuf, file: impl AsRef<Path>) -> Self {
        let file = folder.join(file);
        Self { original: fs::read_to_string(&file).unwrap(), file, folder }
    }

    /// Each number gives code that has not been compiled before.
    pub fn edit(&self, number: usize) {
        let mark = format!("{} {number}", self.folder.file_name().unwrap().display());
        fs::write(&self.file, made_distinct(&self.original, &self.file, &mark)).unwrap();
    }

    pub fn check(&self) -> Command {
        grader(&self.folder, &["check"])
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.folder).env_remove("CARGO_TARGET_DIR");
        command
    }

    /// Gives the Rust wheel tests that make the grader's checks.
    pub fn with_tests(self) -> Self {
        let main = self.folder.join("src/main.rs");
        fs::write(&main, fs::read_to_string(&main).unwrap() + "#[cfg(test)]\nmod tests;\n")
            .unwrap();
        fs::copy(repository("fixtures/bench/wheel_tests.rs"), self.folder.join("src/tests.rs"))
            .unwrap();
        self
    }

    /// Makes that the one exercise of a Rustlings course.
    pub fn in_rustlings(self) -> Self {
        let course = "format_version = 1\n[[exercises]]\nname = \"wheel\"\nhint = \"None.\"\n";
        fs::write(self.folder.join("info.toml"), course).unwrap();
        fs::create_dir(self.folder.join("exercises")).unwrap();
        fs::write(self.folder.join("exercises/wheel.rs"), "").unwrap();
        self
    }

    /// Compiles the Java wheel, and no tests.
    pub fn javac(&self) -> Command {
        self.command("javac", &["-d", ".classes", "Main.java", "GameWheel.java", "PrizeCard.java"])
    }

    /// Compiles it with its tests, and runs them.
    pub fn junit(&self) -> Option<Vec<Command>> {
        let junit = std::env::var_os("JUNIT_CLASSPATH").unwrap_or(JUNIT.into());
        if !std::env::split_paths(&junit).all(|jar| jar.exists()) {
            println!("\nSkipped JUnit: JUnit 4 is not in JUNIT_CLASSPATH.");
            return None;
        }
        let classes =
            std::env::join_paths(std::env::split_paths(&junit).chain([".classes".into()])).unwrap();
        let (mut javac, mut java) = (self.javac(), self.command("java", &[]));
        javac.arg("-cp").arg(&classes).arg(repository("fixtures/bench/WheelTest.java"));
        java.arg("-cp").arg(&classes).args(["org.junit.runner.JUnitCore", "WheelTest"]);
        Some(vec![javac, java])
    }
}

/// `code` with a definition that nothing else has.
pub fn made_distinct(code: &str, file: &Path, mark: &str) -> String {
    match file.extension().unwrap().to_str().unwrap() {
        "rs" => format!("{code}\npub fn mark() -> &'static str {{ {mark:?} }}\n"),
        "java" => format!("{code}\nclass Mark {{ String mark = {mark:?}; }}\n"),
        _ => format!("{code}\nMARK = {mark:?}\n"),
    }
}

/// `folder` is directly in the scratch folder, which holds the cache.
pub fn grader(folder: &Path, arguments: &[&str]) -> Command {
    let mut grader = Command::new(env!("CARGO_BIN_EXE_grader"));
    grader.args(arguments).current_dir(folder);
    grader
        .env("GRADER_CACHE", folder.with_file_name("cache"))
        .env("GRADER_DATA", folder.with_file_name("data"));
    grader
}

/// Says so if it is not.
pub fn is_installed(program: &str) -> bool {
    let is_found =
        Command::new(program).arg("--version").output().is_ok_and(|run| run.status.success());
    if !is_found {
        println!("\nSkipped {program}: it is not on the PATH.");
    }
    is_found
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn copy(from: &str, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(repository(from)).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
    }
}
