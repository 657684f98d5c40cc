//! A language's own words for the things that feedback speaks of.

pub struct Terms {
    /// How it writes the notation's `none`, `true` and `false`.
    pub none: &'static str,
    pub yes: &'static str,
    pub no: &'static str,
    /// What code did with an exception, in the past tense.
    pub threw: &'static str,
    /// What its starters have in place of a body, if they all have the same.
    pub placeholder: Option<&'static str>,
}

impl Terms {
    /// The manifest's notation, which belongs to no language.
    pub const NOTATION: Self =
        Self { none: "none", yes: "true", no: "false", threw: "threw", placeholder: None };
    /// Those of Java and the languages like it.
    pub const USUAL: Self = Self { none: "null", ..Self::NOTATION };
}
