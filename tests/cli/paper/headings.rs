//! Code that is typed under a question's heading.

use serde_json::json;

use super::{marked, outcome};
use crate::support::*;

const UPDATE: &str = "procedure updateValues(type, value)
  if type == \"money\" then
    money = money + value
  elseif type == \"experience\" then
    experience = experience + value
  endif
endprocedure";
const NEW: &str =
    "procedure new(pName)\nname = pName\nmoney = 5\nexperience = 0\nroadPosition = 0\nendprocedure";

#[test]
fn pseudocode_loses_just_the_marks_for_its_mistake() {
    for (id, answer, score) in [
        ("1c-ii", UPDATE.to_owned(), 5.0),
        ("1c-ii", UPDATE.replace("+ value", "+ 1"), 3.0),
        ("1c-ii", UPDATE.replace("==", "!="), 1.0),
        ("1c-ii", edited(UPDATE, "= money +", "= getMoney() +"), 5.0),
        ("1b-ii", "allPrizes.append(new Prize(\"Box\", \"money\", 25))".into(), 2.0),
        ("1b-i", "function getName()\nreturn name, type\nendfunction".into(), 1.0),
        ("1c-i", format!("array huge[99999999999]\n{NEW}"), 0.0),
        ("1c-i", edited(NEW, "name = pName", "pName = name"), 4.0),
        ("1c-i", edited(NEW, "(pName)", "(pExp, pName, pMoney)"), 4.0),
        (
            "1c-i",
            edited(
                NEW,
                "experience = 0\nroadPosition",
                "# both\nthis.experience = this.roadPosition",
            ),
            5.0,
        ),
    ] {
        let report = marked(id, &answer);
        assert_eq!(outcome(&report), (score, true), "{answer}");
        assert_eq!([&report["language"], &report["checks"][0]["answered_in"]], ["pseudocode"; 2]);
    }
}

#[test]
fn an_error_is_at_the_students_own_line_and_endless_code_is_stopped() {
    let message = |answer: &str| check(&marked("1c-ii", answer), "1c-ii.money")["message"].clone();
    assert_eq!(
        message(&edited(UPDATE, "money + value", "money + valu")),
        "`Character.updateValues` threw NameError at answers.md:4: `valu` has not been given a value"
    );
    let endless =
        |body| edited(UPDATE, "money = money + value", &format!("while true\n{body}\nendwhile"));
    assert!(message(&endless("x = 1")).as_str().unwrap().contains("was too slow, and was stopped"));
    assert!(
        message(&endless("print(\"again\" * 999)")).as_str().unwrap().contains("too much output")
    );
    assert!(
        message(&edited(UPDATE, "money = money + value", "updateValues(type, value)"))
            .as_str()
            .unwrap()
            .contains("stack overflow")
    );
}

#[test]
fn what_cannot_be_understood_goes_to_a_person_with_its_line() {
    for (answer, line) in [
        (
            edited(UPDATE, "money = money + value", "bump up their cash a bit"),
            "answers.md:4 needs a person",
        ),
        (
            edited(UPDATE, "money = money + value", "setMoney(money + value)"),
            "answers.md:4 needs a person",
        ),
        ("It adds the value to the right attribute.".into(), "answers.md:2 needs a person"),
        ("money = money + value".into(), "answers.md:2 needs a person"),
    ] {
        let report = marked("1c-ii", &answer);
        let money = check(&report, "1c-ii.money");
        assert_eq!((&money["status"], &money["score"]), (&json!("review"), &json!(0)), "{answer}");
        assert!(money["message"].as_str().unwrap().starts_with(line), "{money}");
    }
}

#[test]
fn a_generous_reading_never_gives_full_final_marks() {
    for (id, answer, score) in [
        ("1c-i", NEW.replace("pName", "name"), 5.0),
        ("1c-i", edited(NEW, "roadPosition", "pos"), 5.0),
        ("1c-ii", UPDATE.replace("experience = experience", "xp = xp"), 5.0),
        ("1c-ii", edited(UPDATE, "updateValues", "update"), 5.0),
        ("1b-i", "procedure getName()\nreturn name\nendprocedure".into(), 2.0),
        ("1b-i", "private function getName()\nreturn name\nendfunction".into(), 2.0),
        ("1b-i", "def getName(self)\n    return self.name".into(), 2.0),
    ] {
        assert_eq!(outcome(&marked(id, &answer)), (score, false), "{answer}");
    }
}

#[test]
fn python_and_rust_are_run_as_those_languages() {
    let python = "def updateValues(self, type: str, value: int) -> None:
    # Only two types count.
    if type == 'money':
        self.__money += value
    elif type == 'experience':
        self.__experience += value";
    let rust = "```rust\nimpl Prize {\n    pub fn get_name(&self) -> &str {\n        &self.name\n    }\n}\n```";
    for (id, answer, language, expected) in [
        ("1c-ii", python.to_owned(), "python", (5.0, true)),
        ("1c-ii", edited(python, "self.__experience", "experience"), "python", (1.0, true)),
        ("1b-i", rust.to_owned(), "rust", (2.0, true)),
        ("1b-i", edited(rust, "&self.name", "name"), "rust", (0.0, false)),
        (
            "1b-ii",
            "all_prizes[2] = Some(Prize::new(\"Box\", \"money\", 25));".into(),
            "rust",
            (2.0, true),
        ),
    ] {
        let report = marked(id, &answer);
        assert_eq!(
            (outcome(&report), &report["language"]),
            (expected, &json!(language)),
            "{answer}"
        );
    }
    let report = marked("1b-i", &edited(rust, "&self.name", "name"));
    assert!(report["checks"][0]["message"].as_str().unwrap().contains("answers.md:5"), "{report}");
}

#[test]
fn pseudocode_never_hides_a_failure_in_the_code() {
    let stub = read("exercises/road/python/stub/road.py");
    let scratch = Scratch::new()
        .with("answers.md", format!("## 1(c)(ii)\n{UPDATE}\n"))
        .with("road.py", &stub);
    let mark = || scratch.json(&["check", "road", ".", "--only", "1c-ii"]);
    let note = |report: serde_json::Value| {
        report["notes"].as_array().unwrap().last().unwrap().as_str().unwrap().to_owned()
    };
    assert_eq!(outcome(&mark()), (5.0, true));
    assert_eq!(note(mark()), "1(c)(ii) was marked from the pseudocode in answers.md.");

    scratch.edit(
        "road.py",
        "raise NotImplementedError(\"add the value to whichever attribute the type names\")",
        "self.__money += 1",
    );
    assert_eq!(outcome(&mark()), (0.0, true));
    assert!(note(mark()).starts_with("1(c)(ii) was marked from your Python file, and not from"));
}

#[test]
fn a_whole_class_under_one_heading_answers_both_its_questions() {
    let scratch = Scratch::new()
        .with("answers.md", format!("## 1(c)(i)\nclass Character\n{NEW}\n{UPDATE}\nendclass\n"));
    assert_eq!(
        scores(&scratch.json(&["check", "road", "."])),
        [0.0, 0.0, 0.0, 0.0, 5.0, 5.0, 0.0, 0.0, 0.0]
    );
}

#[test]
fn pseudocode_is_played_replayed_traced_and_mended_with_no_toolchain() {
    let answers = format!("## 1(c)(ii)\n{}\n", edited(UPDATE, "money + value", "money - value"));
    let scratch = Scratch::new().with("answers.md", answers);
    let run =
        |arguments: &[&str], typed| Run::of(scratch.command(arguments).env("PATH", ""), typed);

    let played = run(&["repl", "road", "."], "prize money 4\nreplay 1c-ii\nstep\n").stdout;
    for actual in ["with money 1 and", "with money -5 and"] {
        assert!(played.contains(&format!("actual    Jamal at position 0, {actual}")), "{played}");
    }
    let trace = run(&["trace", "road", ".", "--format", "json"], "").json();
    let variables = json!({"type": "\"money\"", "value": "10", "name": "\"Jamal\"", "money": "-5", "experience": "0", "roadPosition": "0"});
    let last = trace["steps"].as_array().unwrap().last().unwrap();
    assert_eq!(
        [&last["file"], &last["line"], &last["variables"]],
        [&json!("answers.md"), &json!(4), &variables]
    );
    // The other questions are not answered, so no change to this one makes every check pass.
    let why = run(&["why", "road", ".", "--format", "json"], "").json();
    assert_eq!(
        why["suspects"][0],
        json!({"file": "answers.md", "line": 4, "proven": false, "look_at": ["the operator"]})
    );
}

#[test]
fn the_quiz_saves_code_in_its_place_and_leaves_every_other_byte() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run(&["start", "road", "--lang", "python"]).code, 0);
    let before = [b"# Zo\xeb \xa35\n", scratch.read("road/road.py").as_bytes()].concat();
    let saved = |bytes: &[u8]| {
        bytes
            .iter()
            .flat_map(|own| if *own == b'\n' { vec![b'\r', b'\n'] } else { vec![*own] })
            .collect::<Vec<u8>>()
    };
    scratch.write("road/road.py", saved(&before));
    let typed = format!(
        "quiz 1b-i\ndef getName(self) -> str:\n    return self.__name\n\nquiz 1c-ii\n{UPDATE}\n\n"
    );
    let run = scratch.repl("road", &[], &typed);
    assert!(
        run.stdout.contains("Saved in road.py.") && run.stdout.contains("Saved in answers.md."),
        "{run}"
    );

    let stub = read("exercises/road/python/stub/road.py");
    let after = edited(
        &stub,
        "raise NotImplementedError(\"return the prize's name\")",
        "return self.__name",
    );
    assert_eq!(
        std::fs::read(scratch.path("road/road.py")).unwrap(),
        saved(&[b"# Zo\xeb \xa35\n", after.as_bytes()].concat())
    );
    assert_eq!(scratch.json(&["check", "road"])["score"], 7);
}
