-- A state is what main/workspace/undo/contents.ts makes of a path; NULL where nothing is there.

-- What each exchange did to each path.
CREATE TABLE changes (
  room TEXT NOT NULL,
  exchange INTEGER NOT NULL,
  path TEXT NOT NULL,
  before TEXT,
  after TEXT,
  seats TEXT NOT NULL,
  shared INTEGER NOT NULL,
  undone INTEGER NOT NULL,
  -- Lines, counted when first asked for.
  added INTEGER,
  removed INTEGER,
  PRIMARY KEY (room, exchange, path)
) STRICT;

-- Why an exchange's changes are not all there.
CREATE TABLE change_gaps (
  room TEXT NOT NULL,
  exchange INTEGER NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (room, exchange)
) STRICT;

-- Each workspace as it was last seen, for finding what a command changed.
CREATE TABLE snapshots (
  id INTEGER PRIMARY KEY,
  root TEXT NOT NULL UNIQUE,
  used_at INTEGER NOT NULL,
  -- The commands that are running there, as JSON. After a crash they are why it looks different.
  writers TEXT NOT NULL
) STRICT;

CREATE TABLE snapshot_entries (
  snapshot INTEGER NOT NULL,
  path TEXT NOT NULL,
  stamp INTEGER NOT NULL,
  state TEXT NOT NULL,
  PRIMARY KEY (snapshot, path)
) STRICT, WITHOUT ROWID;
