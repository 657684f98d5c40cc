//! An exercise's brief, as a student of one language reads it.

use super::Language;
use crate::base::error::Result;
use crate::model::exercise::{Exercise, Wording};

pub fn brief(exercise: &Exercise, language: &dyn Language) -> Result<String> {
    let id = language.id();
    Ok(match (exercise.has_module(), exercise.files.get("README.md")) {
        (true, _) => {
            let brief = for_language(exercise.file("README.md")?, id);
            let wording = Wording::new(&exercise.manifest, id);
            // A heading names a part, whose id is the same in every language.
            let reworded = |line: &str| match line.starts_with("## Part ") {
                true => line.to_owned(),
                false => wording.sentence(line),
            };
            brief.split_inclusive('\n').map(reworded).collect()
        }
        (false, Some(brief)) => for_language(brief, id),
        (false, None) => from_claims(exercise),
    })
}

/// Leaves out what stands between `<!-- ID … -->` and `<!-- end -->` for other languages.
fn for_language(brief: &str, id: &str) -> String {
    let mut is_shown = true;
    let lines = brief.lines().filter(|line| {
        let marker = line.trim().strip_prefix("<!--").and_then(|line| line.strip_suffix("-->"));
        let ids: Vec<&str> = marker.unwrap_or_default().split_whitespace().collect();
        let is_marker = ids.first().is_some_and(|id| *id == "end" || super::by_id(id).is_some());
        if is_marker {
            is_shown = ids.contains(&"end") || ids.contains(&id);
        }
        is_shown && !is_marker
    });
    lines.map(|line| format!("{line}\n")).collect()
}

fn from_claims(exercise: &Exercise) -> String {
    let signatures =
        exercise.interface.functions.iter().map(|function| format!("    {function}\n"));
    let mut brief = format!("# {}\n\n{}", exercise.manifest.title, signatures.collect::<String>());
    for part in &exercise.manifest.parts {
        let public = part.checks.iter().filter(|check| !check.hidden);
        let claims = public.map(|own| &own.claim).chain(part.by_hand.iter().map(|own| &own.claim));
        let claims: String = claims.map(|claim| format!("- {claim}\n")).collect();
        if !claims.is_empty() {
            brief = format!("{}\n\n## {}\n\n{claims}", brief.trim_end(), part.id());
        }
    }
    brief
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_brief_keeps_the_blocks_of_one_language() {
        let brief = "a\n<!-- rust -->\nb\n<!-- python java -->\nc\n<!-- end -->\n<!-- note -->\n";
        assert_eq!(super::for_language(brief, "java"), "a\nc\n<!-- note -->\n");
    }
}
