//! Written questions and their mark schemes.

use serde::Deserialize;
use toml::Spanned;

/// When a student may see the mark scheme's points and the model answer.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reveal {
    Always,
    #[default]
    AfterAttempt,
    Never,
}

#[derive(Clone)]
pub enum Question {
    Gap(Gap),
    Correction(Correction),
    Prose(Prose),
}

/// The scheme of a prose answer, or of an essay if it has bands.
#[derive(Clone)]
pub struct Prose {
    /// Whether a bare list of keywords can earn a point. By default it can, unless an explanation
    /// is asked for.
    pub keywords: Option<bool>,
    pub points: Vec<Point>,
    pub bands: Vec<Band>,
}

/// One numbered gap.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gap {
    /// The line that it is in, with `___` in its place.
    pub line: Spanned<String>,
    pub accept: Vec<String>,
}

/// One faulty line to find and correct.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    pub line: usize,
    pub faulty: String,
    pub accept: Vec<String>,
}

/// The correct program that a part's gaps or corrections come from. An answer that is not on its
/// accepted list is put in, and is right if the program prints the same.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listing {
    pub language: Spanned<String>,
    /// A line that can be corrected starts with its number.
    pub code: Spanned<String>,
    /// What is typed in each run.
    #[serde(default)]
    pub inputs: Vec<String>,
    /// How often each input is run, with other random numbers each time.
    pub trials: Option<std::num::NonZeroU16>,
}

/// A point of a prose answer or an essay.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Point {
    /// The point, as the mark scheme words it.
    pub says: String,
    /// Leads towards it without giving it away.
    pub prompt: String,
    /// The side of an essay that it belongs to.
    pub strand: Option<String>,
    /// A sentence that matches one of these makes the point,
    pub any: Vec<Spanned<String>>,
    /// unless it matches one of these too.
    #[serde(default)]
    pub unless: Vec<Spanned<String>>,
}

/// A level of an essay. Bands are listed from the lowest.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Band {
    /// The lowest mark and the highest.
    pub marks: [usize; 2],
    /// How many points it takes to reach the band.
    pub points: usize,
    /// Strands in which a point must be made. `a|b` means either.
    #[serde(default)]
    pub needs: Vec<Spanned<String>>,
}
