-- One row for each upstream request. No row is ever deleted, and none refers to a room's tables: usage outlives rooms.
CREATE TABLE requests (
  id TEXT NOT NULL UNIQUE,
  at INTEGER NOT NULL,
  room TEXT,
  exchange INTEGER,
  seat TEXT,
  threadId TEXT,
  subagent INTEGER NOT NULL,
  purpose TEXT NOT NULL,
  modelAsked TEXT NOT NULL,
  modelSent TEXT NOT NULL,
  effortAsked TEXT,
  effortSent TEXT,
  reasons TEXT NOT NULL,
  billing TEXT NOT NULL,
  input INTEGER NOT NULL,
  cacheRead INTEGER NOT NULL,
  cacheWrite INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cost REAL,
  state TEXT NOT NULL,
  httpStatus INTEGER,
  failure TEXT,
  firstTokenMs REAL,
  durationMs REAL,
  -- The rest follow from the columns above, and are stored so that a total is a plain sum.
  -- The local hour, as 2027-03-14T09, by the time zone of that moment.
  hour TEXT NOT NULL,
  billedCost REAL NOT NULL,
  equivalentCost REAL NOT NULL,
  unpriced INTEGER NOT NULL,
  budgetTokens INTEGER NOT NULL
);

CREATE INDEX requests_by_time ON requests (at);
CREATE INDEX requests_by_room ON requests (room, at) WHERE room IS NOT NULL;
CREATE INDEX requests_by_exchange ON requests (room, exchange, at) WHERE room IS NOT NULL;
CREATE INDEX requests_failed ON requests (at) WHERE state = 'failed';
CREATE INDEX requests_rewritten ON requests (at) WHERE reasons != '[]';
CREATE INDEX requests_streaming ON requests (at) WHERE state = 'streaming';

-- The requests summed by day and again by hour, so that a report costs the same however many there are. A caller that
-- is no seat has the room and the seat ''.
CREATE TABLE usage_sums (
  span TEXT NOT NULL CHECK (span IN ('day', 'hour')),
  period TEXT NOT NULL,
  room TEXT NOT NULL,
  seat TEXT NOT NULL,
  subagent INTEGER NOT NULL,
  model TEXT NOT NULL,
  input INTEGER NOT NULL,
  cacheRead INTEGER NOT NULL,
  cacheWrite INTEGER NOT NULL,
  output INTEGER NOT NULL,
  billedCost REAL NOT NULL,
  equivalentCost REAL NOT NULL,
  unpriced INTEGER NOT NULL,
  requests INTEGER NOT NULL,
  failed INTEGER NOT NULL,
  local INTEGER NOT NULL,
  -- An exchange counts where its first request does.
  exchanges INTEGER NOT NULL,
  PRIMARY KEY (span, period, room, seat, subagent, model)
) WITHOUT ROWID;

CREATE INDEX usage_sums_by_room ON usage_sums (room, span, period);

CREATE TRIGGER request_added AFTER INSERT ON requests BEGIN
  INSERT INTO usage_sums SELECT
    span, period, coalesce(NEW.room, ''), coalesce(NEW.seat, ''), NEW.subagent, NEW.modelSent,
    NEW.input, NEW.cacheRead, NEW.cacheWrite, NEW.output, NEW.billedCost, NEW.equivalentCost, NEW.unpriced,
    1, NEW.state = 'failed', NEW.billing = 'local',
    NEW.exchange IS NOT NULL AND NOT EXISTS (
      SELECT 1 FROM requests WHERE room = NEW.room AND exchange = NEW.exchange AND rowid != NEW.rowid
    )
  FROM (SELECT 'day' AS span, substr(NEW.hour, 1, 10) AS period UNION ALL SELECT 'hour', NEW.hour) WHERE true
  ON CONFLICT DO UPDATE SET
    input = input + excluded.input,
    cacheRead = cacheRead + excluded.cacheRead,
    cacheWrite = cacheWrite + excluded.cacheWrite,
    output = output + excluded.output,
    billedCost = billedCost + excluded.billedCost,
    equivalentCost = equivalentCost + excluded.equivalentCost,
    unpriced = unpriced + excluded.unpriced,
    requests = requests + 1,
    failed = failed + excluded.failed,
    local = local + excluded.local,
    exchanges = exchanges + excluded.exchanges;
END;

CREATE TRIGGER request_ended AFTER UPDATE ON requests BEGIN
  UPDATE usage_sums SET
    input = input + NEW.input - OLD.input,
    cacheRead = cacheRead + NEW.cacheRead - OLD.cacheRead,
    cacheWrite = cacheWrite + NEW.cacheWrite - OLD.cacheWrite,
    output = output + NEW.output - OLD.output,
    billedCost = billedCost + (NEW.billedCost - OLD.billedCost),
    equivalentCost = equivalentCost + (NEW.equivalentCost - OLD.equivalentCost),
    unpriced = unpriced + NEW.unpriced - OLD.unpriced,
    failed = failed + (NEW.state = 'failed') - (OLD.state = 'failed')
  WHERE span IN ('day', 'hour') AND period IN (substr(OLD.hour, 1, 10), OLD.hour)
    AND (room, seat, subagent, model) = (coalesce(OLD.room, ''), coalesce(OLD.seat, ''), OLD.subagent, OLD.modelSent);
END;

-- The last name of each room, which labels its usage after it is deleted.
CREATE TABLE usage_rooms (room TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
