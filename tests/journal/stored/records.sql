-- records.sqlite, format 1, as commit 4f9ff37 wrote it: typed visits, and a kill during a form.
PRAGMA auto_vacuum = 0;
PRAGMA journal_mode = wal;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE records (
    id TEXT PRIMARY KEY,
    at TEXT NOT NULL,
    form TEXT NOT NULL,
    action TEXT NOT NULL,
    status TEXT NOT NULL,
    arguments TEXT NOT NULL,
    visitor_said TEXT NOT NULL,
    visitor_heard TEXT NOT NULL,
    reply_number INTEGER,
    cut TEXT,
    confirmation TEXT NOT NULL,
    confirmation_heard INTEGER NOT NULL,
    live INTEGER NOT NULL,
    idempotency_key TEXT,
    detail TEXT NOT NULL DEFAULT ''
);
INSERT INTO records VALUES('20270101-085127-040303-1','2027-01-01 08:51:27','booking','','done','{"people": 4, "place": "inside"}','["Book a table", "four", "inside", "yes"]','["For how many?", "Where?", "A table for 4, inside. Is that correct?"]',5,NULL,'A table for 4, inside. Is that correct?',1,0,'ed73ceca-c96a-4044-8c2b-b823233a24e9','');
INSERT INTO records VALUES('20270101-085127-140034-3','2027-01-01 08:51:27','booking','','open','{"people": 2}','["Book a table", "two"]','["For how many?", "Where?"]',NULL,NULL,'',0,1,NULL,'');
CREATE TABLE timers (name TEXT NOT NULL, seconds INTEGER NOT NULL, due REAL NOT NULL);
INSERT INTO timers VALUES('tea',36000,1798829487.1240129471);
CREATE INDEX live_records ON records (live) WHERE live;
COMMIT;
