use insta::assert_snapshot;

use crate::support::*;

#[test]
fn pack_marks_the_zip_and_lists_what_is_missing() {
    let code = starting_with(&solution("road"), "store_prize", "todo!();");
    let scratch = Scratch::new()
        .with_workspace("road", &code)
        .with("road/answers.md", "## 1(a)\nIt is a fixed size.")
        .with("road/target/debug/old.rs", "");
    assert_snapshot!(scratch.run_in("road", &["pack"]));
    let zip =
        zip::ZipArchive::new(std::fs::File::open(scratch.path("road/road-handin.zip")).unwrap())
            .unwrap();
    let names: Vec<_> = zip.file_names().map(Result::unwrap).collect();
    assert_eq!(names, ["Cargo.toml", "answers.md", "src/api.rs", "src/main.rs", "src/road.rs"]);
    assert_eq!(
        scratch.json(&["check", "road", "road/road-handin.zip"]),
        scratch.json(&["check", "road"])
    );
}

#[test]
fn finished_work_packs_with_nothing_missing() {
    let scratch = Scratch::new().with_workspace("wheel", &solution("wheel"));
    assert_snapshot!(scratch.run(&["pack", "wheel", "--out", "jo.zip"]));
}

#[test]
fn the_files_that_the_code_opens_are_packed() {
    let code = starting_with(&solution("wheel"), "play", "std::fs::read(\"names.csv\").unwrap();");
    let scratch = Scratch::new().with_workspace("wheel", &code).with("wheel/names.csv", "Jo\n");
    let run = scratch.with("wheel/other.png", "").run_in("wheel", &["pack"]);
    assert!(
        run.code == 0 && run.stdout.contains("names.csv") && !run.stdout.contains("other"),
        "{run}"
    );
}

#[test]
fn an_earlier_hand_in_is_never_taken_for_a_workspaces_code() {
    let scratch = Scratch::new().with_workspace("wheel", &solution("wheel"));
    assert_eq!(scratch.run_in("wheel", &["pack"]).code, 0);
    std::fs::remove_dir_all(scratch.path("wheel/src")).unwrap();
    for command in ["check", "pack"] {
        let run = scratch.run_in("wheel", &[command]);
        assert!(run.code == 2 && run.stderr.contains("nothing to mark"), "{run}");
    }
    assert_eq!(scratch.run(&["check", "wheel", "wheel/wheel-handin.zip"]).code, 0);
}
