//! What the audit says of keys that have no effect. The exercise still opens, and marks.

use super::plan::Plan;
use crate::base::notation::{Kind, Signature, Type};
use crate::language;
use crate::model::exercise::{Calls, CheckKind, Exercise, Ignored};

/// A sentence for each key that would change no mark and no message.
pub fn idle_keys(exercise: &Exercise) -> Vec<String> {
    let (plans, manifest) = (Plan::all(exercise).unwrap_or_default(), &exercise.manifest);
    let offered = language::offered_by(exercise);
    let has_access_rules = offered.iter().any(|own| own.descriptor().has_access_rules);
    let mut found = Vec::new();
    for (_, check) in manifest.checks() {
        let plan = plans.iter().find(|plan| plan.id == check.id());
        let mut idle = plan.zip(check.calls()).map(of_calls).unwrap_or_default();
        idle.extend(&check.idle_keys);
        if matches!(check.kind, CheckKind::Source | CheckKind::Written(_))
            && !exercise.has_module()
            && check.limits.over(manifest.limits) != manifest.limits
        {
            idle.push(("`limits`", "it makes no calls"));
        }
        if check.access.is_some() && !exercise.has_module() && !has_access_rules {
            idle.push(("`access`", "there is no Java starter"));
        }
        found.extend(idle.iter().map(|(key, why)| {
            format!("{key} does nothing in {}, since {why}. Take it out.", check.id())
        }));
    }
    for (id, binding) in manifest.bindings.iter().filter(|_| !exercise.has_module()) {
        let keys = [
            ("intercept", !binding.intercept.is_empty()),
            ("watch", binding.watch),
            (
                "main-holds",
                !binding.main_holds.is_empty()
                    && (!language::by_id(id.get_ref())
                        .is_some_and(|own| own.descriptor().has_file_per_class)
                        || exercise.interface.program().is_none()),
            ),
        ];
        let idle = keys.into_iter().filter(|(_, is_idle)| *is_idle);
        found.extend(idle.map(|(key, _)| {
            format!("`{key}` does nothing in [language.{id}] of this exercise. Take it out.")
        }));
    }
    found
}

/// Each key, and why it does nothing.
fn of_calls((plan, calls): (&Plan, &Calls)) -> Vec<(&'static str, &'static str)> {
    let compared = |function: &&Signature| {
        plan.compares_last() || plan.functions().any(|own| **own != **function)
    };
    let functions = || plan.functions().map(|own| &**own);
    let gives = |fits: &dyn Fn(&Signature, &Type) -> bool| {
        functions()
            .filter(compared)
            .any(|own| own.result.as_ref().is_some_and(|kind| fits(own, kind)))
    };
    let ignores = |what| calls.ignore.contains(&what);
    let has_text = gives(&|_, kind| has(kind, &Type::Text));
    let is_list = |kind: &Type| match kind {
        Type::Option(inner) => matches!(**inner, Type::List(_)),
        kind => matches!(kind, Type::List(_)),
    };
    let keys = [
        (
            "`tolerance`",
            calls.tolerance.is_some() && !gives(&|own, kind| own.prints || has(kind, &Type::Float)),
            "no float or output is compared",
        ),
        (
            "`any-order`",
            calls.any_order && !gives(&|own, kind| own.prints || is_list(kind)),
            "no list or output is compared",
        ),
        ("Ignoring `case`", ignores(Ignored::Case) && !has_text, "no text is compared"),
        ("Ignoring `spaces`", ignores(Ignored::Spaces) && !has_text, "no text is compared"),
        (
            "Ignoring `prompts`",
            ignores(Ignored::Prompts) && functions().all(|own| own.kind != Kind::Program),
            "it does not run `main`",
        ),
        (
            "`same-messages`",
            calls.compares_messages && functions().all(|own| !own.may_fail),
            "no call can give an error",
        ),
        (
            "`stop-at-error`",
            calls.stop_at_error && functions().all(|own| !own.may_fail),
            "no call can give an error",
        ),
    ];
    keys.into_iter().filter(|(_, is_idle, _)| *is_idle).map(|(key, _, why)| (key, why)).collect()
}

fn has(kind: &Type, wanted: &Type) -> bool {
    match kind {
        Type::List(item) | Type::Set(item) | Type::Option(item) => has(item, wanted),
        Type::Map(key, to) => has(key, wanted) || has(to, wanted),
        Type::Tuple(types) => types.iter().any(|own| has(own, wanted)),
        Type::Record(record) => record.fields.iter().any(|(_, own)| has(own, wanted)),
        _ => kind == wanted,
    }
}
