-- The PDFs, pictures and the like in hand-ins, named by their hash.
CREATE TABLE documents (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL);

-- Items that markers have added to a rubric, or changed.
CREATE TABLE rubric_changes (id INTEGER PRIMARY KEY, json TEXT NOT NULL);

-- The work that has been given to assistants.
CREATE TABLE shares (id TEXT PRIMARY KEY, json TEXT NOT NULL);
