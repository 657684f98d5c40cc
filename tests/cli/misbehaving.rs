use insta::assert_snapshot;

use crate::support::*;

#[test]
fn a_method_that_misbehaves_loses_only_its_own_part() {
    let ways = [
        "loop {}",
        "std::thread::sleep(std::time::Duration::from_secs(3600));",
        "loop { println!(\"x\"); }",
        "std::process::exit(0);",
        "fn down(n: u64) -> u64 { down(n + 1) + 1 } down(0);",
        "let mut kept = Vec::new(); loop { kept.push(vec![0u8; 64 << 20]); }",
        "std::process::abort();",
        "return \"x\".repeat(5 << 20);",
        "loop { wheel.spin_wheel(); }",
        "std::thread::spawn(|| panic!(\"in a thread\")).join().unwrap();",
    ];
    let feedback = ways.map(|way| {
        let run = mark("wheel", &starting_with(&solution("wheel"), "play", way), &[]);
        assert!(run.code == 1 && run.stdout.ends_with("Score: 5/10\n"), "{run}");
        format!("# {way}\n{}\n", first_failure(&run))
    });
    assert_snapshot!(feedback.concat());
}

#[test]
fn a_timeout_ends_the_methods_other_checks() {
    let code = starting_with(&solution("wheel"), "play", "loop {}");
    let report = mark("wheel", &code, &["--format", "json"]).json();
    assert_eq!(with_status(&report, "failed"), ["game.output"]);
    assert_eq!(with_status(&report, "not-run").len(), 4);
}

#[test]
fn printing_and_reading_do_not_touch_the_marks() {
    let noise = r#"print!("{{\"value\":{{}}}}\n{{\"panic\""); eprint!("\0");
        std::io::Write::write_all(&mut std::io::stdout(), &[0xFF]).unwrap();
        assert_eq!(std::io::stdin().read_line(&mut String::new()).unwrap(), 0);"#;
    let code = starting_with(&starting_with(&solution("wheel"), "play", noise), "scramble", noise);
    assert_eq!(mark("wheel", &code, &[]).code, 0);
}

#[test]
fn a_constant_answer_earns_nothing() {
    let sample = read("exercises/wheel/snapshots/sample-run-1.txt");
    let code = starting_with(&solution("wheel"), "play", &format!("return {sample:?}.into();"));
    let code =
        starting_with(&code, "scramble", "let mut c = cards.clone(); c.swap(0, 2); return c;");
    assert_eq!(mark("wheel", &code, &["--format", "json"]).json()["score"], 0);
}

#[test]
fn code_that_is_all_commented_out_earns_nothing() {
    let run = mark("wheel", &format!("/* {} */", solution("wheel")), &["--format", "json"]);
    assert_eq!((run.code, run.json()["score"].as_u64()), (1, Some(0)));
}

#[test]
fn a_link_error_is_the_students_and_not_the_machines() {
    let call = "unsafe extern \"C\" { safe fn nowhere(); } nowhere();";
    assert_eq!(mark("wheel", &starting_with(&solution("wheel"), "play", call), &[]).code, 1);
}
