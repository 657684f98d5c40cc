//! Pseudocode in an instructor's own exercise.

use super::outcome;
use crate::support::*;

const MEDIAN: &str = "function median(values)
    if length(values) = 0 then
        throw \"empty\"
    endif
    values.sort()
    return (values[(values.length - 1) DIV 2] + values[values.length DIV 2]) / 2
endfunction
";

#[test]
fn an_exercise_can_be_set_in_pseudocode_alone() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run(&["new", "x", "--lang", "pseudocode"]).code, 0);
    let audit = scratch.json(&["check", "x", "--mutants"]);
    assert!(audit["sound"] == true && audit["mutants"][0]["caught"].as_u64() > Some(10), "{audit}");

    assert_eq!(scratch.run(&["package", "x", "--for", "students", "--out", "handout.zip"]).code, 0);
    assert_eq!(scratch.run(&["start", "handout.zip", "work"]).code, 0);
    scratch.write("work/median.pseudo", edited(MEDIAN, ") / 2", ") / 3"));
    let why = scratch.json(&["why", "work"]);
    assert_eq!(why["suspects"][0]["line"], 6);
    assert_eq!(why["suspects"][0]["proven"], true);
    scratch.write("work/median.pseudo", MEDIAN);
    assert_eq!(outcome(&scratch.json(&["check", "work"])), (4.0, true));

    let pasted = scratch.with("median.txt", MEDIAN).json(&["check", "x", "median.txt"]);
    assert_eq!(outcome(&pasted), (5.0, true));
}

#[test]
fn a_python_exercise_can_take_pseudocode_under_a_heading() {
    let scratch = Scratch::new().with("answers.md", format!("## median\n{MEDIAN}"));
    assert_eq!(scratch.run(&["new", "x", "--lang", "python"]).code, 0);
    scratch.edit("x/exercise.toml", "title = \"Find the middle\"", "pseudocode = true");
    assert_eq!(outcome(&scratch.json(&["check", "x", "answers.md"])), (5.0, true));

    assert_eq!(scratch.run(&["package", "x", "--for", "students", "--out", "handout.zip"]).code, 0);
    assert_eq!(outcome(&scratch.json(&["check", "handout.zip", "answers.md"])), (4.0, true));
    scratch.edit("answers.md", "values.sort()", "");
    assert_eq!(outcome(&scratch.json(&["check", "handout.zip", "answers.md"])), (0.0, true));
    let called = scratch.repl("", &["x", "answers.md"], "median([3, 1, 2])\n").stdout;
    assert!(called.contains("✗"), "{called}");
}

#[test]
fn classes_whole_programs_and_source_rules_work_in_pseudocode() {
    let code = "class Stack
    private items = []
    public procedure push(item)
        items.append(item)
    endprocedure
    public function pop()
        return items.pop()
    endfunction
endclass
function factorial(n)
    if n == 0 then return 1
    return n * factorial(n - 1)
endfunction
n = int(input(\"Which? \"))
print(factorial(n))
";
    let manifest = r#"format = 1
name = "x"
signatures = ["Stack()", "Stack.push(item: int)", "Stack.pop() -> int", "factorial(n: int) -> int", "main"]
[[part]]
id = "all"
[[part.check]]
id = "stack"
claim = "The last in is the first out."
marks = 1
cases = ["Stack(); push(1); push(2); pop() -> 2; pop() -> 1"]
[[part.check]]
id = "recursion"
claim = "It recurses."
marks = 2
cases = ["factorial(25) -> 15511210043330985984000000"]
source = { function = "factorial", require = "recursion" }
[[part.check]]
id = "program"
claim = "It prints the factorial."
marks = 4
cases = ['main("4\n") -> "24\n"']
ignore = ["prompts"]
"#;
    let scratch = Scratch::new()
        .with("x/exercise.toml", manifest)
        .with("x/pseudocode/stub/main.pseudo", "TODO\n")
        .with("x/pseudocode/solution/main.pseudo", code);
    let looping =
        "product = 1\n    for i = 1 to n\n        product *= i\n    next i\n    return product";
    for (work, score) in [
        (edited(code, "Which? ", "A number, please: "), 7.0),
        (edited(code, "return n * factorial(n - 1)", looping), 5.0),
        (edited(code, "items.pop()", "items.pop(0)"), 6.0),
    ] {
        scratch.write("work.pseudo", &work);
        assert_eq!(outcome(&scratch.json(&["check", "x", "work.pseudo"])), (score, true), "{work}");
    }
}
