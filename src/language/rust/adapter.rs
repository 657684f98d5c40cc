//! Writing the adapter for an exercise's signatures, from those and its stub.
//!
//! The compiler infers each argument's type from the student's own function. Everything that names
//! the student's code is inside a body, so that a trap can take its place.

use tree_sitter::Node;

use super::syntax::Syntax;
use super::toolchain::DRIVER;
use crate::base::notation::{Kind, Signature, Type};
use crate::base::text::words::plain;
use crate::language::tree::{children, enclosing};
use crate::model::exercise::Exercise;

pub const STUDENTS_MAIN: &str = "main_";

/// The adapter's source. `modules` has the name and text of each module that the student's `root`
/// declares. `all` has the text of every file in the crate.
pub fn generated(
    exercise: &Exercise,
    root: &str,
    modules: &[(&str, &str)],
    all: &[&str],
) -> String {
    let files = exercise.stub("rust");
    let sources = files.iter().filter(|(path, _)| path.ends_with(".rs")).map(|(_, text)| text);
    let text: String = sources.chain(exercise.files.get("rust/api.rs")).collect();
    let stub = Syntax::parse(&text);
    let theirs: Vec<Syntax> = all.iter().copied().map(Syntax::parse).collect();
    let mut code = format!("use ::{DRIVER}::plain as grader;\nuse super::*;\n");
    for module in homes(exercise, &stub, root, modules) {
        code += &format!("use super::{module}::*;\n");
    }
    for record in &exercise.interface.records {
        let (name, fields) = (&record.name, || record.fields.iter().map(|(field, _)| field));
        let read: String = fields()
            .enumerate()
            .map(|(index, field)| format!("r#{field}: grader::field(value, {index}),"))
            .collect();
        let write: String =
            fields().map(|field| format!("({field:?}, &self.r#{field}),")).collect();
        code += &format!(
            "impl grader::Argument for {name} {{ fn from_grader(value: &grader::Json) -> Self {{ Self {{ {read} }} }} }} // record {name}\n\
             impl grader::Returned for {name} {{ fn to_grader(&self) -> grader::Json {{ grader::record({name:?}, &[{write}]) }} }} // record {name}\n"
        );
    }
    let mut table = String::new();
    for (index, function) in exercise.interface.functions.iter().enumerate() {
        let body = body(function, exercise, &stub, &theirs);
        code += &format!(
            "fn grader_{index}(call: &mut grader::Call, object: &mut grader::Object) {{ {body} }} // {function}\n"
        );
        table += &format!("({:?}, grader_{index}),", function.key());
    }
    code + &format!("pub fn declare() {{ grader::declare(&[{table}]) }}\n")
}

/// The stub's modules, and any other to which the student has moved something that is marked.
fn homes<'a>(
    exercise: &Exercise,
    stub: &Syntax,
    root: &str,
    modules: &[(&'a str, &str)],
) -> Vec<&'a str> {
    let defines = |text: &str, name: &str| {
        let syntax = Syntax::parse(text);
        let items = children(syntax.root()).into_iter().filter(|item| item.kind() != "mod_item");
        items.into_iter().any(|item| plain(syntax.field(item, "name")) == plain(name))
    };
    let is_usual = |name: &str| {
        let is_a_modules_api = name == "api" && exercise.has_module();
        is_a_modules_api || stub.modules().iter().any(|own| own.is_external && own.name == name)
    };
    let (mut homes, others): (Vec<_>, Vec<_>) =
        modules.iter().partition(|(name, _)| is_usual(name));
    for function in &exercise.interface.functions {
        let name = function.owner.as_ref().unwrap_or(&function.name);
        if !defines(root, name) && !homes.iter().any(|(_, text)| defines(text, name)) {
            homes.extend(others.iter().find(|(_, text)| defines(text, name)));
        }
    }
    homes.into_iter().map(|(name, _)| name).collect()
}

fn body(function: &Signature, exercise: &Exercise, stub: &Syntax, theirs: &[Syntax]) -> String {
    if function.kind == Kind::Program {
        return format!(
            "grader::run(call, &mut || ::std::process::Termination::report(super::{STUDENTS_MAIN}()))"
        );
    }
    let own = find(stub, function);
    let (mut code, mut given, mut watched) = (String::new(), Vec::new(), Vec::new());
    let watches = exercise
        .manifest
        .checks()
        .any(|(_, check)| check.calls().is_some_and(|own| own.keeps_arguments));
    for (index, (_, kind)) in function.parameters.iter().enumerate() {
        let written = parameters(stub, own).get(index).copied().unwrap_or_default();
        // Only what is lent as `&mut` can be changed.
        let is_watched = watches && written.starts_with("&mut") && function.changes != Some(index);
        let is_changed = is_watched || function.changes == Some(index);
        let is_widened = theirs.iter().any(|file| {
            parameters(file, find(file, function)).get(index).is_some_and(|own| is_generic(own))
        });
        let annotation = match kind {
            _ if is_generic(written) => concrete(kind),
            // Nothing can be inferred from a generic parameter, so it is given what the stub takes.
            _ if is_widened && !is_changed && !written.is_empty() && !written.contains('\'') => {
                written.replace('\n', " ")
            }
            _ if is_widened => concrete(kind),
            Type::List(_) if is_changed && written.contains('[') => "::std::vec::Vec<_>".into(),
            _ => "_".into(),
        };
        code += &format!("let mut a{index}: {annotation} = grader::argument(call, {index}); ");
        if is_watched {
            watched.push(index);
        }
        let lends = is_changed || (is_generic(written) && written.starts_with('&'));
        given.push(format!("{}a{index}", if lends { "&mut " } else { "" }));
    }
    let name = own.map_or(&*function.name, |own| stub.field(own, "name"));
    let class = function.owner.as_ref().map(|owner| class(owner, exercise, stub));
    let called = match (function.kind, &class, own.and_then(|own| owner(stub, own))) {
        (Kind::Constructor, Some(class), _) => {
            let made = format!("<{class}>::new({})", given.join(", "));
            return format!("{code}grader::answer(call, move || object.hold::<{class}>({made}))");
        }
        (_, Some(class), _) => {
            given.insert(0, format!("object.get::<{class}>()"));
            format!("<{class}>::{name}")
        }
        (_, None, Some(owner)) => format!("<{owner}>::{name}"),
        (_, None, None) => name.to_owned(),
    };
    let is_lazy = own.is_some_and(|own| stub.field(own, "return_type").contains("Iterator<"));
    let gathered = if is_lazy { ".into_iter().collect::<::std::vec::Vec<_>>()" } else { "" };
    let call = format!("{called}({}){gathered}", given.join(", "));
    let is_fallible = own.is_some_and(|own| stub.field(own, "return_type").starts_with("Result<"));
    let call = if is_fallible && !is_lazy { format!("grader::fallible({call})") } else { call };
    let result = format!("grader::Returned::to_grader(&{call})");
    let mut result = match function.changes {
        Some(index) if function.returns_too => {
            format!("grader::returned_and_changed({result}, &a{index})")
        }
        Some(index) => format!("grader::changed({result}, &a{index})"),
        None if function.prints && watched.is_empty() => {
            format!("grader::printed(move || {result})")
        }
        None if function.prints => format!("grader::printed(|| {result})"),
        None => result,
    };
    for index in watched {
        let before = format!("let before = grader::Returned::to_grader(&a{index});");
        result = format!("{{ {before} grader::watched({result}, {index}, before, &a{index}) }}");
    }
    format!("{code}grader::answer(call, move || {result})")
}

fn find<'t>(stub: &'t Syntax, function: &Signature) -> Option<Node<'t>> {
    let name = if function.kind == Kind::Constructor { "new" } else { &function.name };
    let named = stub
        .all(&["function_item"])
        .into_iter()
        .filter(|own| plain(stub.field(*own, "name")) == plain(name));
    named.min_by_key(|own| {
        (owner(stub, *own) != function.owner.as_deref(), stub.field(*own, "name") != name)
    })
}

/// The type whose `impl` holds `function`.
fn owner<'a>(stub: &Syntax<'a>, function: Node) -> Option<&'a str> {
    stub.field(enclosing(function, &["impl_item"])?, "type").split('<').next()
}

/// The types of the function's parameters as written, leaving out `self`.
fn parameters<'a>(stub: &Syntax<'a>, function: Option<Node>) -> Vec<&'a str> {
    let all =
        function.and_then(|function| function.child_by_field_name("parameters")).map(children);
    let named = all.into_iter().flatten().filter(|parameter| parameter.kind() == "parameter");
    named.map(|parameter| stub.field(parameter, "type")).collect()
}

/// The type `name` with concrete type arguments. Each comes from the first method that takes that
/// parameter, and defaults to `i64`.
fn class(name: &str, exercise: &Exercise, stub: &Syntax) -> String {
    let item = stub
        .all(&["struct_item", "enum_item"])
        .into_iter()
        .find(|item| stub.field(*item, "name") == name);
    let generics = item.and_then(|item| item.child_by_field_name("type_parameters")).map(children);
    let methods =
        || exercise.interface.functions.iter().filter(|own| own.owner.as_deref() == Some(name));
    let chosen = generics.into_iter().flatten().map(|generic| {
        let taken = methods()
            .flat_map(|own| parameters(stub, find(stub, own)).into_iter().zip(&own.parameters));
        let mut taken = taken
            .filter(|(written, _)| written.trim_start_matches('&') == stub.field(generic, "name"));
        concrete(taken.next().map_or(&Type::Int, |(_, (_, kind))| kind))
    });
    format!("{name}<{}>", chosen.collect::<Vec<_>>().join(", "))
}

fn is_generic(written: &str) -> bool {
    let mut names = written.split(|c: char| !c.is_alphanumeric());
    names.any(|name| name == "impl" || (name.len() == 1 && name.starts_with(char::is_uppercase)))
}

fn concrete(kind: &Type) -> String {
    match kind {
        Type::Int | Type::Any => "i64".into(),
        Type::Float => "f64".into(),
        Type::Bool => "bool".into(),
        Type::Text => "::std::string::String".into(),
        Type::List(item) => format!("::std::vec::Vec<{}>", concrete(item)),
        Type::Set(item) => format!("::std::collections::HashSet<{}>", concrete(item)),
        Type::Option(item) => format!("::std::option::Option<{}>", concrete(item)),
        Type::Map(key, to) => {
            format!("::std::collections::HashMap<{}, {}>", concrete(key), concrete(to))
        }
        Type::Tuple(types) => {
            format!("({})", types.iter().map(|kind| concrete(kind) + ",").collect::<String>())
        }
        Type::Record(record) => record.name.clone(),
    }
}
