//! Canvas's download: `<name>[_LATE]_<user>_<attachment>_<file>`, where either name may hold
//! digits and underscores. A quiz's is `<name><user>_question_<question>_<attachment>_<file>`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::hand_in::Role;
use super::{HandIn, Item, Kind, Sorted};
use crate::services::class::student::{FileStatus, Student};

/// What Canvas adds to the name of a file that has been handed in before.
static REPEAT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+?)-(?:[0-9]{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})((?:\.\w+)*)$")
        .expect("the pattern is sound")
});

static QUIZ_UPLOAD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^(?<owner>.*?(?<digits>[0-9]+))_question_[0-9]+_(?<attachment>[0-9]+)_(?<file>.+)$",
    )
    .expect("the pattern is sound")
});

#[derive(Clone)]
struct Reading {
    name: String,
    is_late: bool,
    user: String,
    /// Canvas's number for the uploaded file. `None` for a text box or a web address.
    attachment: Option<u64>,
    file: String,
}

/// True if at least half the names fit Canvas's pattern, and few user numbers have several names.
/// The second test rules out a plain folder of files like `jo_2026_01_wheel.rs`.
pub fn is_download(items: &[Item]) -> bool {
    let read: Vec<Reading> = readings_of(items, &|_| false).into_iter().flatten().collect();
    let mut names = BTreeMap::new();
    let clashes =
        read.iter().filter(|own| *names.entry(&own.user).or_insert(&own.name) != &own.name);
    let clashes = clashes.count();
    read.len() * 2 >= items.len().max(1) && clashes * 4 < read.len()
}

pub fn sort(items: Vec<Item>, known: &dyn Fn(&str) -> bool) -> Sorted {
    let (readings, mut sorted) = (readings_of(&items, known), Sorted::default());
    let mut by_user: BTreeMap<String, Vec<(Item, Reading)>> = BTreeMap::new();
    for (item, reading) in items.into_iter().zip(readings) {
        match reading {
            Some(reading) => by_user.entry(reading.user.clone()).or_default().push((item, reading)),
            None => sorted
                .strays
                .push(FileStatus::skipped(item.path, "Canvas does not name a hand-in so")),
        }
    }
    for (user, files) in by_user {
        let name = files[0].1.name.clone();
        let (key, handle) = (format!("canvas:{user}"), format!("{name}_{user}"));
        let student = Student {
            key,
            handle,
            name,
            id: user,
            source: Some(Kind::Canvas),
            ..Student::default()
        };
        let upload = files.iter().filter_map(|(_, reading)| reading.attachment).max();
        let mut hand_in = HandIn::of(Student { upload, ..student });
        let named = files.iter().map(|(item, reading)| (item, reading, own_name(reading, &files)));
        let named: Vec<_> = named.collect();
        for (item, reading, name) in &named {
            let is_newer = |(_, other, own): &&(&Item, &Reading, String)| {
                own == name && other.attachment > reading.attachment
            };
            if let Some((newer, ..)) = named.iter().find(is_newer) {
                hand_in
                    .replaced
                    .push(FileStatus::skipped(&item.path, format!("{} is newer", newer.name())));
                continue;
            }
            hand_in.students[0].is_flagged_late |= reading.is_late;
            let role = match reading.attachment {
                Some(_) => Role::Upload(name.clone()),
                None if name == "text.html" => Role::Text,
                None => Role::Address,
            };
            hand_in.pieces.push(((*item).clone(), role));
        }
        sorted.hand_ins.push(hand_in);
    }
    sorted
}

/// The name without Canvas's `-1`. But `part-1.py` beside `part-2.py` may well be the student's own.
fn own_name(reading: &Reading, files: &[(Item, Reading)]) -> String {
    let bare = |file: &str| REPEAT.replace(file, "$1$2").into_owned();
    let name = bare(&reading.file);
    let mut alike = files.iter().map(|(_, other)| &other.file).filter(|file| bare(file) == name);
    match alike.clone().all(|file| *file == reading.file) || alike.any(|file| *file == name) {
        true => name,
        false => reading.file.clone(),
    }
}

/// Parses each file name. An ambiguous one is read in the way that best fits the sheet's ids
/// (`known`) and the other files.
fn readings_of(items: &[Item], known: &dyn Fn(&str) -> bool) -> Vec<Option<Reading>> {
    let all: Vec<Vec<Reading>> = items.iter().map(|item| readings(item.name())).collect();
    let sure: Vec<&Reading> = all.iter().filter(|ways| ways.len() == 1).flatten().collect();
    let digits = |reading: &Reading| reading.attachment.map(|number| number.to_string().len());
    let usual = sure.iter().find_map(|sure| Some((sure.user.len(), digits(sure)?)));
    let oddness = |reading: &Reading| {
        let (user, attachment) = (reading.user.len(), digits(reading));
        let distance = usual
            .map(|usual| usual.0.abs_diff(user) + usual.1.abs_diff(attachment.unwrap_or(usual.1)));
        let is_seen =
            sure.iter().any(|sure| sure.user == reading.user && sure.name == reading.name);
        (
            !reading.is_late,
            !known(&reading.user),
            !is_seen,
            distance,
            user < 2 || attachment == Some(1),
        )
    };
    let best = |ways: &Vec<Reading>| match &ways[..] {
        [only] => Some(only.clone()),
        _ => ways.iter().min_by_key(|reading| oddness(reading)).cloned(),
    };
    all.iter().map(best).collect()
}

/// A name may end in digits, so the user's number may start at any digit. The longest comes first.
fn quiz_readings(name: &str) -> Option<Vec<Reading>> {
    let read = QUIZ_UPLOAD.captures(name)?;
    let (owner, attachment) = (&read["owner"], read["attachment"].parse().ok()?);
    let starts = owner.len() - read["digits"].len()..owner.len();
    let readings = starts.map(|at| owner.split_at(at)).map(|(name, user)| Reading {
        name: name.to_owned(),
        is_late: false,
        user: user.to_owned(),
        attachment: Some(attachment),
        file: read["file"].to_owned(),
    });
    Some(readings.collect())
}

fn readings(name: &str) -> Vec<Reading> {
    let words: Vec<&str> = name.split('_').collect();
    let is_number =
        |word: &str| !word.is_empty() && word.bytes().all(|digit| digit.is_ascii_digit());
    let readings = (1..words.len().saturating_sub(1)).filter_map(|at| {
        let mut name = words[..at].to_vec();
        let is_late = |word: &str| word.eq_ignore_ascii_case("late");
        let is_late = match name[..] {
            [late, "anon"] if is_late(late) => Some(name.remove(0)),
            [_, .., late] if is_late(late) => name.pop(),
            _ => None,
        };
        let (attachment, file) = match &words[at + 1..] {
            [page @ ("text.html" | "link.html")] => (None, page.to_string()),
            [number, file @ ..] if is_number(number) && !file.is_empty() => {
                (Some(number.parse().ok()?), file.join("_"))
            }
            _ => return None,
        };
        let (name, user) = (name.join("_"), words[at].to_owned());
        let is_anonymous = name == "anon" && !user.eq_ignore_ascii_case("late");
        (is_number(&user) || is_anonymous).then_some(Reading {
            name,
            is_late: is_late.is_some(),
            user,
            attachment,
            file,
        })
    });
    let readings: Vec<Reading> = readings.collect();
    // A student's own file name can look like a quiz's, but then the user's number comes before it.
    let before_question = name.find("_question_").unwrap_or_default();
    let is_plain = |own: &Reading| own.name.len() + own.user.len() < before_question;
    quiz_readings(name).filter(|_| !readings.iter().any(is_plain)).unwrap_or(readings)
}

#[cfg(test)]
mod tests {
    use super::super::Form;
    use super::*;

    fn items(names: &[&str]) -> Vec<Item> {
        names
            .iter()
            .map(|name| Item { path: name.to_string(), form: Form::File, on_disk: None })
            .collect()
    }

    fn sorted(names: &[&str], known: &str) -> Vec<String> {
        let hand_ins = sort(items(names), &|user| user == known).hand_ins.into_iter();
        let described = hand_ins.map(|HandIn { students, pieces, .. }| {
            let files = pieces.iter().map(|(_, role)| match role {
                Role::Upload(name) => name.as_str(),
                Role::Text | Role::Typed(_) => "(text)",
                Role::Address => "(address)",
            });
            let late = if students[0].is_flagged_late { " late" } else { "" };
            format!(
                "{}/{}{late}: {}",
                students[0].name,
                students[0].id,
                files.collect::<Vec<_>>().join(" ")
            )
        });
        described.collect()
    }

    #[test]
    fn names_with_digits_and_underscores_are_told_from_the_numbers() {
        let names = [
            "leeann_101_50001_wheel-1.rs",
            "o_neil_2_102_50002_my_2026_01_wheel.rs",
            "müller_LATE_103_50003_1_2_a-1.tar.gz",
            "kim_late_104_text.html",
            "kim_105_link.html",
            "ng_106_50004_2026_wheel-0a1b2c3d-1111-2222-3333-444455556666.rs",
            "LATE_anon_x7Qp2_50005_Main.java",
        ];
        let expected = [
            "leeann/101: wheel.rs",
            "o_neil_2/102: my_2026_01_wheel.rs",
            "müller/103 late: 1_2_a.tar.gz",
            "kim/104 late: (text)",
            "kim/105: (address)",
            "ng/106: 2026_wheel.rs",
            "anon/x7Qp2 late: Main.java",
        ];
        assert_eq!(sorted(&names, ""), expected);
        assert_eq!(sorted(&["jo_11_22_33_a.rs"], "22"), ["jo_11/22: a.rs"]);
    }

    #[test]
    fn only_the_newest_copy_of_a_file_is_kept() {
        let names =
            ["jo_1_9_wheel.rs", "jo_LATE_1_10_wheel-1.rs", "jo_1_7_part-1.py", "jo_1_8_part-2.py"];
        assert_eq!(sorted(&names, ""), ["jo/1 late: wheel.rs part-1.py part-2.py"]);
    }

    #[test]
    fn dated_files_are_not_taken_for_one_students() {
        assert!(!is_download(&items(&["ann_2026_01_wheel.rs", "bo_2026_01_wheel.rs"])));
    }
}
