-- A journal may now hold `held` entries, and a room's state has a place for them. Snapshots are made again from the journal.
UPDATE rooms SET snapshot = NULL;
