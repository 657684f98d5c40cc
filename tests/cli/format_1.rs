//! What the first release stored opens whole. `fixtures/format-1` says how each file was made.

use std::process::Stdio;

use insta::assert_snapshot;
use rusqlite::Connection;

use crate::languages::*;
use crate::support::*;

const BOOK: &str = "out/gradebook.sqlite";

fn stored(path: &str) -> String {
    repository(&format!("fixtures/format-1/{path}")).display().to_string()
}

fn gradebook(name: &str) -> Scratch {
    let book = std::fs::read(stored(&format!("gradebooks/{name}/gradebook.sqlite"))).unwrap();
    Scratch::new().with(BOOK, book)
}

fn database(scratch: &Scratch) -> Connection {
    Connection::open(scratch.path(BOOK)).unwrap()
}

fn value<T: rusqlite::types::FromSql>(scratch: &Scratch, query: &str) -> T {
    database(scratch).query_row(query, [], |row| row.get(0)).unwrap()
}

fn assert_exports_as_before(scratch: &Scratch, name: &str) {
    let exports = std::fs::read_dir(stored(&format!("gradebooks/{name}/exports"))).unwrap();
    for export in exports.map(|entry| entry.unwrap().path()) {
        let file = export.file_name().unwrap().to_str().unwrap();
        let to = file.strip_prefix("grades.").or(file.strip_suffix(".csv")).unwrap();
        let run = scratch.run(&["export", "out", "--to", to, "--accept-provisional", "--out", "-"]);
        assert_eq!(run.stdout, std::fs::read_to_string(&export).unwrap(), "{}", run.stderr);
    }
}

/// All that can be read from the road gradebook, apart from its tables of marks.
fn shown(scratch: &Scratch) -> String {
    let review = Run::of(&mut scratch.command(&["review", "out"]), &"s\n".repeat(20));
    let mut shown = format!("{}\n{review}\n", scratch.run(&["show", "out", "12"]));
    for to in ["sources", "feedback", "report"] {
        assert_eq!(scratch.run(&["export", "out", "--to", to, "--accept-provisional"]).code, 0);
    }
    for path in
        ["sources/answers/Bo_Kim_12.md", "sources/python/starter.py", "sources/rust/starter.rs"]
    {
        shown +=
            &format!("{path}: {} lines\n", scratch.read(&format!("out/{path}")).lines().count());
    }
    assert!(scratch.read("out/feedback/Ann_Lee_11.html").contains("Say why the size matters."));
    assert!(scratch.read("out/report.html").contains("Point not made: "));
    shown
}

#[test]
fn each_gradebook_gives_the_same_marks_and_exports() {
    for name in ["road", "shop", "spin"] {
        let scratch = gradebook(name);
        assert_exports_as_before(&scratch, name);
        assert_eq!(value::<i64>(&scratch, "PRAGMA user_version"), 3);
    }
    let scratch = gradebook("spin");
    assert_eq!(scratch.run(&["export", "out", "--to", "report"]).code, 0);
    assert!(scratch.read("out/report.html").contains("end with &quot;It's a tie!"));
}

#[test]
fn a_gradebook_is_shown_reviewed_and_exported_without_its_exercise() {
    let before = shown(&gradebook("road"));
    assert_snapshot!(before);

    // The module is not linked, and a key is unknown, from before the migration.
    let scratch = gradebook("road");
    let change = r#"UPDATE contents SET json = replace(json, 'module = \"road\"', 'module = \"gone\"\nodd = 1')"#;
    database(&scratch).execute(change, []).unwrap();
    assert!(shown(&scratch) == before);
    let rerun = scratch.run(&["show", "out", "13", "--rerun", "--allow-unconfined"]);
    assert!(rerun.stderr.contains("unknown key `odd`"), "{rerun}");

    let emptied = "UPDATE contents SET json = '{}' WHERE hash IN (SELECT exercise FROM markings)";
    database(&scratch).execute(emptied, []).unwrap();
    assert!(shown(&scratch) == before);
    assert_exports_as_before(&scratch, "road");
}

#[test]
fn a_migrated_gradebook_is_marked_again_as_a_new_one_is_and_keeps_its_manual_marks() {
    if installed([Java, Python]).len() < 2 {
        return;
    }
    let scratch = gradebook("shop");
    let rerun = scratch.run(&["show", "out", "101", "--rerun", "--allow-unconfined"]);
    assert!(rerun.stdout.contains("with the same result"), "{rerun}");
    let queries = [
        "SELECT value FROM settings WHERE name = 'scheme'",
        "SELECT json FROM answers ORDER BY marking DESC",
        "SELECT group_concat(sql, ';' ORDER BY name) FROM sqlite_schema",
    ];
    let migrated = queries.map(|query| value::<String>(&scratch, query));

    scratch.run(&["show", "out", "101", "--files", "kept"]);
    for (name, number) in [("shop.py", 1), ("answers.md", 2)] {
        let text = scratch.read(&format!("kept/{name}"));
        scratch.write(&format!("class/leeann_101_{number}_{name}"), text);
    }
    let grade = ["grade", &stored("exercises/shop"), "class", "--allow-unconfined", "--out", "out"];
    assert_eq!(scratch.run(&grade).code, 0);
    let scores = |csv: &str| {
        let rows = csv.lines().map(|row| row.split(',').take(4).collect::<Vec<_>>().join(","));
        rows.collect::<Vec<_>>()
    };
    let before = std::fs::read_to_string(stored("gradebooks/shop/exports/grades.csv")).unwrap();
    assert_eq!(scores(&scratch.read("out/grades.csv")), scores(&before));

    std::fs::remove_dir_all(scratch.path("out")).unwrap();
    scratch.run(&grade);
    assert_eq!(queries.map(|query| value::<String>(&scratch, query)), migrated);
}

#[test]
fn a_migration_that_is_killed_leaves_format_1_and_the_next_one_finishes() {
    // Old markings are repeated, so that the migration writes to the file before it commits.
    let large = gradebook("road");
    let repeat = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 40000)
        INSERT INTO markings SELECT NULL, 'gone', at, exercise, work, seed, grader, '', ''
        FROM markings, n WHERE id = 1";
    database(&large).execute(repeat, []).unwrap();
    let original = std::fs::read(large.path(BOOK)).unwrap();
    let size = |scratch: &Scratch| scratch.path(BOOK).metadata().unwrap().len() as usize;

    let killed_midway = (0..5).find_map(|_| {
        let scratch = Scratch::new().with(BOOK, &original);
        let mut grader =
            scratch.command(&["show", "out", "12"]).stdout(Stdio::null()).spawn().unwrap();
        while size(&scratch) == original.len() && grader.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        grader.kill().unwrap();
        grader.wait().unwrap();
        (size(&scratch) > original.len() && scratch.path(&format!("{BOOK}-journal")).exists())
            .then_some(scratch)
    });
    let scratch = killed_midway.expect("no kill came in the middle of a migration");
    let journal = format!("{BOOK}-journal");
    let copy = [BOOK, &journal].iter().fold(Scratch::new(), |copy, path| {
        copy.with(path, std::fs::read(scratch.path(path)).unwrap())
    });
    assert_eq!(value::<i64>(&copy, "PRAGMA user_version"), 1);
    assert!(std::fs::read(copy.path(BOOK)).unwrap() == original);
    assert_exports_as_before(&scratch, "road");
}

#[cfg(target_os = "linux")]
#[test]
fn a_gradebook_on_a_read_only_disk_is_read_and_refuses_new_marks() {
    let scratch = gradebook("road");
    let script = "mount --bind out out && mount -o remount,ro,bind out || exit 77
        \"$1\" export out --to csv --out - && \"$1\" review out --set 11 total=1 --reason No.";
    let mut shell = std::process::Command::new("unshare");
    shell.args(["-rm", "sh", "-c", script, "sh", env!("CARGO_BIN_EXE_grader")]);
    let run = Run::of(shell.current_dir(scratch.path("")), "");
    if run.code == 77 || run.stderr.starts_with("unshare") {
        return skip("a read-only disk cannot be mounted here");
    }
    assert_eq!(run.stdout, read("fixtures/format-1/gradebooks/road/exports/grades.csv"));
    assert!(run.code == 2 && run.stderr.contains("Check its permissions"), "{run}");
}

#[test]
fn a_workspace_keeps_its_marks_and_its_progress() {
    for (name, language, score) in [("wheel", Rust, "9/10"), ("shop", Python, "7.5/12.5")] {
        if !language.is_installed() {
            continue;
        }
        let scratch =
            Scratch::new().with_copy(&format!("fixtures/format-1/workspaces/{name}"), "work");
        if matches!(language, Rust) {
            let manifest = scratch.path("work/Cargo.toml");
            std::fs::rename(manifest.with_extension("toml.txt"), manifest).unwrap();
        }
        let path = format!("progress/{name}.json");
        let mut progress: serde_json::Value =
            serde_json::from_str(&read(&format!("fixtures/format-1/{path}"))).unwrap();
        progress["work"] = scratch.path("work").canonicalize().unwrap().to_str().into();
        scratch.write(&format!(".data/{path}"), progress.to_string());

        let run = scratch.repl("work", &[], "status\ncheck\n");
        assert!(run.stdout.contains(&format!("░ {score}")), "{run}");
        assert!(run.stdout.contains(&format!("Score: {score}")), "{run}");
        assert!(!run.stdout.contains("Last time"), "{run}");
    }
}

#[test]
fn a_handout_starts_a_workspace_and_marks_by_its_recorded_results() {
    let scratch = Scratch::new();
    for language in installed([Java, Python]) {
        let (handout, id) = (stored("handouts/shop.zip"), language.id());
        assert_eq!(scratch.run(&["start", &handout, id, "--lang", id]).code, 0);
        let report =
            scratch.json(&["check", &handout, &stored(&format!("exercises/shop/{id}/solution"))]);
        assert!(report["score"] == 12.5 && report["hidden"] == 1, "{report:#}");
    }
    for language in installed([Rust, Python]) {
        let run =
            language.solution("road").run(&["check", &stored("handouts/my-road.zip"), "work"]);
        assert!(run.stdout.contains("Score: 40/40"), "{run}");
    }
}

#[test]
fn the_exercise_with_every_key_marks_as_it_did() {
    if !Python.is_installed() {
        return;
    }
    let (scratch, exercise) = (Scratch::new(), stored("exercises/shop"));
    for (work, marks) in
        [("python/solution", 13.5), ("python/stub", 0.0), ("samples/wrong/library-sum", 10.0)]
    {
        let report = scratch.json(&["check", &exercise, &format!("{exercise}/{work}")]);
        assert_eq!(report["score"].as_f64(), Some(marks), "{work}");
    }
}

#[test]
#[ignore = "slow tier: a cold cache"]
fn every_stored_exercise_passes_its_audit() {
    for name in ["shop", "spin.zip", "my-road.zip", "my-pegs.zip", "my-race.zip"] {
        let run = Scratch::new().run(&["check", &stored(&format!("exercises/{name}"))]);
        assert_eq!(run.code, 0, "{run}");
    }
}

#[test]
fn a_copy_of_a_bundled_exercise_marks_with_its_own_manifest() {
    let copies = [
        ("spin", "wheel", Java, 12),
        ("my-pegs", "pegs", Java, 20),
        ("my-race", "race", Python, 20),
        ("my-road", "road", Rust, 40),
    ];
    for (copy, exercise, language, marks) in copies.into_iter().filter(|row| row.2.is_installed()) {
        let copy = stored(&format!("exercises/{copy}.zip"));
        let report = language.solution(exercise).json(&["check", &copy, "work"]);
        assert_eq!(report["score"], marks, "{report:#}");
    }
}
