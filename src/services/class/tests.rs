//! Downloads and sheets, read without marking anything.

use super::download::{Download, Hints, Kind};
use super::*;
use crate::base::files::Files;
use crate::model::exercise::{Exercise, Marks};
use crate::services::catalog;

fn wheel() -> Exercise {
    catalog::bundled("wheel").unwrap()
}

/// The kind of a download that holds these files, and its students.
fn download(paths: &[&str]) -> (Kind, Vec<Student>) {
    let folder = tempfile::tempdir().unwrap();
    Files::from_iter(paths.iter().map(|path| (*path, "code"))).write_into(folder.path()).unwrap();
    let download = Download::open(folder.path(), &wheel(), &Hints::default()).unwrap();
    (download.kind, download.hand_ins.iter().flat_map(|own| own.students.clone()).collect())
}

fn sheet(bytes: impl Into<Vec<u8>>) -> Sheet {
    Sheet::read("sheet.csv".into(), bytes.into()).unwrap()
}

/// For each row of `roster`, the student that it is linked to, or `-`.
fn linked(roster: &str, files: &[&str]) -> Vec<String> {
    let (_, students) = download(files);
    let rows = sheet(roster)
        .link(&students.iter().collect::<Vec<_>>(), &Default::default())
        .students
        .into_iter();
    rows.map(|row| row.map_or("-".into(), |index| students[index].handle.clone())).collect()
}

#[test]
fn a_download_is_recognised_by_its_names() {
    let downloads: [(&[&str], Kind, &[&str]); 4] = [
        (
            &["ann_1_10_a.rs", "ann_1_11_b.rs", "bo_LATE_2_12_a.rs"],
            Kind::Canvas,
            &["ann_1", "bo_2"],
        ),
        (&["all/Ann Lee_7_assignsubmission_file/a.rs"], Kind::Moodle, &["Ann Lee_7"]),
        (&["Ann Lee_7_assignsubmission_file_a.rs"], Kind::Moodle, &["Ann Lee_7"]),
        (&["ann.rs", "ann.md", "bo/a.rs", "README.md"], Kind::Folders, &["ann", "bo"]),
    ];
    for (paths, expected, handles) in downloads {
        let (kind, students) = download(paths);
        assert!(kind == expected, "{paths:?}");
        assert_eq!(students.iter().map(|own| &own.handle).collect::<Vec<_>>(), handles);
    }
}

#[test]
fn a_roster_matches_by_id_or_name_but_never_by_guessing() {
    let roster = "Class 9B\n\nName;Student ID;Email\nLee, Ann;17;ann@x.org\nKim, Bo;18;bo@x.org\n\
        Jörg Müller;19;\nSam Roy;20;\nSam Roy;21;\n";
    assert_eq!(
        linked(roster, &["0017.rs", "bo.rs", "jorg_muller.rs", "Sam Roy.rs"]),
        ["0017", "bo", "jorg_muller", "-", "-"]
    );
}

#[test]
fn an_exact_name_or_username_wins_over_a_similar_name() {
    let roster =
        "name,username,email\nJosé,a,\nJose,b,\nJo Smith,jsmith,\nJay Smith,c,jsmith@x.org\n";
    assert_eq!(
        linked(roster, &["José.rs", "Jose.rs", "jsmith.rs"]),
        ["José", "Jose", "jsmith", "-"]
    );
}

#[test]
fn a_mark_is_written_in_the_sheets_own_notation() {
    for (comma, point) in [(',', '.'), (';', ',')] {
        let text = "Student,ID,Section,Game Wheel (7)\nPoints Possible,,,12.00\nAnn,1,A,\n";
        let text = text.replace(',', &comma.to_string()).replace('.', &point.to_string());
        let sheet = sheet(&*text);
        let column = sheet.column(&Scheme::of(&wheel()), None).unwrap();
        assert!(column.max == Marks::whole(12));
        let marks = vec![(sheet.rows[0].line, Marks::from_hundredths(950))];
        let entries = super::sheet::Entries { column, marks, comments: Vec::new() };
        let (filled, _) = sheet.filled([&entries].into_iter());
        assert_eq!(String::from_utf8(filled).unwrap(), format!("{}9{point}5\n", text.trim_end()));
    }
}
