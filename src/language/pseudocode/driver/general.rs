//! The adapter for a manifest's signatures. A call names the function to call.

use std::io::Write;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Driver, wire};
use crate::base::notation::Kind;
use crate::language::pseudocode::interpreter::{Cause, Outcome};
use crate::language::pseudocode::syntax::{Name, Passing};
use crate::language::pseudocode::value::Value;

/// The fields are those of `marking/declared/wire.rs`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Call {
    kind: Option<Kind>,
    name: String,
    arguments: Vec<Json>,
    changes: Option<usize>,
    prints: bool,
    catches: bool,
    ignores_prompts: bool,
    notes_reads: bool,
    last_read: Option<usize>,
    is_on_earlier: bool,
    returns_too: bool,
    is_variable: bool,
    watches_arguments: bool,
}

impl Driver {
    pub(super) fn call(&mut self, fields: &Json) -> Outcome<Json> {
        let call = Call::deserialize(fields).expect("the grader writes each call");
        if call.kind == Some(Kind::Program) {
            return self.run_program(&call);
        }
        if call.is_variable {
            return self.read_variable(&Name::new(&call.name));
        }
        let arguments: Vec<Value> = call.arguments.iter().map(wire::read).collect();
        let before: Vec<Json> =
            arguments.iter().filter(|_| call.watches_arguments).map(wire::written).collect();
        self.interpreter.console.captured = call.prints.then(String::new);
        let result = match self.result_of(&call, &arguments) {
            Ok(result) => result,
            Err(stop) => match &stop.cause {
                // Pseudocode has no kinds of error, so this stands for any.
                Cause::Thrown(message) if call.catches => json!({"error": [], "message": message}),
                _ => return Err(stop),
            },
        };
        let after = arguments.iter().map(wire::written).zip(before).enumerate();
        let changed = after
            .filter(|(_, (now, then))| now != then)
            .map(|(index, (now, _))| json!([index, now]));
        Ok(json!({"result": result, "changed": changed.collect::<Json>()}))
    }

    fn result_of(&mut self, call: &Call, arguments: &[Value]) -> Outcome<Json> {
        let (owner, name) = call.name.rsplit_once('.').unwrap_or(("", &call.name));
        let (interpreter, name) = (&mut self.interpreter, Name::new(name));
        if call.kind == Some(Kind::Constructor) {
            self.objects = [Value::Null, self.objects[0].clone()];
            self.objects[0] = interpreter.construct(&Name::new(owner), arguments.to_vec())?;
            return Ok(Json::Null);
        }
        let this = match &self.objects[usize::from(call.is_on_earlier)] {
            Value::Object(made) if call.kind == Some(Kind::Method) => Some(made.clone()),
            _ if owner.is_empty() => None,
            _ => Some(interpreter.blank(&Name::new(owner))?),
        };
        let routine = match &this {
            Some(object) => interpreter.method_of(object, &name, arguments.len())?,
            None => interpreter.function(&name, arguments.len(), false)?,
        };
        let returned = interpreter.invoke(&routine, this, arguments.to_vec())?;
        let changed = call.changes.and_then(|index| {
            let is_given_back =
                routine.function.parameters.get(index)?.passing == Passing::ByReference;
            if is_given_back { &returned.parameters } else { arguments }
                .get(index)
                .map(wire::written)
        });
        Ok(match (interpreter.console.captured.take(), changed) {
            (Some(printed), _) => printed.into(),
            (_, Some(changed)) if call.returns_too => {
                json!([wire::written(&returned.result), changed])
            }
            (_, changed) => changed.unwrap_or_else(|| wire::written(&returned.result)),
        })
    }

    fn read_variable(&mut self, name: &Name) -> Outcome<Json> {
        self.interpreter.console.captured = Some(String::new());
        let outcome = self.interpreter.run_program();
        self.interpreter.begin_call();
        let value = self.interpreter.global(name);
        let value = value.ok_or_else(|| {
            outcome.err().unwrap_or(self.interpreter.lacks(&format!("variable `{name}`")))
        })?;
        Ok(json!({"result": wire::written(&value)}))
    }

    fn run_program(&mut self, call: &Call) -> Outcome<Json> {
        let typed = call.arguments.first().and_then(Json::as_str).unwrap_or_default();
        let console = &mut self.interpreter.console;
        console.captured = Some(String::new());
        console.input = typed.lines().rev().map(str::to_owned).collect();
        (console.ignores_prompts, console.last_read) = (call.ignores_prompts, call.last_read);
        let status = match self.interpreter.run_program() {
            Ok(()) => 0,
            Err(stop) => match &stop.cause {
                Cause::Exit(status) => status & 0xFF,
                Cause::Error(_, message) | Cause::Thrown(message) if call.catches => {
                    let _ = writeln!(std::io::stderr(), "{message}");
                    1
                }
                _ => return Err(stop),
            },
        };
        let console = &self.interpreter.console;
        let reads = if call.ignores_prompts || call.notes_reads { &console.reads[..] } else { &[] };
        Ok(json!({"result": console.captured, "reads": reads, "exit": status}))
    }
}
