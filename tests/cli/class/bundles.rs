//! Each bundle's scripts, run in a copy of its platform's layout.

use std::process::Command;

use serde_json::{Value, json};

use super::*;

const HIDDEN: &str = "\n[[part.check]]\nid = \"summary.secret\"\nclaim = \"One more.\"\nmarks = 0.5\nhidden = true\ncases = ['main(\"31337\\n\")']\n";

fn with_hidden_check() -> Option<Scratch> {
    let scratch = classroom()?;
    scratch.write(
        "x/exercise.toml",
        format!("private-seed = 987654321\n{}{HIDDEN}", scratch.read("x/exercise.toml")),
    );
    Some(scratch)
}

fn script(scratch: &Scratch, folder: &str, program: &str, variables: &[(&str, &str)]) -> Run {
    let mut command = Command::new(scratch.path(program));
    command.current_dir(scratch.path(folder)).env("GRADER_CACHE", scratch.path("cache"));
    Run::of(command.envs(variables.iter().copied()), "")
}

fn unzipped(scratch: &Scratch, zip: &str, folder: &str) {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(scratch.path(zip)).unwrap()).unwrap();
    zip.extract(scratch.path(folder)).unwrap();
}

#[test]
fn a_gradescope_bundle_sets_up_marks_and_deducts_by_the_metadata() {
    let Some(scratch) = with_hidden_check() else { return };
    let flags = [
        "--for",
        "gradescope",
        "--out",
        "a.zip",
        "--late-penalty",
        "1",
        "--time-zone",
        "America/New_York",
    ];
    assert_eq!(scratch.run(&[&["package", "x"][..], &flags].concat()).code, 0);
    unzipped(&scratch, "a.zip", "autograder/source");
    std::fs::rename(
        scratch.path("autograder/source/run_autograder"),
        scratch.path("autograder/run_autograder"),
    )
    .unwrap();
    let setup = script(&scratch, "autograder", "autograder/source/setup.sh", &[]);
    assert_eq!(setup.code, 0, "{setup}");

    let results = |code: &str, created_at: &str, variables: &[(&str, &str)]| -> Value {
        let metadata = json!({"created_at": created_at, "assignment": {"due_date": "2026-03-07T17:00:00.000000-05:00"}});
        scratch.write("autograder/submission_metadata.json", metadata.to_string());
        scratch.write("autograder/submission/marks.py", code);
        let run = script(&scratch, "autograder", "autograder/run_autograder", variables);
        assert_eq!(run.code, 0, "{run}");
        serde_json::from_str(&scratch.read("autograder/results/results.json")).unwrap()
    };
    let on_time = "2026-03-07T16:59:00.000000-05:00";
    assert_eq!(results(RIGHT, on_time, &[])["score"], 5.5);
    let late = results(&nearly(), "2026-03-08T17:30:00.000000-04:00", &[]);
    insta::assert_snapshot!(format!("{late:#}"));
    assert!(results("", on_time, &[])["output"].as_str().unwrap().contains("nothing to mark"));

    // With no guard, the expected results are still out of a submission's reach.
    let path = scratch.path("autograder/source/exercise.zip");
    let spy = format!("import os\nif not os.path.exists({path:?}):\n    exec({RIGHT:?})\n");
    assert_eq!(results(&spy, on_time, &[("GRADER_GUARDS", "none")])["score"], 5.5);
    assert!(path.exists());
}

#[test]
fn a_classroom_50_bundle_writes_its_result_and_publishes_no_secret() {
    let Some(scratch) = with_hidden_check() else { return };
    assert_eq!(scratch.run(&["package", "x", "--for", "classroom50", "--out", "bundle"]).code, 0);
    // An unoptimised grader is too large to go in, and building one would take minutes.
    std::fs::copy(env!("CARGO_BIN_EXE_grader"), scratch.path("bundle/grader")).unwrap();
    unzipped(&scratch, "bundle/exercise.zip", "inside");
    assert!(
        !scratch.path("inside/python/solution").exists()
            && ["987654321", "31337", "summary.secret"]
                .iter()
                .all(|secret| !scratch.read("inside/exercise.toml").contains(secret))
    );
    let whole = ["package", "x", "--for", "classroom50", "--include-hidden", "--out", "whole"];
    assert!(scratch.run(&whole).stdout.contains("each mark counts as 10"));
    unzipped(&scratch, "whole/exercise.zip", "all");
    assert!(scratch.read("all/exercise.toml").contains("31337"));

    let scratch =
        scratch.with("repo/marks.py", nearly()).with("repo/result.json", "{\"score\": 99}");
    let names = [
        "CLASSROOM",
        "ASSIGNMENT",
        "ASSIGNMENT_TYPE",
        "OWNER",
        "SUBMISSION_TAG",
        "COMMIT_URL",
        "RELEASE_URL",
        "REVIEW_URL",
    ];
    let run = script(&scratch, "repo", "bundle/autograder.py", &names.map(|name| (name, name)));
    assert_eq!(run.code, 0, "{run}");
    let mut result: Value = serde_json::from_str(&scratch.read("repo/result.json")).unwrap();
    let time = result["datetime"].take().as_str().unwrap().replace(char::is_numeric, "0");
    assert_eq!(time, "0000-00-00T00:00:00Z");
    insta::assert_snapshot!(format!("{result:#}\n{}", scratch.read("repo/release-body.md")));

    scratch.write("bundle/exercise.zip", "damaged");
    assert_ne!(script(&scratch, "repo", "bundle/autograder.py", &[]).code, 0);
}

#[test]
fn a_fault_gives_gradescope_no_score() {
    let scratch = Scratch::new().with("road.py", read("exercises/road/python/solution/road.py"));
    let run = Run::of(
        scratch.command(&["check", "road", "road.py", "--format", "gradescope"]).env("PATH", ""),
        "",
    );
    assert_eq!(
        (run.code, &run.json()["score"], &run.json()["tests"]),
        (3, &Value::Null, &Value::Null)
    );
}

#[test]
fn prose_has_feedback_and_no_marks_on_gradescope_unless_they_are_accepted() {
    let answers =
        "## 1(a)\nAn array has a fixed size, and so has the road.\n## 1(d)\n1. Character\n";
    let scratch = Scratch::new().with("answers.md", answers);
    let check = ["check", "road", "answers.md", "--format", "gradescope"];
    let results = scratch.run(&check).json();
    let prose = &results["tests"][0];
    assert_eq!([&results["score"], &prose["score"], &prose["max_score"]], [1, 0, 0]);
    assert!(prose["output"].as_str().unwrap().contains("fixed size") && prose["status"].is_null());
    assert_eq!(scratch.run(&[&check[..], &["--accept-provisional"]].concat()).json()["score"], 2);

    let run = scratch.run(&["package", "road", "--for", "gradescope", "--out", "bundle"]);
    let said = run.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    let maxima = results["tests"].as_array().unwrap().iter().map(|test| test["max_score"].as_f64());
    let automatic = maxima.sum::<Option<f64>>().unwrap();
    let advice =
        format!("maximum to {automatic}, and set up {} for hand marking", 40.0 - automatic);
    assert!(said.contains(&advice), "{run}");
}

#[test]
fn set_up_finds_the_audited_version_of_python_or_fails_with_the_cause() {
    let Some(scratch) = classroom() else { return };
    assert_eq!(scratch.run(&["package", "x", "--for", "gradescope", "--out", "source"]).code, 0);
    let asked = ["-c", "import sys; print('%d.%d' % sys.version_info[:2], sys.executable)"];
    let found = Run::of(Command::new("python3").args(asked), "").stdout;
    let (version, python) = found.trim().split_once(' ').unwrap();
    // This machine has an older Python, and nothing can be installed on it.
    let program = |name: &str, line: &str| {
        let path = scratch.path(&format!("bin/{name}"));
        scratch.write(&format!("bin/{name}"), format!("#!/bin/sh\n{line}\n"));
        std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
    };
    program("python3", "echo Python 3.8.10");
    for name in ["apt-get", "sudo", "curl", "uv", &format!("python{version}")] {
        program(name, "exit 1");
    }
    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    let setup = || script(&scratch, "", "source/setup.sh", &[("PATH", &path)]);
    let run = setup();
    assert!(run.code == 1 && run.stderr.contains(&format!("needs python {version},")), "{run}");

    program(&format!("python{version}"), &format!("exec {python} \"$@\""));
    let run = setup();
    assert!(run.code == 0 && run.stdout.contains(python), "{run}");
}
