-- A room's state has a new shape, with held answers and the time spent paused.
-- Snapshots are made again from the journal.
UPDATE rooms SET snapshot = NULL;
