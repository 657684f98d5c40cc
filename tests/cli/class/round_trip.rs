//! From a generated class's download to the LMS's sheet. Each piece of work earns a mark that no
//! other does, so every exported mark shows whose work it came from.

use rand::prelude::*;
use rand_pcg::Pcg64;

use super::*;

const FIRST_NAMES: [&str; 6] = ["Ann", "José", "Jose", "Zoë", "Kim", "伟"];
const LAST_NAMES: [&str; 5] = ["Lee", "Kim", "Müller", "张", "章"];
const SIZE: usize = 10;

#[derive(Debug)]
struct Person {
    first: &'static str,
    last: &'static str,
    /// Each kind of number is drawn from the same small range, so that they collide.
    canvas: usize,
    participant: usize,
    student_id: usize,
    /// Its name, and the index of the member whom Canvas names.
    team: Option<(String, usize)>,
    /// What their last hand-in earns.
    earned: Option<usize>,
}

impl Person {
    fn name(&self) -> String {
        format!("{} {}", self.first, self.last)
    }

    fn email(&self) -> String {
        format!("u{}@example.org", self.canvas)
    }
}

fn generated(random: &mut Pcg64, has_teams: bool) -> Vec<Person> {
    let [canvas, participant, student_id] = [(); 3].map(|()| {
        let mut numbers: Vec<usize> = (10..12 + SIZE).collect();
        numbers.shuffle(random);
        numbers
    });
    let mut people: Vec<Person> = Vec::new();
    for index in 0..SIZE {
        let (mut team, mut earned) =
            (None, (index == 0 || random.random_bool(0.75)).then_some(30 + index));
        match people.last().filter(|other| other.team.is_some() && random.random()) {
            Some(other) => (team, earned) = (other.team.clone(), other.earned),
            None if has_teams => team = Some((format!("Team {index}"), index)),
            None => {}
        }
        people.push(Person {
            first: FIRST_NAMES.choose(random).unwrap(),
            last: LAST_NAMES.choose(random).unwrap(),
            canvas: canvas[index],
            participant: participant[index],
            student_id: student_id[index],
            team,
            earned,
        });
    }
    people
}

/// Writes a download. In an earlier one, the first student's work is a worse attempt.
fn write_download(scratch: &Scratch, people: &[Person], kind: &str, folder: &str, seed: u64) {
    let (random, mut metadata) = (&mut Pcg64::seed_from_u64(seed), String::new());
    for (index, person) in people.iter().enumerate() {
        let Some(earned) = person.earned else { continue };
        let (day, earned) = if folder == "earlier" && earned == 30 { (1, 20) } else { (2, earned) };
        let submitter = format!(
            "  - :name: {}\n    :sid: '{}'\n    :email: {}\n",
            person.name(),
            if random.random() { person.student_id } else { person.canvas },
            if random.random() { person.email() } else { format!("home{index}@example.net") }
        );
        if person.team.as_ref().is_some_and(|(_, leader)| *leader != index) {
            metadata += &submitter;
            continue;
        }
        metadata += &format!(
            "submission_{index}:\n  :created_at: 2026-03-0{day} 10:00:00 Z\n  :submitters:\n{submitter}"
        );
        let team = person.team.as_ref().map(|(name, _)| name.clone());
        let path = match kind {
            "canvas" => {
                let name = team.unwrap_or(format!("{}{}", person.last, person.first));
                let name = name.to_lowercase().replace(' ', "");
                format!("{name}_{}_{day}0{index}_answers.md", person.canvas)
            }
            "moodle" => {
                let name = team
                    .map_or(format!("{}_{}", person.name(), person.participant), |team| {
                        format!("{team}_{}", 10 + index)
                    });
                format!("{name}_assignsubmission_file/answers.md")
            }
            "gradescope" => format!("submission_{index}/answers.md"),
            _ => {
                let by_name = [
                    person.name(),
                    format!("{} {}", person.last, person.first),
                    deunicode::deunicode(&person.name()),
                ];
                let name = by_name.choose(random).unwrap();
                let is_taken = scratch.path(&format!("{folder}/{name}")).exists();
                format!(
                    "{}/answers.md",
                    if is_taken || random.random_bool(0.3) { person.email() } else { name.clone() }
                )
            }
        };
        scratch.write(&format!("{folder}/{path}"), answers(earned));
    }
    if kind == "gradescope" {
        scratch.write(&format!("{folder}/submission_metadata.yml"), metadata);
    }
}

fn sheet(people: &[Person], kind: &str) -> String {
    let (head, row): (&str, fn(&Person) -> String) = match kind {
        "canvas" => (
            "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\nPoints Possible,,,,,63",
            |own| {
                format!(
                    "\"{}, {}\",{},{},{},A,",
                    own.last,
                    own.first,
                    own.canvas,
                    own.student_id,
                    own.email()
                )
            },
        ),
        "moodle" => (
            "Identifier,Full name,ID number,Email address,Status,Group,Grade,Maximum grade,Grade can be changed",
            |own| {
                let status =
                    if own.earned.is_some() { "Submitted for grading" } else { "No submission" };
                let team = own.team.as_ref().map_or("", |(name, _)| name);
                format!(
                    "Participant {},{},{},{},{status},{team},,63,Yes",
                    own.participant,
                    own.name(),
                    own.student_id,
                    own.email()
                )
            },
        ),
        _ => ("id,name,email", |own| format!("{},{},{}", own.student_id, own.name(), own.email())),
    };
    people.iter().map(row).fold(format!("{head}\n"), |sheet, row| sheet + &row + "\n")
}

/// Returns how many students got the mark that they earned, and how many had earned one.
fn round_trip(seed: u64) -> (usize, usize) {
    let random = &mut Pcg64::seed_from_u64(seed);
    let kind = ["canvas", "moodle", "gradescope", "folders"][seed as usize % 4];
    let lms = ["canvas", "moodle"][seed as usize / 4 % 2];
    let has_teams = kind != "folders" && random.random_bool(0.4);
    let people = generated(random, has_teams);
    let listed_on = if random.random_bool(0.4) { "roster" } else { lms };
    let scratch =
        quiz().with("lms.csv", sheet(&people, lms)).with("list.csv", sheet(&people, listed_on));
    let mut said = String::new();
    for folder in ["earlier", "class"] {
        write_download(&scratch, &people, kind, folder, seed);
        let run = grade(&scratch, "q", folder, &["--sheet", "list.csv"]);
        assert_eq!(run.code, 0, "seed {seed}: {run}");
        said = run.stdout;
    }
    let flags = ["--sheet", "lms.csv", "--zero-missing", "--out", "-"];
    let run = scratch.run(&[&["export", "out", "--to", lms], &flags[..]].concat());
    let context =
        format!("seed {seed}, {kind} to {lms} by {listed_on}: {people:#?}\n{said}\n{run}");
    let handed_in = people.iter().filter(|person| person.earned.is_some()).count();
    if run.stderr.contains("no student who handed in") {
        return (0, handed_in);
    }
    let exported = rows(&run.stdout).split_off(usize::from(lms == "canvas"));
    assert_eq!(exported.len(), SIZE, "{context}");
    let (mut right, mut blank) = (0, 0);
    for (person, row) in people.iter().zip(&exported) {
        match &**row.get("Grade").unwrap_or_else(|| &row["Quiz (7)"]) {
            "" => blank += 1,
            mark => {
                assert_eq!(mark, person.earned.unwrap_or(0).to_string(), "{person:?}, {context}");
                right += usize::from(person.earned.is_some());
            }
        }
    }
    assert_eq!(run.stderr.matches("unsettled.").count(), blank, "{context}");
    (right, handed_in)
}

fn holds_on(seeds: std::ops::Range<u64>) {
    let (right, all) =
        seeds.map(round_trip).fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
    assert!(right * 2 > all, "only {right} of {all} marks were exported");
}

#[test]
fn every_exported_mark_is_the_student_s_own_or_they_are_listed_as_unsettled() {
    holds_on(0..16);
}

#[test]
#[ignore = "slow tier: many classes"]
fn the_same_holds_for_many_more_classes() {
    holds_on(16..500);
}
