//! Reading and writing the records that only hand marking needs.

use rusqlite::params;

use super::Gradebook;
use super::records::{json, to_json};
use crate::base::error::Result;
use crate::services::class::decision::Decision;
use crate::services::class::review::rubric::RubricChange;
use crate::services::class::review::share::Share;
use crate::services::class::scheme::Scheme;

impl Gradebook {
    /// It goes up with every change other than a decision or a change to a rubric.
    pub fn revision(&self) -> Result<i64> {
        Ok(self.setting("revision")?.unwrap_or(0))
    }

    pub(super) fn raise_revision(&self) -> Result<()> {
        self.run("INSERT INTO settings VALUES ('revision', 1) ON CONFLICT DO UPDATE SET value = value + 1", [])
    }

    /// The id of the newest decision, or 0.
    pub fn last_decision(&self) -> Result<i64> {
        Ok(self.all("SELECT ifnull(max(id), 0) FROM decisions", [], |row| row.get(0))?[0])
    }

    /// Each decision after the one with this id, and its student's key.
    pub fn decisions_after(&self, id: i64) -> Result<Vec<(String, Decision)>> {
        let query = "SELECT student, json FROM decisions WHERE id > ? ORDER BY id";
        self.all(query, [id], |row| Ok((row.get(0)?, json(row, 1)?)))
    }

    /// The oldest first.
    pub fn rubric_changes(&self) -> Result<Vec<RubricChange>> {
        self.all("SELECT json FROM rubric_changes ORDER BY id", [], |row| json(row, 0))
    }

    pub fn add_rubric_change(&self, change: &RubricChange) -> Result<()> {
        self.run("INSERT INTO rubric_changes VALUES (NULL, ?)", [to_json(change)])
    }

    /// The scheme with the markers' changes to its rubrics.
    pub fn scheme_as_changed(&self) -> Result<Scheme> {
        Ok(self.scheme()?.with(&self.rubric_changes()?))
    }

    pub fn document(&self, hash: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.all("SELECT bytes FROM documents WHERE hash = ?", [hash], |row| row.get(0))?.pop())
    }

    pub fn save_document(&self, hash: &str, bytes: &[u8]) -> Result<()> {
        self.run("INSERT OR IGNORE INTO documents VALUES (?, ?)", params![hash, bytes])
    }

    pub fn shares(&self) -> Result<Vec<Share>> {
        self.all("SELECT json FROM shares ORDER BY rowid", [], |row| json(row, 0))
    }

    pub fn save_share(&self, share: &Share) -> Result<()> {
        self.run("REPLACE INTO shares VALUES (?, ?)", [&share.id, &to_json(share)])?;
        self.raise_revision()
    }

    /// Which share this is, if it is one.
    pub fn own_share(&self) -> Result<Option<Share>> {
        Ok(self
            .all("SELECT value FROM settings WHERE name = 'share'", [], |row| json(row, 0))?
            .pop())
    }

    pub fn save_own_share(&self, share: &Share) -> Result<()> {
        self.run("REPLACE INTO settings VALUES ('share', ?)", [to_json(share)])
    }
}
