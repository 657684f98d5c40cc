//! The model-labelled answers in `fixtures/paper`, marked as a class.

use crate::batch::mark_all;
use crate::support::*;

const QUESTIONS: [&str; 6] = ["1b-i", "1b-ii", "1c-i", "1c-ii", "1d", "1e"];

/// Each student answers every one of `questions`, for as long as the set has answers to it.
/// Returns how many right answers have full final marks, and how many there are.
fn mark_set(name: &str, questions: &[&'static str]) -> (usize, usize) {
    let set: toml::Table = read(&format!("fixtures/paper/{name}.toml")).parse().unwrap();
    let all = set["answer"].as_array().unwrap();
    let to = |id: &'static str| all.iter().filter(move |own| own["question"].as_str() == Some(id));
    let students = questions.iter().map(|id| to(id).count()).max().unwrap();
    let of = |student| questions.iter().filter_map(move |&id| Some((id, to(id).nth(student)?)));
    let works = (0..students).map(|student| {
        let sections =
            of(student).map(|(id, own)| format!("## {id}\n\n{}\n", own["text"].as_str().unwrap()));
        Scratch::new().with("work/answers.md", sections.collect::<String>())
    });
    let marked = mark_all(&Scratch::new().with_exercise("road", "x"), works);

    let (mut right, mut full) = (0, 0);
    for (student, marked) in marked.iter().enumerate() {
        for (id, answer) in of(student) {
            let checks =
                marked.report["checks"].as_array().unwrap().iter().filter(|own| own["part"] == id);
            let statuses: Vec<_> = checks.map(|own| own["status"].as_str().unwrap()).collect();
            let is_full = statuses.iter().all(|own| *own == "passed");
            if answer["right"].as_bool().unwrap() {
                (right, full) = (right + 1, full + usize::from(is_full));
                assert!(
                    is_full || statuses.contains(&"review"),
                    "a final loss for {answer}\n{}",
                    marked.text
                );
            } else {
                assert!(!is_full, "full marks for {answer}");
            }
        }
    }
    (full, right)
}

fn assert_nearly_all(counts: &[(usize, usize)]) {
    let (full, right) = counts.iter().fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
    assert!(full * 100 >= right * 95, "{full} of {right} right answers have full final marks");
}

#[test]
fn no_wrong_answer_of_a_mixed_class_has_full_marks_and_nearly_every_right_one_has() {
    assert_nearly_all(&[mark_set("mixed", &QUESTIONS)]);
}

#[test]
#[ignore = "slow tier: three more classes"]
fn the_same_holds_for_every_other_set() {
    // 1b-i is marked apart. Each label is of one answer alone, and a wrong `getName` that returns
    // the prize would mend a wrong 1b-ii that stores what `getName` returns.
    let (getter, others) = QUESTIONS.split_at(1);
    for name in ["styles", "hurried", "near-misses"] {
        assert_nearly_all(&[mark_set(name, getter), mark_set(name, others)]);
    }
}
