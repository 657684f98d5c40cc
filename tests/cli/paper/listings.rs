//! Gaps and corrections that are not on their accepted lists.

use super::{marked, outcome};
use crate::support::*;

#[test]
fn a_gap_is_right_if_the_game_goes_the_same() {
    let right = "1. Character (the class)\n2. (51 - 1)\n3. character1.getRoadPosition()\n4. road[newPosition].getType()\n6. wend";
    assert_eq!(outcome(&marked("1d", right)), (5.0, true));
    for wrong in [
        "1. Prize\n2. 49\n3. newPositon\n4. \"money\"\n5. getMoney\n6. endif",
        "1. character1\n2. 51\n3. new_position\n4. type\n5. experience\n6. print(\"\")",
        "2. 50 or 49\n3. move\n4. road[newPosition].type\n6. next",
    ] {
        assert_eq!(outcome(&marked("1d", wrong)), (0.0, true), "{wrong}");
    }
}

#[test]
fn a_correction_is_right_if_the_same_is_printed_whatever_its_label() {
    for (answer, score) in [
        (
            "02 for x = 0 to (50 - 1)\n03 print(\"Space: \", x)\n06 elseif road[x] is not null then\n07 output road[x].getName()",
            4.0,
        ),
        (
            "02 change 60 to 50 - 1\n03 print(f\"No. {x}\")\n06 else:\n07 print(\"Prize: \" + road[x].getName())",
            4.0,
        ),
        (
            "02: for y = 0 to 49\n04: if road[y] == null then\n06: else\n07: print(road[y].getName())",
            3.0,
        ),
        (
            "02 for y = 0 to 49\n03 print(\"Space\", \"x\")\n06 elseif then\n07 print(\"getName\")",
            0.0,
        ),
        ("02 for x = 0 to 50\n03 print(\"Space\", x + 1)\n06 endif\n07 print(road[x].name)", 0.0),
    ] {
        assert_eq!(outcome(&marked("1e", answer)), (score, true), "{answer}");
    }
}

fn paper(language: &str, code: &str) -> Scratch {
    let manifest = format!(
        "format = 1\nname = \"paper\"\nreveal = \"never\"\n[[part]]\nid = \"1\"\n\
         [part.listing]\nlanguage = \"{language}\"\ninputs = [\"3\", \"5\"]\ncode = '''\n{code}'''\n\
         [[part.check]]\nid = \"1.1\"\nclaim = \"The gap is right.\"\nmarks = 1\n\
         gap.line = \"square = ___\"\ngap.accept = [\"n * n\"]\n"
    );
    Scratch::new()
        .with("x/exercise.toml", manifest)
        .with("x/text/solution/answers.md", "## 1\nn * n\n")
}

#[test]
fn any_exercise_can_have_a_listing_in_any_language() {
    let java = "public class Main {\npublic static void main(String[] a) {\nint n = new java.util.Scanner(System.in).nextInt();\n\
        int square = n * n;\nSystem.out.println(square);\n}\n}\n";
    let rust = "fn main() {\nlet n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\n\
        let square = n * n;\nprintln!(\"{square}\");\n}\n";
    for (language, code) in [
        ("python", "n = int(input())\nsquare = n * n\nprint(square)\n"),
        ("java", java),
        ("rust", rust),
    ] {
        let scratch = paper(language, code);
        for (answer, score) in [("n * (n + 1) - n", 1), ("n * 3", 0), ("n * m", 0)] {
            scratch.write("answers.md", format!("## 1\n1. {answer}\n"));
            assert_eq!(
                scratch.json(&["check", "x", "answers.md"])["score"],
                score,
                "{language}: {answer}"
            );
        }
    }
}

#[test]
fn a_listing_that_is_wrong_is_the_exercises_fault_and_a_secret_one_is_not_handed_out() {
    let lacking = paper("pseudocode", "print(1)\n").run(&["check", "x"]);
    assert!(lacking.code == 2 && lacking.stderr.contains("must have the line of 1.1"), "{lacking}");

    let broken = paper("pseudocode", "square = n * n\n").with("answers.md", "## 1\n1. n ^ 2\n");
    let audit = broken.run(&["check", "x"]);
    assert!(audit.code == 1 && audit.stdout.contains("The listing of 1 does not run"), "{audit}");
    assert_eq!(broken.run(&["check", "x", "answers.md"]).code, 3);

    let sound = paper("pseudocode", "n = int(input())\nsquare = n * n\nprint(square)\n");
    assert_eq!(sound.run(&["package", "x", "--for", "students", "--out", "handout"]).code, 0);
    assert!(!sound.read("handout/exercise.toml").contains("n * n"));
}
