use crate::batch::part_of;
use crate::expectations::*;
use crate::languages::*;
use crate::support::*;

fn kit() -> String {
    read("fixtures/exercises/kit/java/solution/Kit.java")
}

fn sum() -> String {
    read("fixtures/exercises/sum/java/solution/Main.java")
}

/// Full marks on a JDK of release `since` or later. An older one must say what is needed.
fn needing(since: u32, [full, without]: [&'static str; 2], file: &str, code: &str) -> HandIn {
    match java_release() >= since {
        true => earns(full, file, code),
        false => earns(without, file, code).saying("or later, and this is Java"),
    }
}

#[test]
fn java_keeps_whatever_the_jdk_compiles() {
    if !Java.is_installed() {
        return;
    }
    let triangle = |body: &str| edited(&kit(), "n * (n + 1) / 2", body);
    let own_random = "class Random { int one() { return 1; } }\nclass Driver {}\nclass Student {}";
    let crypto = triangle("n * (n + Cipher.ENCRYPT_MODE) / 2");
    let hand_ins = [
        earns("4", "Kit.java", triangle("n * (n + new Random().one()) / 2") + own_random),
        earns("4", "Kit.java", format!("import javax.crypto.*;\n{crypto}")),
        earns("4", "Kit.java", triangle("n * (n + new java.io.File(\"one.dat\").length()) / 2"))
            .with("one.dat", [0]),
        earns(
            "4",
            "Kit.java",
            triangle(
                "deep(7_000) * n * (n + 1) / 2; }\n\
            static int deep(int n) { return n == 0 ? 1 : deep(n - 1)",
            ),
        ),
        earns("4 review", "Kit.java", format!("import org.junit.Test;\n{}", kit()))
            .saying("org.junit"),
        earns("3", "Kit.java", edited(&kit(), "triangle(", "triangel("))
            .saying("rename `triangel` to `triangle`"),
        needing(
            21,
            ["4", "3 review"],
            "Kit.java",
            &triangle("n * (n + List.of(1).getFirst()) / 2"),
        ),
    ];
    let exercise = fixture("kit");
    assert_all(&exercise, hand_ins);
    exercise.edit("x/exercise.toml", "format = 1", "format = 1\nmust-compile = true");
    assert_all(&exercise, [earns("0", "Kit.java", triangle("n +"))]);
}

#[test]
fn a_java_program_ends_when_the_jvm_would_end_it_and_may_prompt_in_any_way() {
    if !Java.is_installed() {
        return;
    }
    let started = |how: &str| {
        edited(&sum(), "args) {", &format!("args) {{ {how}; }}\n    static void run() {{"))
    };
    let asking = sum().replace("numbers[i] =", "System.out.println(\"Next\"); numbers[i] =");
    let commented = format!("// 合計と最大の数を表示する機能\n{}", sum());
    let right = [
        started("new Thread(Main::run).start()").into_bytes(),
        started("Runtime.getRuntime().addShutdownHook(new Thread(Main::run))").into_bytes(),
        asking.into_bytes(),
        edited(&sum(), "getAsInt());", "getAsInt());\nSystem.exit(\"\"\"\n(\"\"\".length() - 1);")
            .into_bytes(),
        encoding_rs::SHIFT_JIS.encode(&commented).0.into_owned(),
    ];
    let compact = "import module java.base;\nvoid main() {\n\
        var numbers = IntStream.range(0, read()).map(i -> read()).summaryStatistics();\n\
        IO.println(\"Sum: \" + numbers.getSum() + \"\\nLargest: \" + numbers.getMax());\n}\n\
        int read() { return Integer.parseInt(IO.readln(\"Next: \")); }\n";
    let right = right.map(|code| earns("1", "Main.java", code));
    let compact = needing(25, ["1", "0 review"], "Main.java", compact);
    assert_all(&fixture("sum"), right.into_iter().chain([compact]));
}

#[test]
fn a_parameter_may_be_wider_than_the_starters() {
    if !Java.is_installed() {
        return;
    }
    let code = |dog: &str, kind: &str, fee: &str| {
        format!(
            "interface Aged {{ int age(); }} record Dog(int age) {dog} {{}}\n\
             class Visit {{ int age; Visit({kind} d) {{ age = d.age(); }} int fee() {{ {fee} }} }}"
        )
    };
    let (stub, right) = (code("", "Dog", "/* TODO */ return 0;"), code("", "Dog", "return age;"));
    let signatures = "'record Dog(age: int)', 'Visit(d: Dog)', 'Visit.fee() -> int'";
    let checks = ["cases = ['Visit(Dog(3)); fee()']"];
    let exercise = small(Java, signatures, &checks, "Visit.java", [&stub, &right]);
    let wider = earns(
        "1",
        "Visit.java",
        "class Visit { int n; Visit(Aged d) { n = d.age(); } int fee() { return n; } }",
    )
    .with("Dog.java", "record Dog(int age) implements Aged {}")
    .with("Aged.java", "interface Aged { int age(); }");
    assert_all(&exercise, [wider]);
}

#[test]
fn a_class_of_the_students_own_cannot_break_the_files_that_stand_in() {
    if Java.is_installed() {
        let bubble = read("exercises/race/java/solution/BubbleSort.java");
        let hand_in = earns("2", "BubbleSort.java", bubble)
            .with("Fibonacci.java", "public class Fibonacci { int mine; }");
        assert_all(&part_of("race", "sorting.bubble"), [hand_in.not_saying("ForLoop")]);
    }
}
