//! Judging how a function is written: what it must not use, and what it must.

use super::{Violation, Work};
use crate::base::text::words;
use crate::language::{self, Function, Outline};
use crate::model::exercise::{AccessRule, Check, Construct, SourceRule, Wording};

/// The first of the check's rules that the work breaks.
pub fn breach(check: &Check, work: &Work) -> Option<Violation> {
    let of_use = check.source.iter().map(|rule| judge(rule, &work.outline, &work.wording()));
    let of_access = check.access.iter().map(|rule| judge_access(rule, &work.outline));
    of_use.chain(of_access).find_map(Result::err)
}

/// The first thing that the check's rules are about, and that the work lacks.
pub fn absent(check: &Check, work: &Work) -> Option<String> {
    let (outline, wording) = (&work.outline, work.wording());
    let access =
        check.access.iter().filter(|_| language::of(&wording).descriptor().has_access_rules);
    let functions = check.source.iter().map(|rule| wording.name(&rule.function));
    let is_read =
        |name: &&str| !outline.supplied.iter().any(|own| name.split('.').next() == Some(own));
    let public = access.clone().flat_map(|rule| &rule.public).map(String::as_str);
    let mut functions = functions.chain(public.filter(is_read));
    let has_class = |name: &str| {
        outline.functions.iter().chain(&outline.values).any(|f| f.owner.as_deref() == Some(name))
            || outline.supertypes.iter().any(|(class, _)| class == name)
    };
    let mut classes = access.flat_map(AccessRule::classes).filter(is_read);
    let absent = functions
        .find(|name| outline.named(name).is_empty())
        .or_else(|| classes.find(|name| !has_class(name)));
    absent.map(str::to_owned)
}

fn judge_access(rule: &AccessRule, outline: &Outline) -> Result<(), Violation> {
    let open = outline.open_fields.iter().filter(|field| {
        [field.owner.clone(), format!("{}.{}", field.owner, field.name)]
            .iter()
            .any(|own| rule.private_fields.contains(own))
    });
    let open = open.map(|field| format!("`{}` at {} should be private", field.name, field.place));
    let methods = rule.public.iter().map(|name| outline.named(name));
    let hidden = methods.filter(|all| all.iter().all(|method| !method.is_public));
    let hidden = hidden.filter_map(|all| all.first().copied());
    let hidden = hidden.map(|m| format!("`{}` at {}:{} should be public", m.name, m.file, m.line));
    let named = rule.private_fields.iter().filter_map(|own| own.split_once('.'));
    let absent = named.filter(|(class, field)| {
        !outline.values.iter().any(|own| own.name == *field && own.owner.as_deref() == Some(class))
    });
    let absent =
        absent.map(|(class, field)| format!("`{class}` should have a private field `{field}`"));
    let unrelated = rule.inherits.iter().flat_map(|(class, wanted)| {
        let above = language::select::closure(vec![class], PartialEq::eq, |own| {
            outline
                .supertypes
                .iter()
                .filter(|(lower, _)| lower == *own)
                .map(|(_, upper)| upper)
                .collect()
        });
        let lacked = wanted.all().iter().filter(move |own| !above.contains(own));
        lacked.map(move |own| format!("`{class}` should extend or implement `{own}`"))
    });
    let breaches: Vec<String> = open.chain(absent).chain(hidden).chain(unrelated).take(8).collect();
    match breaches.is_empty() {
        true => Ok(()),
        false => Err(Violation::new(words::list(breaches, "and") + ".")),
    }
}

/// A function that is absent breaks no rule. [`absent`] tells of that.
fn judge(rule: &SourceRule, outline: &Outline, wording: &Wording) -> Result<(), Violation> {
    let functions = outline.reachable(wording.name(&rule.function));
    let Some(start) = functions.first() else {
        return Ok(());
    };
    let breach = |what: String| Violation {
        mistake: rule.mistake.clone(),
        ..Violation::new(format!("`{}` {what}.", rule.function))
    };
    let is_forbidden = |name: &str| {
        let mut forbidden = rule.forbid.iter();
        forbidden.any(|rule| {
            rule.strip_suffix('*').map_or(rule == name, |start| name.starts_with(start))
        })
    };
    for function in outline.reachable_with_values(wording.name(&rule.function)) {
        let mut uses = function.uses.iter();
        if let Some(used) = uses.find(|used| is_forbidden(&used.name) && outline.is_foreign(used)) {
            let (name, file, line) = (&used.name, &function.file, used.line);
            return Err(breach(format!("uses the library's `{name}` at {file}:{line}")));
        }
    }
    let user_of = |construct: Construct| {
        functions.iter().find(|function| match construct {
            Construct::Recursion => outline.is_recursive(function),
            Construct::Loop => !function.loops.is_empty(),
            _ => function.loops.contains(&construct),
        })
    };
    for construct in rule.forbidden_constructs() {
        if let Some(Function { name, file, line, .. }) = user_of(construct) {
            let noun = construct.noun();
            return Err(breach(format!("must use no {noun}, but `{name}` at {file}:{line} does")));
        }
    }
    let Some(lacked) = rule.require.filter(|required| user_of(*required).is_none()) else {
        return Ok(());
    };
    let verb = if lacked == Construct::Recursion { "uses" } else { "has" };
    Err(breach(format!("at {}:{} {verb} no {}", start.file, start.line, lacked.noun())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(rule: &str, code: &str) -> bool {
        let rule: SourceRule = toml::from_str(&format!("function = 'A::f'\n{rule}")).unwrap();
        let file = if code.contains("def ") {
            "a.py"
        } else if code.contains("fn ") {
            "a.rs"
        } else {
            "A.java"
        };
        let language = language::by_ending(file).unwrap();
        let survey = |code: &str| language.survey(&[(file, code)].into_iter().collect());
        let outline = survey(code).with_overloads_of(|| survey("class A { int f(int n) {} }"));
        assert!(!outline.named("A::f").is_empty(), "{code}");
        judge(&rule, &outline, &Wording::default()).is_ok()
    }

    #[test]
    fn a_ban_covers_the_fields_globals_imports_and_base_classes_that_are_used() {
        let rule = "forbid = ['TreeSet', 'BTreeSet', 'heappush', 'deque', 'sorted']";
        for code in [
            "class A { Set<Integer> s = new TreeSet<>(); int f(int n) { s.add(n); } }",
            "class A { Set<Integer> s; A() { this.s = new TreeSet<>(); } int f(int n) { this.s.add(n); } }",
            "class A extends TreeSet<Integer> { int f(int n) { add(n); } }",
            "class B extends TreeSet<Integer> {} class A extends B { int f(int n) { add(n); } }",
            "struct A { s: BTreeSet<u8> } impl A { fn f(&mut self) { self.s.insert(1); } }",
            "struct A(BTreeSet<u8>); impl A { fn f(&mut self) { self.0.insert(1); } }",
            "use std::collections::BTreeSet as S; impl A { fn f() { S::new(); } }",
            "from heapq import heappush as put\nclass A:\n  def f(self): put(self.h, 1)",
            "class A:\n  def __init__(self): self.q = deque()\n  def f(self): self.q.pop()",
            "class A(deque):\n  def f(self): self.pop()",
            "order = sorted\nclass A:\n  def f(self, v): return order(v)",
            "class A:\n  def f(self, v):\n    order = sorted\n    return order(v)",
        ] {
            assert!(!holds(rule, code), "{code}");
        }
        for code in [
            "class A { Set<Integer> s = new TreeSet<>(); int f(int s) { return s; } }",
            "class A { Set<Integer> f = new TreeSet<>(); int g() { return 1; } int f(int n) { return g(); } }",
            "struct A { s: BTreeSet<u8>, n: u8 } impl A { fn f(&self) -> u8 { self.n } }",
            "class A:\n  def f(self, v):\n    out = v\n    return out\nout = sorted([1])",
            "class A:\n  def f(self, v: deque):\n    sorted = list(v)\n    return sorted",
        ] {
            assert!(holds(rule, code), "{code}");
        }
    }

    #[test]
    fn the_function_that_runs_is_the_one_that_is_read() {
        let (recursive, looping) =
            ("def f(self, n): return self.f(n)", "def f(self, n):\n    while n: pass");
        for (code, recurses) in [
            (format!("class A:\n  {recursive}\nclass A:\n  {looping}"), false),
            (format!("class A:\n  {looping}\nclass A:\n  {recursive}"), true),
            (format!("class A:\n  {recursive}\n  {looping}"), false),
            (format!("class A:\n  {looping}\n  def _f(self): self._f()"), false),
            (format!("class A:\n  {recursive}\n  f = cache(f)"), true),
            ("def g(n): return g(n)\nclass A:\n  f = staticmethod(g)".into(), true),
            (
                "class A { int f(int n) { return f((long) n); } int f(long n) { return 1; } }"
                    .into(),
                false,
            ),
            (
                "class A { int f(int n) { return 1; } int f(long n) { return f(n - 1); } }".into(),
                false,
            ),
            (
                "class A { int f(int n) { return f(n + 0L); } int f(long n) { return f(n - 1); } }"
                    .into(),
                true,
            ),
        ] {
            assert_eq!(holds("require = 'recursion'", &code), recurses, "{code}");
        }
    }

    #[test]
    fn a_forbidden_call_is_found_wherever_it_can_run() {
        for code in [
            "impl T for A { fn f(v: V) { v . sort () } }",
            "impl T for api::A { fn f() { m::g() } } mod m { fn g() { dbg!(v.sort()) } }",
            "impl T for A { fn f() { <B as T>::f() } } impl T for B { fn f() { v.sort() } }",
            "macro_rules! s { ($v:expr) => { $v.sort() } } impl T for A { fn f() { s!(v) } }",
            "impl T for A { fn f() { std::collections::BinaryHeap::from(v) } }",
            "impl T for A { fn f() { v.iter().fold(0, Ord::max) } }",
            "impl T for A { fn f() { std::cmp::max(1, 2) } }",
            "use std::cmp::{max, min}; impl T for A { fn f() { max(1, 2) } }",
        ] {
            assert!(!holds("forbid = ['sort', 'BinaryHeap', 'max']", code), "{code}");
        }
    }

    #[test]
    fn comments_strings_and_the_students_own_names_break_no_rule() {
        for code in [
            "impl T for A { fn f() { /* v.sort() */ println!(\"v.sort()\"); r#\"v.sort()\"# } }",
            "impl T for A { fn f() { let sort = 1; Self::sort(); sort(v) } } fn sort() {}",
            "impl T for A { fn f() { Mine(v).sort() } } impl Mine { fn sort(&mut self) {} }",
            "impl T for A { fn f() {} } impl T for B { fn f() { v.sort() } }",
            "impl T for A { fn f() { a::g() } } mod a { fn g() {} } mod b { fn g() { v.sort() } }",
        ] {
            assert!(holds("forbid = ['sort']", code), "{code}");
        }
    }

    #[test]
    fn recursion_may_be_direct_mutual_or_in_a_helper() {
        for (code, recurses) in [
            ("impl T for A { fn f(n: N) { Self::f(n) } }", true),
            ("impl T for A { fn f() { fn go() { [1].map(go) } go() } }", true),
            ("impl T for A { fn f() { g() } } fn g() { h() } fn h() { g() }", true),
            ("impl T for A { fn f() { B::f() } } impl T for B { fn f() {} }", false),
            ("impl T for A { fn f() { fn go() {} go(); \"Self::f()\" } } // f()", false),
        ] {
            assert_eq!(holds("require = 'recursion'", code), recurses, "{code}");
        }
    }

    #[test]
    fn a_construct_can_be_forbidden() {
        let code = "impl T for A { fn f() { g() } } fn g() { loop {} }";
        assert!(!holds("forbid = ['loop']", code) && holds("require = 'loop'", code));
        assert!(holds("forbid = ['for-loop', 'recursion']", code));
    }

    #[test]
    fn a_call_to_an_overload_is_no_recursion() {
        let recurses = |helper: &str| {
            let code = format!("class A {{ int f(int n) {{ return f(n, 1); }} {helper} }}");
            let files = crate::base::files::Files::from_iter([("A.java", code)]);
            let outline = crate::language::by_id("java").unwrap().survey(&files);
            outline.functions.iter().any(|function| outline.is_recursive(function))
        };
        assert!(!recurses("int f(int n, int m) { return m; }"));
        assert!(recurses("int f(int n, int m) { return f(n, m); }"));
    }

    #[test]
    fn a_loop_in_a_comment_is_no_loop() {
        assert!(holds("require = 'for-loop'", "impl T for A { fn f() { for _ in v {} } }"));
        assert!(!holds("require = 'for-loop'", "impl T for A { fn f() { /* for */ while a {} } }"));
    }
}
