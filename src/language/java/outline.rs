//! Reading the methods of Java files, and the names that they use.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::syntax::{self, METHODS, bodies, has_modifier, owner, simple_name};
use super::unit::Unit;
use crate::language::Outline;
use crate::language::outline::{Field, Function, How, Use};
use crate::language::tree::{Tree, children, descendants, enclosing, line_of};

const DECLARATIONS: [&str; 3] =
    ["local_variable_declaration", "field_declaration", "formal_parameter"];

pub fn of<'a>(units: impl Iterator<Item = &'a Unit>) -> Outline {
    let units: Vec<&Unit> = units.collect();
    let classes: BTreeSet<&str> =
        units.iter().flat_map(|unit| &unit.declared).map(String::as_str).collect();
    let mut outline = Outline::default();
    for unit in units {
        let file = File { path: &unit.path, tree: syntax::parse(&unit.text), classes: &classes };
        let methods = bodies(&file.tree).into_iter();
        outline.functions.extend(methods.map(|(method, body)| file.function(method, body)));
        outline.functions.extend(file.lambdas().map(|(name, node)| Function {
            name: name.to_owned(),
            parameters: None,
            ..file.function(node, node)
        }));
        outline.values.extend(file.values());
        for list in file.tree.all(&["superclass", "super_interfaces", "extends_interfaces"]) {
            let types = children(list)
                .into_iter()
                .flat_map(|own| if own.kind() == "type_list" { children(own) } else { vec![own] });
            let names = types.map(|own| simple_name(file.tree.text_of(own)).to_owned());
            outline.supertypes.extend(names.map(|name| (owner(&file.tree, list).to_owned(), name)));
        }
        outline.open_fields.extend(file.open_fields());
    }
    outline
}

/// The name and file of each `main` whose reachable code contains the most of `words`, leaving out
/// any that another `main` calls.
pub fn mains(units: &[Unit], words: &[String]) -> Vec<(String, String)> {
    let outline = of(units.iter());
    let name = |main: &Function| format!("{}.main", main.owner.as_deref().unwrap_or_default());
    let mains = outline.named("main").into_iter().map(|main| {
        let reached = outline.reachable(&name(main));
        let holds = |word: &&String| {
            reached
                .iter()
                .any(|f| f.text.to_lowercase().contains(&word.to_lowercase()) && f.name != **word)
        };
        (words.iter().filter(holds).count(), name(main), main, reached.clone())
    });
    let mains: Vec<_> = mains.collect();
    let most = mains.iter().map(|(held, ..)| *held).max().unwrap_or(0).max(words.len().min(1));
    let best = mains.iter().filter(|(held, _, main, _)| {
        let calls_it =
            |reached: &[&Function]| reached.iter().skip(1).any(|f| std::ptr::eq(*f, *main));
        *held == most && !mains.iter().any(|(.., reached)| calls_it(reached))
    });
    best.map(|(_, name, main, _)| (name.clone(), main.file.clone())).collect()
}

/// The items of a parameter or argument list, or `None` if it has varargs.
fn items<'t>(node: Node<'t>, list: &str) -> Option<Vec<Node<'t>>> {
    let items = children(node.child_by_field_name(list)?);
    items.iter().all(|item| item.kind() != "spread_parameter").then_some(items)
}

struct File<'a> {
    path: &'a str,
    tree: Tree<'a>,
    /// Every class that the student declares, in any file.
    classes: &'a BTreeSet<&'a str>,
}

impl File<'_> {
    fn function(&self, method: Node, body: Node) -> Function {
        let tree = &self.tree;
        let (name, owner) = (tree.field(method, "name"), owner(tree, method));
        Function {
            is_method: true,
            parameters: items(method, "parameters").map(|all| {
                all.into_iter().map(|own| simple_name(tree.field(own, "type")).to_owned()).collect()
            }),
            is_public: has_modifier(method, "public"),
            uses: self.uses(method, body),
            ..Function::value(name, Some(owner), self.path, method).defined_by(tree, method)
        }
    }

    /// What `code` uses. A name that `method` does not declare may be a field's.
    fn uses(&self, method: Node, code: Node) -> Vec<Use> {
        let tree = &self.tree;
        let declarations = descendants(method).filter(|node| {
            ["variable_declarator", "formal_parameter", "enhanced_for_statement"]
                .contains(&node.kind())
        });
        let locals: BTreeSet<&str> = declarations.map(|node| tree.field(node, "name")).collect();
        let uses = descendants(code).filter_map(|node| {
            let is_field = |field: &str| {
                node.parent().and_then(|own| own.child_by_field_name(field)) == Some(node)
            };
            let name = tree.text_of(node);
            match node.kind() {
                "identifier"
                    if is_field("field") || (!locals.contains(name) && !is_field("name")) =>
                {
                    Some(Use::new(name, How::Field, line_of(node)))
                }
                _ => self.use_at(node),
            }
        });
        uses.collect()
    }

    /// Each field, with the names that its type and initial value use; and each superclass.
    fn values(&self) -> Vec<Function> {
        let tree = &self.tree;
        let value = |name: &str, node: Node, parts: Vec<Node>| {
            let types = parts
                .iter()
                .flat_map(|part| descendants(*part))
                .filter(|own| own.kind() == "type_identifier");
            let types = types.map(|own| Use::new(tree.text_of(own), How::Mentioned, line_of(own)));
            Function {
                uses: types.chain(parts.iter().flat_map(|part| self.uses(*part, *part))).collect(),
                ..Function::value(name, Some(owner(tree, node)), self.path, node)
            }
        };
        let is_outside_methods = |node: &Node| enclosing(*node, &["method_declaration"]).is_none();
        let assignments: Vec<Node> =
            tree.all(&["assignment_expression"]).into_iter().filter(is_outside_methods).collect();
        let mut values = Vec::from_iter(
            tree.all(&["superclass"]).into_iter().map(|base| value("", base, vec![base])),
        );
        for field in tree.all(&["field_declaration"]) {
            for variable in
                children(field).into_iter().filter(|own| own.kind() == "variable_declarator")
            {
                let name = tree.field(variable, "name");
                let given =
                    assignments.iter().filter(|own| simple_name(tree.field(**own, "left")) == name);
                let given = given.map(|own| own.child_by_field_name("right"));
                let parts =
                    [field.child_by_field_name("type"), variable.child_by_field_name("value")];
                values.push(value(
                    name,
                    variable,
                    parts.into_iter().chain(given).flatten().collect(),
                ));
            }
        }
        values
    }

    /// The type of an argument, where the source shows it.
    fn type_given(&self, argument: Node) -> Option<String> {
        let (tree, text) = (&self.tree, self.tree.text_of(argument));
        let part = |field: &str| self.type_given(argument.child_by_field_name(field)?);
        let own = match argument.kind() {
            "cast_expression" | "object_creation_expression" => {
                simple_name(tree.field(argument, "type"))
            }
            "decimal_integer_literal" => {
                if text.ends_with(['l', 'L']) {
                    "long"
                } else {
                    "int"
                }
            }
            "identifier" => self.type_of(text, argument)?,
            "parenthesized_expression" => return self.type_given(argument.named_child(0)?),
            "method_invocation" if tree.field(argument, "name") == "valueOf" => {
                tree.field(argument, "object")
            }
            "binary_expression" if "+-*/%".contains(tree.field(argument, "operator")) => {
                let sides = [part("left")?, part("right")?];
                ["double", "long", "int"]
                    .into_iter()
                    .find(|widest| sides.iter().any(|side| side == widest))?
            }
            _ => return None,
        };
        Some(own.to_owned())
    }

    /// Each lambda that is assigned to a name, through which it could recurse.
    fn lambdas(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        self.tree.all(&["lambda_expression"]).into_iter().filter_map(|lambda| {
            let given = lambda.parent()?;
            let name = given.child_by_field_name("left").or(given.child_by_field_name("name"))?;
            Some((simple_name(self.tree.text_of(name)), lambda))
        })
    }

    fn use_at(&self, node: Node) -> Option<Use> {
        let tree = &self.tree;
        let receiver = simple_name(tree.field(node, "object"));
        let (name, how) = match node.kind() {
            "method_invocation" if tree.field(node, "name").starts_with("apply") => {
                (receiver, How::Method)
            }
            "method_invocation" => {
                (tree.field(node, "name"), self.how(node, node.child_by_field_name("object")))
            }
            "method_reference" => {
                (tree.text_of(*children(node).last()?), self.how(node, node.named_child(0)))
            }
            "object_creation_expression" => {
                let class = simple_name(tree.field(node, "type"));
                (class, How::Qualified(class.to_owned()))
            }
            _ => return None,
        };
        Some(Use {
            name: name.to_owned(),
            how,
            arguments: items(node, "arguments")
                .map(|all| all.into_iter().map(|own| self.type_given(own)).collect()),
            line: line_of(node),
        })
    }

    /// Classifies a call by the class of its receiver, where the file shows what that is.
    fn how(&self, call: Node, receiver: Option<Node>) -> How {
        let tree = &self.tree;
        let Some(receiver) = receiver.filter(|receiver| receiver.kind() != "this") else {
            let name = tree.field(call, "name");
            let is_imported =
                tree.text.contains(&format!("Arrays.{name};")) || tree.text.contains("Arrays.*;");
            let mut own = tree.all(&METHODS).into_iter().filter(|m| tree.field(*m, "name") == name);
            return match is_imported && own.next().is_none() {
                true => How::Foreign,
                false => How::Qualified("Self".into()),
            };
        };
        let written = simple_name(tree.text_of(receiver));
        let class = match receiver.kind() {
            "object_creation_expression" => simple_name(tree.field(receiver, "type")),
            "identifier" | "field_access" => self.type_of(written, call).unwrap_or(written),
            _ => "",
        };
        match class {
            _ if self.classes.contains(class) => How::Qualified(class.to_owned()),
            _ if class.starts_with(char::is_uppercase) && !self.may_be_own(class) => How::Foreign,
            _ => How::Method,
        }
    }

    /// True if the file extends or implements `class`, which may then be the starter's.
    fn may_be_own(&self, class: &str) -> bool {
        let parents = self.tree.all(&["superclass", "super_interfaces"]).into_iter();
        parents.flat_map(descendants).any(|name| self.tree.text_of(name) == class)
    }

    /// A variable's class: that of its `new`, or else its declared type. Locals are tried first.
    fn type_of(&self, variable: &str, used_at: Node) -> Option<&str> {
        let tree = &self.tree;
        let scopes = enclosing(used_at, &METHODS).into_iter().chain([tree.root()]);
        let mut declarations =
            scopes.flat_map(descendants).filter(|n| DECLARATIONS.contains(&n.kind()));
        declarations.find_map(|declaration| {
            let mut named = children(declaration).into_iter().chain([declaration]);
            let named = named.find(|node| tree.field(*node, "name") == variable)?;
            let made = named
                .child_by_field_name("value")
                .filter(|value| value.kind() == "object_creation_expression");
            Some(simple_name(tree.field(made.unwrap_or(declaration), "type")))
        })
    }

    fn open_fields(&self) -> Vec<Field> {
        let is_constant =
            |field: Node| has_modifier(field, "static") && has_modifier(field, "final");
        let fields = self.tree.all(&["field_declaration"]).into_iter();
        let open = fields.filter(|field| !has_modifier(*field, "private") && !is_constant(*field));
        let variables = open.flat_map(children).filter(|node| node.kind() == "variable_declarator");
        let fields = variables.map(|variable| Field {
            owner: owner(&self.tree, variable).to_owned(),
            name: self.tree.field(variable, "name").to_owned(),
            place: format!("{}:{}", self.path, line_of(variable)),
        });
        fields.collect()
    }
}
