//! The parsers that we wrote, on generated input. None may panic. The seed is fixed.

use std::path::Path;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::base::files::{self, Files};
use crate::language::{self, Launch, Program, Sources};
use crate::marking::runner::{Request, Work, reply};
use crate::marking::written::{self, Answers};
use crate::model::exercise::Exercise;
use crate::services::catalog;

static ROAD: LazyLock<Exercise> = LazyLock::new(|| catalog::bundled("road").unwrap());
static WHEEL: LazyLock<Exercise> = LazyLock::new(|| catalog::bundled("wheel").unwrap());

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Text made of `pieces`, which are parted by `¦`, with any other character here and there.
fn made_of(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        8 => select(pieces.split('¦').collect::<Vec<_>>()).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..most).prop_map(|pieces| pieces.concat())
}

fn depth_of(json: &Value) -> u32 {
    match json {
        Value::Array(items) => 1 + items.iter().map(depth_of).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth_of).max().unwrap_or(0),
        _ => 0,
    }
}

const ANSWER: &str = "\n¦\n¦ ¦## ¦1(d)\n¦1(e)\n¦1a¦Q1 b iii¦1(c)(i)¦1(f)¦1.¦02¦Line 3¦:¦|¦-¦`¦```¦<!--¦-->¦~~¦\
    (¦)¦;¦,¦é¦İ¦→¦ should be ¦ not ¦else¦50¦99999999999999999999¦__(1)__¦Character¦fixed size¦.";
const NAME: &str =
    "/¦/¦\\¦.¦..¦.rs¦.java¦.py¦.txt¦.TXT¦.ipynb¦.zip¦answers¦src¦mod¦Main¦wheel¦-1¦ (2)¦é¦İ¦:";
const CODE: &str = "\n¦\n    ¦ ¦{¦}¦(¦)¦;¦\"¦'¦//¦/*¦é¦class Main ¦class GameWheel ¦void main(String[] a) ¦\
    int scramble() ¦package a;¦import a.b;¦import static¦Math.random()¦fn play() ¦impl Game for Student ¦def f():";

proptest! {
    #![proptest_config(config(2_000))]

    #[test]
    fn any_reply_is_a_value_or_a_halt(
        kind in select(vec!["value", "panic", "threw", "trap", "unwritten", "missing", "exit", "limit"]),
        content in made_of(r#"{¦}¦[¦]¦,¦:¦0¦-1¦1e999¦"a"¦"stack"¦"[{"¦"\"["¦[[],[]]¦"\ud800"¦\¦[["a",0]]¦[["a",9]]¦{"message":""}¦{"exception":"","message":"","frames":[["a",1]]}"#, 4),
    ) {
        let program = Program { own_files: [("a", "b")].into_iter().collect(), ..Program::new(Launch::NotBuilt) };
        let line = format!("{{\"{kind}\":{content}}}");
        if let Ok(json) = serde_json::from_str(&line) {
            for most in 0..4 {
                prop_assert_eq!(reply::is_deeper_than(line.as_bytes(), most), depth_of(&json) > most);
            }
        }
        match reply::read(line.as_bytes(), &program) {
            Ok(_) => prop_assert_eq!(kind, "value"),
            Err(halt) => prop_assert!(halt.is_the_programs(), "{}", halt.summary("f")),
        }
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn any_answers_are_marked_and_can_be_added_to(text in made_of(ANSWER, 60)) {
        let (road, text) = (&*ROAD, files::decode(text.as_bytes()));
        let work = Work { answers: Answers::read(&text, &road.manifest), ..Work::default() };
        let request = Request { seed: 0, only: None, replay: &|_| String::new() };
        let report = catalog::marker_for(road).unwrap().mark(&work, &request).unwrap();
        prop_assert!(report.score <= report.max);
        for part in road.manifest.parts.iter().filter(|part| part.takes_writing()) {
            let answer = written::amended(road, part, &text, "2. 50");
            let Some(saved) = written::with_answer(&text, &road.manifest, part, &answer) else {
                // Only markup that is left open can swallow an answer.
                prop_assert!(["<!--", "```", "~~"].iter().any(|open| text.contains(open)));
                continue;
            };
            let saved = Answers::read(&saved, &road.manifest);
            prop_assert!(saved.to(part).is_some_and(|saved| saved.contains("50")));
            for other in road.manifest.parts.iter().filter(|other| other.id() != part.id()) {
                prop_assert_eq!(saved.to(other), work.answers.to(other));
            }
        }
    }

    #[test]
    fn no_name_in_a_zip_leads_outside(names in prop::collection::btree_set(made_of(NAME, 6), 1..4)) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("work.zip");
        let mut zip = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
        for name in &names {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            std::io::Write::write_all(&mut zip, b"class Main {}\nimpl Game for Student {}").unwrap();
        }
        zip.finish().unwrap();
        let wheel = &*WHEEL;
        let Ok(sources) = Sources::read(&path, wheel) else { return Ok(()) };
        for path in sources.files.paths() {
            let mut steps = Path::new(path).components();
            prop_assert!(steps.all(|step| matches!(step, std::path::Component::Normal(_))), "{path}");
        }
        prop_assert!(sources.files.write_into(&folder.path().join("copy")).is_ok());
        language::ALL.iter().for_each(|language| drop(language.outline(wheel, &sources)));
    }

    #[test]
    fn any_code_has_an_outline_or_a_refusal(code in made_of(CODE, 40), bytes in any::<Vec<u8>>()) {
        let wheel = &*WHEEL;
        for language in language::ALL {
            let names = ["a", "b"].map(|name| format!("{name}{}", language.ending()));
            let files: Files = names.into_iter().zip([code.clone(), files::decode(&bytes)]).collect();
            let outline = language.outline(wheel, &files.into());
            prop_assert!(!matches!(outline, Err(crate::base::error::Error::Machine(_))));
        }
    }
}
