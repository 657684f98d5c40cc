//! Road Rage's written questions, answered in the ways that people type.

use super::*;
use crate::model::exercise::Marks;
use crate::services::catalog;

fn road() -> Exercise {
    catalog::bundled("road").unwrap()
}

fn part<'a>(exercise: &'a Exercise, id: &str) -> &'a Part {
    exercise.manifest.parts.iter().find(|part| part.id() == id).unwrap()
}

fn marks_of<'a>(examiner: &WrittenMarker<'a>, part: &'a Part, answer: &str) -> usize {
    let marks =
        part.checks.iter().map(|check| examiner.mark(part, check, Some(answer)).unwrap().score);
    marks.sum::<Marks>().to_string().parse().unwrap()
}

fn assert_marks(id: &str, answers: &[(usize, &str)]) {
    let road = road();
    let (examiner, part) =
        (WrittenMarker::new(&road, Box::new(WithoutRunning)).unwrap(), part(&road, id));
    let wrong: Vec<_> = (answers.iter())
        .map(|(expected, answer)| (expected, marks_of(&examiner, part, answer), answer))
        .filter(|(expected, actual, _)| *expected != actual)
        .collect();
    assert!(wrong.is_empty(), "expected, actual and answer: {wrong:#?}");
}

/// "id=answer" for each part that has one, then the number of notes.
fn divided(text: &str) -> String {
    let road = road();
    let answers = Answers::read(text, &road.manifest);
    let parts = road.manifest.parts.iter();
    let found = parts.filter_map(|part| {
        Some(format!("{}={} ", part.id(), answers.to(part)?.replace('\n', "/")))
    });
    found.collect::<String>() + &answers.notes.len().to_string()
}

#[test]
fn a_heading_may_be_written_in_any_usual_way() {
    let headings = [
        "## 1(b)(iii)",
        "1b-iii",
        "Q1 b iii",
        "# Question 1 (b) (iii):",
        "**1.b.iii**",
        "1biii)",
        "###1B III",
        "1(b)(iii)\n---------",
        "__q1b(iii)__",
        "## 1(b)(iii) Placing the prizes (3 marks)",
        "## 1(b)\n### (iii)",
        "## (b)(iii)",
        "1 b) iii)",
        "### Question 1 part b iii",
        "## Part B (iii)",
    ];
    for heading in headings {
        assert_eq!(divided(&format!("{heading}\nText.\n")), "1b-iii=Text. 0", "{heading}");
    }
}

#[test]
fn an_answer_may_start_on_its_headings_line() {
    for text in [
        "1a) Text.",
        "1a Text.",
        "**1(a)** Text.",
        "Q1a: Text.",
        "## 1a - Text.",
        "1. a) Text.",
        "a) Text.",
    ] {
        assert_eq!(divided(text), "1a=Text. 0", "{text}");
    }
}

#[test]
fn the_lines_of_an_answer_are_not_taken_for_headings() {
    for (text, expected) in [
        ("## 1(b)(iii)\n1. a loop runs\n1) a test", "1b-iii=1. a loop runs/1) a test 0"),
        ("## 1(d)\n2. ~~49~~50", "1d=2. 50 0"),
        ("## 1(a)\n1D arrays are linear", "1a=1D arrays are linear 0"),
        ("1a One\n1D arrays\n1b iii Two", "1a=One/1D arrays 1b-iii=Two 0"),
        ("## 1(d)\na) Character\nd) prizeType", "1d=a) Character/d) prizeType 0"),
        ("## 1(f)\n### A choice\nText", "1f=### A choice/Text 0"),
        ("## 1(c)(i)\n```\n## 1(d)\n```", "1c-i=## 1(d) 0"),
        ("## 1(a)\n<!-- ## 1(d)\n -->\n## 1(d)\n1.\n2.", "0"),
    ] {
        assert_eq!(divided(text), expected, "{text}");
    }
}

#[test]
fn text_that_is_not_marked_is_reported() {
    assert_eq!(
        divided("Jo\n## 1(a)\nOne\n## 1(g)\nTwo\n## Notes\nThree\n## 1(b)(i)\nFour"),
        "1a=One 1b-i=Four 3"
    );
    for heading in ["Q2", "Question 2:", "**Q2**", "## 2"] {
        assert_eq!(divided(&format!("Q1(a)\nOne\n{heading}\nTwo")), "1a=One 1", "{heading}");
    }
    assert_eq!(divided("Q1(a)\nOne\nAnswer 2:\nTwo"), "1a=One/Answer 2:/Two 0");
}

#[test]
fn gaps_are_read_from_any_kind_of_list() {
    assert_marks(
        "1d",
        &[
            (
                6,
                "1) character\n2) 50\n3) NEWPOSITION\n4) prizeType.\n5) getExperience()\n6) end while",
            ),
            (6, "- Character\n- 50\n- newPosition\n- prizeType\n- getExperience\n- endwhile"),
            (6, "Character\nlen(road)\nnewPosition\nprizeType\ngetExperience\nendwhile"),
            (6, "Character, 50, newPosition, prizeType, getExperience, endwhile"),
            (6, "1. Character 2. 50 3. newPosition 4. prizeType 5. getExperience 6. endwhile"),
            (6, "1. Character\n1. 50\n1. newPosition\n1. prizeType\n1. getExperience\n1. endwhile"),
            (
                6,
                "Gap 6: endwhile\nGap 5 = `getExperience`\n(4) **prizeType**\n3 newPosition\n2 - 50\n1.Character",
            ),
            (2, "__(1)__ Character\nGap 2 is 50."),
            (2, "1. \"Character\"\n2. \"50\""),
            (3, "| 1 | 2 | 3 |\n|---|---|---|\n| Character | 50 | newPosition |"),
            (2, "1.\n2.\n3.\n4.\n5.\n6.\nCharacter\n50"),
            (2, "| gap | answer |\n|---|---|\n| 1 | Character |\n| 2 | road.length |"),
            (
                3,
                "1. new Character(\"Jamal\")\n2. 50 (the length of the road)\n3. road[newPosition] // index",
            ),
        ],
    );
}

#[test]
fn a_gap_is_never_matched_loosely() {
    assert_marks(
        "1d",
        &[
            (0, "1. Charactor\n2. 49\n3. newPositon\n4. prize\n5. getExperience2\n6. endif"),
            (0, "1. character1\n2. 500\n3. new_position\n4. valueAmount\n5. experience\n6. while"),
            (
                0,
                "1. Character or Prize\n2. 50 or 49\n3. newPosition + 1\n4. \"prizeType\"\n5.\n6. end",
            ),
            (1, "1. 50\n2. Character\n3. newPosition"),
            (0, "2. 49\n2. 50"),
            (0, "2. -50"),
            (0, "2. 48 | 49 | 50 | 51"),
        ],
    );
}

#[test]
fn gaps_may_be_filled_in_a_copy_of_the_code() {
    let mut code = question(&road(), part(&road(), "1d")).unwrap();
    for (number, answer) in
        (1..).zip(["Character", "50", "newPosition", "prizeType", "getExperience", "endwhile"])
    {
        code = code.replace(&format!("__({number})__"), answer);
    }
    assert_marks(
        "1d",
        &[(6, &code), (5, &code.replace("while newPosition < 50", "while newPosition < 500"))],
    );
}

#[test]
fn corrections_are_read_in_any_usual_form() {
    assert_marks(
        "1e",
        &[
            (
                4,
                "7: print(road[x].getName())\n6: else\n3: print('Space' + str(x))\n2: FOR x=0 TO 49",
            ),
            (
                4,
                "1. Line 02 - for x = 0 to road.length-1\n2. Line 03 - print(\"Space \" + x)\n3. 06: elseif road[x] != null then\n4. L7 `print(road[x].getName())`",
            ),
            (
                4,
                "line 2: 60 should be 49\nline 3: change y to x\nline 6 should be else\nline 7: getName not getValue",
            ),
            (2, "Line: 02\nCorrection: for x = 0 to 49\n\nLine: 06\nCorrection: else"),
            (2, "02: for x = 0 to 60 -> for x = 0 to 49; 06: else"),
            (1, "| line | was | now |\n|---|---|---|\n| 06 | elseif | else |"),
            (1, "for x = 0 to 49 (line 2)"),
            (1, "03: print(f'Space {x}')"),
            (1, "| # | Line | Correction | Why |\n|-|-|-|-|\n| 1 | 06 | else | it has no test |"),
            (
                2,
                "- 02 for x = 0 to 60\n+ 02 for x = 0 to 49\n> 03\tprint(\"Space\", x) as y is not defined",
            ),
            (1, "Line 2: it goes too far\nLine 2: for x = 0 to 49"),
            (
                4,
                &question(&road(), part(&road(), "1e"))
                    .unwrap()
                    .replace("60", "49")
                    .replace(", y", ", x")
                    .replace("elseif", "else")
                    .replace("getValue", "getName"),
            ),
        ],
    );
}

#[test]
fn a_correction_needs_its_line_counts_once_and_must_be_among_the_first_four() {
    assert_marks(
        "1e",
        &[
            (0, "03: for x = 0 to 49\nelse"),
            (
                0,
                "02: for x = 0 to 50\n03: print(\"Space\", y)\n06: elseif road[x] == null\n07: print(road[x].getName)",
            ),
            (1, "06: else\n06: else\n6: else"),
            (0, "02: for x = 0 to 50\n02: for x = 0 to 49"),
            (0, "02: for x = 0 to 49\n02: for x = 0 to 50"),
            (0, "02: for x = 0 to 48\nfor x = 0 to 49"),
            (0, "02: for x = 0 to 48 | for x = 0 to 49 | for x = 0 to 50"),
            (1, "01: a\n04: b\n05: c\n06: else\n02: for x = 0 to 49"),
        ],
    );
}

#[test]
fn prose_earns_nothing_for_keywords_denials_or_the_question() {
    let road = road();
    for id in ["1a", "1b-iii", "1f"] {
        assert_marks(id, &[(0, &question(&road, part(&road, id)).unwrap())]);
    }
    assert_marks(
        "1a",
        &[
            (0, "fixed size, direct access, linear order, mutable"),
            (0, "fixed size direct access index linear order mutable"),
            (0, "It is not a fixed size, and it isn't linear."),
            (1, "It can't grow."),
            (1, "It has a fixed size. It is static. Its length is set."),
            (2, "Its elemants are acessed directley, and they are kept in sequance."),
        ],
    );
}

#[test]
fn saving_an_answer_leaves_every_other_byte_alone() {
    let road = road();
    let saved = |text: &str, answer: &str| {
        with_answer(text, &road.manifest, part(&road, "1a"), answer).unwrap()
    };
    for (before, after) in [
        ("", "## 1(a)\n\nNew.\n"),
        ("Jo  \n## 1(d)\n1. x", "Jo  \n## 1(d)\n1. x\n\n## 1(a)\n\nNew.\n"),
        ("## 1(a)\n\n## 1(d)\n", "## 1(a)\n\nNew.\n\n## 1(d)\n"),
        (
            "Q1a\r\n<!-- note -->\r\nOld.\r\n\r\nOlder.\r\n\r\n---\r\nQ1d\r\nx\n",
            "Q1a\r\n<!-- note -->\r\nNew.\r\n\r\n---\r\nQ1d\r\nx\n",
        ),
        (
            "## 1a\nOld.\n<!-- a\nb -->\nOlder.\n# Notes\nMine",
            "## 1a\nNew.\n<!-- a\nb -->\n# Notes\nMine",
        ),
        ("1a) Old.\n1d) x", "1a)\n\nNew.\n1d) x"),
    ] {
        assert_eq!(saved(before, "New."), after);
    }
    assert_eq!(
        divided(&saved("## 1(a)\n## 1(d)\nx\n", "One\n## 1(d)\nTwo")),
        "1a=One/## 1(d)/Two 1d=x 0"
    );
}

#[test]
fn mending_one_item_of_a_list_keeps_the_others() {
    let road = road();
    let after = |id, old, new| amended(&road, part(&road, id), old, new);
    assert_eq!(after("1d", "a, b, c", "2. 50"), "1. a\n2. 50\n3. c\n4.\n5.\n6.");
    assert_eq!(after("1e", "2: a\n4: b\n6: c", "6: else\n"), "6: else\n02: a");
    assert_eq!(after("1a", "1. One", "2. Two"), "2. Two");
}

/// Prints and returns the shares of short answers marked exactly and within one, and of essays
/// put in the right band.
fn accuracy(name: &str, labelled: &str) -> [f64; 3] {
    #[derive(serde::Deserialize)]
    struct Labelled {
        question: String,
        marks: usize,
        answer: String,
    }
    let road = road();
    let examiner = WrittenMarker::new(&road, Box::new(WithoutRunning)).unwrap();
    let rows = labelled.lines().map(|line| serde_json::from_str::<Labelled>(line).unwrap());
    let rows: Vec<_> = rows
        .map(|row| (marks_of(&examiner, part(&road, &row.question), &row.answer), row))
        .collect();
    let share = |what: &str, questions: &[&str], agrees: fn(usize, usize) -> bool| {
        let rows = || rows.iter().filter(|(_, row)| questions.contains(&&*row.question));
        let agreed = rows().filter(|(marks, row)| agrees(*marks, row.marks)).count();
        println!("{name}, {}, {what}: {agreed} of {}", questions.join(" and "), rows().count());
        agreed as f64 / rows().count() as f64
    };
    let short = |questions: &[&str]| {
        [
            share("exact", questions, |a, b| a == b),
            share("within one", questions, |a, b| a.abs_diff(b) <= 1),
        ]
    };
    let [_, _, [exact, near]] = [&["1a"][..], &["1b-iii"], &["1a", "1b-iii"]].map(short);
    [exact, near, share("right band", &["1f"], |a, b| a.div_ceil(3) == b.div_ceil(3))]
}

#[test]
fn prose_accuracy_is_what_the_manual_says() {
    for (name, labelled) in [
        ("development", include_str!("../../../fixtures/prose/development.jsonl")),
        ("held out", include_str!("../../../fixtures/prose/held-out.jsonl")),
    ] {
        let [exact, near, band] = accuracy(name, labelled);
        assert!(exact >= 0.9 && near >= 0.99 && band >= 20.0 / 24.0, "{name}");
    }
}

/// These tests are about reading answers. tests/cli/paper runs the listings.
struct WithoutRunning;

impl ListingRunner for WithoutRunning {
    fn run(
        &self,
        _: &Exercise,
        _: &crate::model::exercise::Listing,
        code: &str,
    ) -> Result<Printed, Halt> {
        Ok(Printed { outputs: vec![code.to_owned()], doubt: None })
    }
}
