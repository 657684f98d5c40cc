//! A scratch folder to run the grader in.

use std::fmt;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// Where `.ci/tools` puts pytest. No test lets pip use the network.
pub const WHEELS: &str = "target/wheels";

pub struct Scratch(TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read(path: &str) -> String {
    fs::read_to_string(repository(path)).unwrap()
}

pub fn solution(exercise: &str) -> String {
    read(&format!("exercises/{exercise}/rust/solution/src/{exercise}.rs"))
}

pub fn wrong_sample(exercise: &str, name: &str) -> String {
    let all: toml::Table =
        read(&format!("exercises/{exercise}/samples/expected.toml")).parse().unwrap();
    match all["wrong"][&format!("{name}.rs")].get("edit") {
        Some(edit) => {
            let [from, to] = ["from", "to"].map(|key| edit[key].as_str().unwrap());
            edited(&solution(exercise), from, to)
        }
        None => read(&format!("exercises/{exercise}/samples/wrong/{name}.rs")),
    }
}

/// `text` with its first `from` replaced, which must be there.
pub fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from:?} is not in the text");
    text.replacen(from, to, 1)
}

/// `code` with `statement` at the start of the function `name`, on the same line.
pub fn starting_with(code: &str, name: &str, statement: &str) -> String {
    let function =
        ["(", "<"].iter().find_map(|next| code.find(&format!("fn {name}{next}"))).unwrap();
    let body = function + code[function..].find('{').unwrap() + 1;
    format!("{} {statement}{}", &code[..body], &code[body..])
}

/// Marks one file of code, in the given format.
pub fn mark(exercise: &str, code: &str, flags: &[&str]) -> Run {
    let file = format!("{exercise}.rs");
    Scratch::new().with(&file, code).run(&[&["check", exercise, &file], flags].concat())
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// For a static, which is never dropped. It is under `target`, and the next run removes it.
    pub fn kept(name: &str) -> Self {
        let parent = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let _ = fs::remove_dir_all(&parent);
        fs::create_dir_all(&parent).unwrap();
        Self(tempfile::tempdir_in(parent).unwrap())
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn with(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        self.write(path, edited(&self.read(path), from, to));
    }

    /// Copies a folder of the repository here.
    pub fn with_copy(self, from: &str, to: &str) -> Self {
        fs::read_dir(repository(from)).unwrap().fold(self, |scratch, entry| {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let (from, to) = (format!("{from}/{name}"), format!("{to}/{name}"));
            match repository(&from).is_dir() {
                true => scratch.with_copy(&from, &to),
                false => scratch.with(&to, fs::read(repository(&from)).unwrap()),
            }
        })
    }

    /// A copy of a bundled exercise, without its samples.
    pub fn with_exercise(self, exercise: &str, folder: &str) -> Self {
        assert_eq!(self.run(&["new", ".copy/copy", "--from", exercise]).code, 0);
        self.write(
            ".copy/copy/exercise.toml",
            read(&format!("exercises/{exercise}/exercise.toml")),
        );
        fs::rename(self.path(".copy/copy"), self.path(folder)).unwrap();
        self
    }

    /// Hands `edit` the id and the table of each check of the exercise in `folder`.
    pub fn edit_checks(&self, folder: &str, edit: impl Fn(&str, &mut toml::Table)) {
        let path = format!("{folder}/exercise.toml");
        let mut manifest: toml::Table = self.read(&path).parse().unwrap();
        for part in manifest["part"].as_array_mut().unwrap() {
            for check in part["check"].as_array_mut().unwrap() {
                let id = check["id"].as_str().unwrap().to_owned();
                edit(&id, check.as_table_mut().unwrap());
            }
        }
        self.write(&path, manifest.to_string());
    }

    /// Makes the checks whose ids start with `hanging` give up sooner.
    pub fn with_short_limit(self, folder: &str, hanging: &str) -> Self {
        self.edit_checks(folder, |id, check| {
            if id.starts_with(hanging) {
                let limits = toml::toml! { call-ms = 300 output-kib = 512 };
                check.insert("limits".into(), limits.into());
            }
        });
        self
    }

    /// Makes a declared exercise quick to mark, where its marks are not what a test is about.
    pub fn with_few_trials(self, folder: &str, trials: i64) -> Self {
        self.edit_checks(folder, |_, check| {
            if check.contains_key("generate") {
                check.insert("trials".into(), trials.into());
            }
        });
        self
    }

    pub fn with_zip(self, path: &str, files: &[(&str, &str)]) -> Self {
        let mut zip = zip::ZipWriter::new(fs::File::create(self.path(path)).unwrap());
        for (name, text) in files {
            zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
        self
    }

    /// Tests share one build cache, and nothing else.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grader"));
        command.args(arguments).current_dir(self.path(""));
        command.env("GRADER_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env("PIP_NO_INDEX", "1").env("PIP_FIND_LINKS", repository(WHEELS));
        // What `why` finds must not depend on how busy the machine is.
        command.env("GRADER_WHY_SECONDS", "120");
        command.env("GRADER_DATA", self.path(".data"));
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR").env_remove("GRADER_GUARDS");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments), "")
    }

    pub fn run_in(&self, folder: &str, arguments: &[&str]) -> Run {
        Run::of(self.command(arguments).current_dir(self.path(folder)), "")
    }

    /// A workspace for `exercise`, in a folder of that name, that holds `code`.
    pub fn with_workspace(self, exercise: &str, code: &str) -> Self {
        assert_eq!(self.run(&["start", exercise]).code, 0);
        self.with(&format!("{exercise}/src/{exercise}.rs"), code)
    }

    /// Pipes `script` into the REPL, in `folder`.
    pub fn repl(&self, folder: &str, arguments: &[&str], script: &str) -> Run {
        Run::of(
            self.command(&[&["repl"], arguments].concat()).current_dir(self.path(folder)),
            script,
        )
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["--format", "json"]].concat()).json()
    }
}

impl Run {
    pub fn of(command: &mut Command, input: &str) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self}"))
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in on_any_machine(&self.stdout).lines() {
            writeln!(f, "{}", line.trim_end())?;
        }
        write!(f, "{}[exit {}]", self.stderr, self.code)
    }
}

/// Output without what it says of this machine's confinement.
pub fn on_any_machine(output: &str) -> String {
    let mut output = output.to_owned();
    for (start, end) in [("note: Not enforced", ".\n"), (",\n  \"unenforced\"", "]")] {
        while let Some(at) = output.find(start) {
            output.replace_range(at..at + output[at..].find(end).unwrap() + end.len(), "");
        }
    }
    output
}

/// A JSON report's entry for one check.
pub fn check<'a>(report: &'a Value, id: &str) -> &'a Value {
    report["checks"].as_array().unwrap().iter().find(|check| check["id"] == id).unwrap()
}

/// The score of each part.
pub fn scores(report: &Value) -> Vec<f64> {
    let parts = report["parts"].as_array().unwrap().iter();
    parts.map(|part| part["score"].as_f64().unwrap()).collect()
}

/// The ids of a JSON report's checks that have this status.
pub fn with_status<'a>(report: &'a Value, status: &str) -> Vec<&'a str> {
    let checks = report["checks"].as_array().unwrap().iter();
    checks
        .filter(|check| check["status"] == status)
        .map(|check| check["id"].as_str().unwrap())
        .collect()
}

/// What a text report says about the first check that failed.
pub fn first_failure(report: &impl fmt::Display) -> String {
    let report = report.to_string();
    let mut lines = report.lines().skip_while(|line| !line.starts_with("  ✗"));
    let claim = lines.next().unwrap_or_else(|| panic!("nothing failed: {report}"));
    let details = lines.take_while(|line| line.is_empty() || line.starts_with("    "));
    let text: String =
        [claim].into_iter().chain(details).map(|line| format!("{}\n", line.trim_end())).collect();
    text.trim_end().to_owned() + "\n"
}
