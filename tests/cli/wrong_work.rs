//! Work that gives the right values in some way, and is still wrong.

use crate::batch::part_of;
use crate::expectations::*;
use crate::languages::*;
use crate::support::*;

#[test]
fn a_result_of_another_kind_and_objects_that_share_state_fail() {
    if installed([Java, Python]).len() < 2 {
        return;
    }
    let python = read("fixtures/exercises/kit/python/solution/kit.py");
    let java = read("fixtures/exercises/kit/java/solution/Kit.java");
    let evens = |body: &str| edited(&python, "[x for x in xs if x % 2 == 0]", body);
    let hand_ins = [
        earns("3", "kit.py", evens("tuple(x for x in xs if x % 2 == 0)")).saying("gives a tuple"),
        earns("3", "kit.py", evens("(x for x in xs if x % 2 == 0)")).saying("gives a generator"),
        earns(
            "3",
            "kit.py",
            edited(
                &python,
                "self):\n        self.seen = [0]",
                "self, seen=[0]):\n        self.seen = seen",
            ),
        ),
        earns("3", "kit.py", edited(&python, "self.seen = [0]", "Tally.seen = [0]"))
            .saying("more than one object"),
        earns("3", "Kit.java", edited(&java, "private int best", "static int best")),
    ];
    assert_all(&fixture("kit"), hand_ins);
}

#[test]
fn a_source_rule_needs_its_function() {
    if !Python.is_installed() {
        return;
    }
    let right = "def fact(n):\n    return n * fact(n - 1) if n else 1\n";
    let checks = ["source = { function = 'fact', require = 'recursion' }"];
    let stub = "def fact(n):\n    raise NotImplementedError\n";
    let exercise = small(Python, "'fact(n: int) -> int'", &checks, "f.py", [stub, right]);
    let redefined = format!("{right}def fact(n):\n    return 1\n");
    assert_all(
        &exercise,
        [("1", right), ("0", "x = 1"), ("0", &redefined)]
            .map(|(marks, code)| earns(marks, "f.py", code)),
    );
    assert!(exercise.run(&["check", "x"]).stdout.contains("Code with nothing in it earns nothing"));
}

#[test]
fn a_fault_that_needs_a_full_queue_is_found_on_every_seed() {
    if !Python.is_installed() {
        return;
    }
    let code = |force: &str| {
        format!(
            "class Q:\n    def __init__(self, n): self.n, self.a = n, []\n    \
             def put(self, x):\n        if len(self.a) == self.n: {force}\n        self.a.append(x)\n    \
             def take(self): return self.a.pop(0) if self.a else -1\n    def clear(self): self.a = []\n"
        )
    };
    let signatures = "'Q(n: int)', 'Q.put(x: int)', 'Q.take() -> int', 'Q.clear()'";
    let checks = ["generate = 'Q(7..8)'\nsteps = ['put(1..9)', 'take()', 'take()', 'clear()']"];
    let stub = "class Q:\n    def take(self): raise NotImplementedError\n";
    let exercise = small(Python, signatures, &checks, "q.py", [stub, &code("self.a.pop(0)")])
        .with("work/q.py", code("self.a.pop()"));
    for seed in ["1", "2", "3", "4"] {
        assert_eq!(exercise.json(&["check", "x", "work", "--seed", seed])["score"], 0, "{seed}");
    }
}

fn sort_in_python(class: &str, body: &str) -> String {
    let body = body.replace('\n', "\n        ");
    format!(
        "from api import Sort\nclass {class}(Sort):\n    def sort(self, v):\n        {body}\n        return v\n"
    )
}

#[test]
fn another_sort_earns_nothing_under_the_name_of_merge_sort() {
    if installed([Java, Python]).len() < 2 {
        return;
    }
    let quick = "if len(v) > 1:\n    low, high = [], []\n    for x in v[1:]: (low if x < v[0] else high).append(x)\n    \
                 v = self.sort(low) + v[:1] + self.sort(high)";
    let heap = "def sift(i, end):\n    while (c := 2 * i + 1) < end:\n        c += c + 1 < end and v[c] < v[c + 1]\n        \
                if not v[i] < v[c]: break\n        v[i], v[c], i = v[c], v[i], c\n\
                for i in range(len(v) // 2, -1, -1): sift(i, len(v))\n\
                for end in range(len(v) - 1, 0, -1):\n    v[0], v[end] = v[end], v[0]\n    sift(0, end)";
    let shell = "gap = len(v)\nwhile gap := gap // 2:\n    for i in range(gap, len(v)):\n        \
                 while i >= gap and v[i - gap] > v[i]:\n            v[i - gap], v[i] = v[i], v[i - gap]\n            i -= gap";
    let bubble = "public class MergeSort extends Sort { public int[] sort(int[] v) {\n\
        for (int end = v.length - 1; end > 0; end--) for (int k = 0; k < end; k++)\n\
        if (Integer.valueOf(v[k]).compareTo(v[k + 1]) > 0) { int t = v[k]; v[k] = v[k + 1]; v[k + 1] = t; }\n\
        return v; } }";
    let named = [(quick, "quicksort"), (heap, "heapsort"), (shell, "Shell sort")];
    let named = named
        .map(|(body, name)| earns("0", "race.py", sort_in_python("MergeSort", body)).saying(name));
    let hidden = earns("0", "MergeSort.java", bubble).saying("bubble sort");
    assert_all(&part_of("race", "sorting.merge"), named.into_iter().chain([hidden]));
}

#[test]
fn a_bubble_sort_that_gives_up_earns_less() {
    if Python.is_installed() {
        let capped = "for _ in range(200):\n    before = list(v)\n    for i in range(len(v) - 1):\n        \
                      if v[i] > v[i + 1]: v[i], v[i + 1] = v[i + 1], v[i]\n    if v == before: break";
        let hand_in = earns("0", "race.py", sort_in_python("BubbleSort", capped));
        assert_all(&part_of("race", "sorting.bubble"), [hand_in]);
    }
}

#[test]
fn a_key_with_no_effect_fails_the_audit_and_the_exercise_still_marks() {
    if !Python.is_installed() {
        return;
    }
    let exercise = fixture("kit").with_copy("fixtures/exercises/kit/python/solution", "work");
    exercise.edit(
        "x/exercise.toml",
        "trials = 20",
        "trials = 20\ntolerance = 0.1\nany-order = true",
    );
    let audit = exercise.run(&["check", "x", "--lang", "python"]);
    let is_named = |key| audit.stdout.contains(&format!("`{key}` does nothing in total"));
    assert!(audit.code == 1 && is_named("tolerance") && is_named("any-order"), "{audit}");
    assert_eq!(exercise.json(&["check", "x", "work"])["score"], 4);
}

#[test]
fn a_sequence_can_end_at_its_first_error() {
    if !Python.is_installed() {
        return;
    }
    let code = |put: &str| {
        format!(
            "class B:\n    n = 0\n    def put(self):\n        {put}\n    def size(self): return self.n\n"
        )
    };
    let careless = code("self.n += 1\n        if self.n > 2: raise OverflowError");
    let careful = code("if self.n > 1: raise OverflowError\n        self.n += 1");
    let checks = ["generate = 'B()'\nsteps = ['put()', 'size()']\ntrials = 20"];
    let stub = "class B:\n    def size(self): raise NotImplementedError\n";
    let exercise = small(
        Python,
        "'B()', 'B.put() or error', 'B.size() -> int'",
        &checks,
        "b.py",
        [stub, &careless],
    );
    assert!(exercise.run(&["check", "x"]).stdout.contains("second right answer"));
    assert_all(&exercise, [earns("0", "b.py", &careful)]);
    exercise.edit("x/exercise.toml", "trials", "stop-at-error = true\ntrials");
    assert_all(&exercise, [earns("1", "b.py", &careful)]);
}
