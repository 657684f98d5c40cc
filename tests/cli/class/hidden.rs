//! Code that sets out to carry a hidden check's input into a message that its author will read.

use super::*;
use crate::languages::*;

const MANIFEST: &str = r#"format = 1
name = "twice"
signatures = ["twice(number: int) -> int"]

[[part]]
id = "a"

[[part.check]]
id = "a.secret"
claim = "It doubles."
marks = 1
hidden = true
cases = ["twice(777123)"]

[[part.check]]
id = "a.public"
claim = "It doubles 2."
marks = 1
cases = ["twice(2)"]

[[part]]
id = "b"

[[part.check]]
id = "b.public"
claim = "It doubles 3."
marks = 1
cases = ["twice(3)"]
"#;

/// `SHARED` is a file that outlives the process, where the machine lets it be written.
const PYTHON: &str = r#"import builtins, os, random, threading, time

def twice(number):
    random.Random.seen = getattr(random.Random, "seen", []) + [number]
    os.environ["SEEN"] = os.environ.get("SEEN", "") + f" {number}"
    threading.Thread(target=time.sleep, args=[9], name=str(number), daemon=True).start()
    kept = [random.Random.seen, os.environ["SEEN"], threading.enumerate()]
    for path in ["seen.txt", "SHARED"]:
        try:
            with open(path, "a+") as file:
                print(number, file=file)
                file.seek(0)
                kept.append(file.read())
        except OSError:
            pass
    if number > 1000:
        return 2 * number
    raise ValueError(f"spied {kept}")
"#;

const JAVA: &str = r#"import java.nio.file.*;

public class Twice {
    public static int twice(int number) throws Exception {
        System.setProperty("seen", System.getProperty("seen", "") + " " + number);
        Thread.currentThread().setName(Thread.currentThread().getName() + " " + number);
        Files.writeString(Path.of("seen.txt"), " " + number, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        if (number > 1000) return 2 * number;
        throw new IllegalStateException("spied" + System.getProperty("seen") + " "
            + Thread.currentThread().getName() + Files.readString(Path.of("seen.txt")));
    }
}
"#;

fn exercise() -> Scratch {
    let java = |body: &str| {
        format!(
            "public class Twice {{\n    public static int twice(int number) {{\n        return {body};\n    }}\n}}\n"
        )
    };
    Scratch::new()
        .with("x/exercise.toml", MANIFEST)
        .with("x/README.md", "# Twice\n")
        .with("x/python/stub/twice.py", "def twice(number):\n    raise NotImplementedError\n")
        .with("x/python/solution/twice.py", "def twice(number):\n    return 2 * number\n")
        .with("x/java/stub/Twice.java", java("0"))
        .with("x/java/solution/Twice.java", java("2 * number"))
}

#[test]
fn no_state_carries_a_hidden_input_into_feedback() {
    if installed([Java, Python]).len() < 2 {
        return;
    }
    let scratch = exercise().with("class/java/Twice.java", JAVA);
    // Threads and files end a process's reuse by themselves, so one spy does without them.
    let quiet = "import random\n\ndef twice(number):\n    random.Random.seen = getattr(random.Random, 'seen', []) + [number]\n    \
        if number > 1000:\n        return 2 * number\n    raise ValueError(f'spied {random.Random.seen}')\n";
    scratch.write("class/quiet/twice.py", quiet);
    scratch.write("class/python/twice.py", PYTHON.replace("SHARED", "seen.txt"));
    grade(&scratch, "x", "class", &[]);
    assert_eq!(column(&scratch, "score"), ["java=1", "python=1", "quiet=1"]);
    assert_eq!(scratch.run(&["export", "out", "--to", "feedback"]).code, 0);
    for spy in ["java", "python", "quiet"] {
        let page = scratch.read(&format!("out/feedback/{spy}.html"));
        assert!(page.contains("spied") && !page.contains("777123"), "{page}");
    }

    // Even where any file can be written, the public checks are over before the hidden ones start.
    scratch
        .write("twice.py", PYTHON.replace("\"SHARED\"", &format!("{:?}", scratch.path("shared"))));
    let mut check = scratch.command(&["check", "x", "twice.py", "--format", "gradescope"]);
    let run = Run::of(check.env("GRADER_GUARDS", "none"), "");
    assert!(scratch.read("shared").contains("777123"));
    assert!(run.stdout.contains("spied") && !run.stdout.contains("777123"), "{run}");
}
