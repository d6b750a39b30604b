-- journal.sqlite, format 1, as commit 4f9ff37 wrote it: typed visits, and a kill during a form.
PRAGMA auto_vacuum = 2;
PRAGMA journal_mode = wal;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE visits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL,
    trusted INTEGER NOT NULL,
    settings INTEGER NOT NULL,
    seconds REAL NOT NULL DEFAULT 0,
    turns INTEGER NOT NULL DEFAULT 0,
    outcomes TEXT NOT NULL DEFAULT '',
    opening TEXT NOT NULL DEFAULT '',
    live INTEGER NOT NULL DEFAULT 1
);
INSERT INTO visits VALUES(1,1798792624.6122467517,1,1,4.2999999999999998223,2,'unanswered answered interrupted','Where can I park?',0);
INSERT INTO visits VALUES(2,1798792690.3122467994,1,1,8.0,4,'committed answered','Book a table',0);
INSERT INTO visits VALUES(3,1798792758.8622467517,1,1,10.450000000000001065,3,'fault ignored answered','Set a tea timer for ten hours',1);
CREATE TABLE entries (
    visit INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    kind TEXT NOT NULL,
    facts TEXT NOT NULL,
    words TEXT NOT NULL,
    unheard TEXT NOT NULL,
    PRIMARY KEY (visit, number)
) WITHOUT ROWID;
INSERT INTO entries VALUES(1,0,0.0,'floor','{"state": "listening", "cue": "voice"}','','');
INSERT INTO entries VALUES(1,1,0.2000000000000000111,'floor','{"state": "thinking", "cue": "turn over"}','','');
INSERT INTO entries VALUES(1,2,-1.1999999999999999555,'turn','{"level_db": -36.0, "confidence": 1.0, "seconds": 1.2, "silence": 0.2, "wait": 0.24, "pause": 0.0, "verdict": "words", "over": "silence", "request": "dialogue", "joined": false, "route": "answer", "ending": "whole", "topic": "Where can I park", "stages": {"recognised": 0, "turn over": 200, "playing": 200}}','Where can I park?','');
INSERT INTO entries VALUES(1,3,0.2000000000000000111,'reply','{"number": 1, "source": "dialogue", "sounded": 0.2, "cut": "interruption", "seconds": 0.8999999999999999, "of_seconds": 3.5999999999999996, "lasted": 2.1, "cue": "interruption", "played": 3, "unplayed": 9, "begun": 3, "remembered": 3}','There is free','parking behind the building, and more across the street.');
INSERT INTO entries VALUES(1,4,0.2000000000000000111,'floor','{"state": "speaking", "cue": "first sound"}','','');
INSERT INTO entries VALUES(1,5,2.2999999999999998223,'floor','{"state": "listening", "cue": "interruption"}','','');
INSERT INTO entries VALUES(1,6,1.1000000000000000888,'overlap','{"verdict": "words", "over": "reply", "seconds": 0.6, "outcome": "cut", "yield_ms": 130, "silent_ms": 250, "held_ms": 400, "level_db": -36.0, "speech": 1.0, "stop": 0.0, "backchannel": 0.0, "nearness": 9.0, "audible": true}','Do you sell stamps?','');
INSERT INTO entries VALUES(1,7,2.5,'floor','{"state": "thinking", "cue": "turn over"}','','');
INSERT INTO entries VALUES(1,8,1.1000000000000000888,'turn','{"level_db": -36.0, "confidence": 1.0, "seconds": 1.2, "silence": 0.2, "wait": 0.24, "pause": 0.0, "verdict": "words", "over": "silence", "request": "dialogue", "joined": false, "route": "fallback", "score": 0.15, "ending": "whole", "topic": "Where can I park", "stages": {"recognised": 0, "turn over": 200, "playing": 200}}','Do you sell stamps?','');
INSERT INTO entries VALUES(1,9,2.5,'reply','{"number": 2, "source": "dialogue", "sounded": 2.5, "cut": null, "seconds": 1.7999999999999998, "of_seconds": 1.7999999999999998, "lasted": 1.8, "cue": "reply over", "played": 6, "unplayed": 0, "begun": 6}','Sorry, I can''t help with that.','');
INSERT INTO entries VALUES(1,10,2.5,'floor','{"state": "speaking", "cue": "first sound"}','','');
INSERT INTO entries VALUES(1,11,4.2999999999999998223,'floor','{"state": "idle", "cue": "reply over"}','','');
INSERT INTO entries VALUES(2,0,0.0,'floor','{"state": "listening", "cue": "voice"}','','');
INSERT INTO entries VALUES(2,1,0.2000000000000000111,'floor','{"state": "thinking", "cue": "turn over"}','','');
INSERT INTO entries VALUES(2,2,-0.9000000000000000222,'turn','{"level_db": -36.0, "confidence": 1.0, "seconds": 0.8999999999999999, "silence": 0.2, "wait": 0.24, "pause": 0.0, "verdict": "words", "over": "silence", "request": "dialogue", "joined": false, "route": "form", "form": "booking", "ending": "whole", "stages": {"recognised": 0, "turn over": 200, "playing": 200}}','Book a table','');
INSERT INTO entries VALUES(2,3,0.2000000000000000111,'tool','{"id": "20270101-085127-040303-1", "form": "booking", "action": "", "state": "open"}','','');
INSERT INTO entries VALUES(2,4,0.2000000000000000111,'reply','{"number": 3, "source": "dialogue", "sounded": 0.2, "cut": null, "seconds": 0.8999999999999999, "of_seconds": 0.8999999999999999, "lasted": 0.9, "cue": "reply over", "played": 3, "unplayed": 0, "begun": 3}','For how many?','');
INSERT INTO entries VALUES(2,5,0.2000000000000000111,'floor','{"state": "speaking", "cue": "first sound"}','','');
INSERT INTO entries VALUES(2,6,1.1000000000000000888,'floor','{"state": "idle", "cue": "reply over"}','','');
INSERT INTO entries VALUES(2,7,1.8999999999999999111,'floor','{"state": "listening", "cue": "voice"}','','');
INSERT INTO entries VALUES(2,8,2.1000000000000000888,'floor','{"state": "thinking", "cue": "turn over"}','','');
INSERT INTO entries VALUES(2,9,1.6000000000000000888,'turn','{"level_db": -36.0, "confidence": 1.0, "seconds": 0.3, "silence": 0.2, "wait": 0.24, "pause": 0.0, "verdict": "words", "over": "silence", "request": "dialogue", "joined": false, "route": "form", "form": "booking", "ending": "whole", "stages": {"recognised": 0, "turn over": 200, "playing": 200}}','four','');
INSERT INTO entries VALUES(2,10,2.1000000000000000888,'reply','{"number": 4, "source": "dialogue", "sounded": 2.1, "cut": null, "seconds": 0.3, "of_seconds": 0.3, "lasted": 0.3, "cue": "reply over", "played": 1, "unplayed": 0, "begun": 1}','Where?','');
INSERT INTO entries VALUES(2,11,2.1000000000000000888,'floor','{"state": "speaking", "cue": "first sound"}','','');
INSERT INTO entries VALUES(2,12,2.3999999999999999111,'floor','{"state": "idle", "cue": "reply over"}','','');
INSERT INTO entries VALUES(2,13,3.2000000000000001776,'floor','{"state": "listening", "cue": "voice"}','','');
INSERT INTO entries VALUES(2,14,3.3999999999999999111,'floor','{"state": "thinking", "cue": "turn over"}','','');
INSERT INTO entries VALUES(2,15,2.8999999999999999111,'turn','{"level_db": -36.0, "confidence": 1.0, "seconds": 0.3, "silence": 0.2, "wait": 0.24, "pause": 0.0, "verdict": "words", "over": "silence", "request": "dialogue", "joined": false, "route": "form", "form": "booking", "ending": "whole", "stages": {"recognised": 0, "turn over": 200, "playing": 200}}','inside','');
INSERT INTO entries VALUES(2,16,3.3999999999999999111,'reply','{"number": 5, "source": "dialogue", "sounded": 3.4, "cut": null, "seconds": 2.4, "of_seconds": 2.4, "lasted": 2.4, "cue": "reply over", "played": 8, "unplayed": 0, "begun": 8}','A table for 4, inside. Is that correct?','');
INSERT INTO entries VALUES(2,17,3.3999999999999999111,'floor','{"state": "speaking", "cue": "first sound"}','','');
INSERT INTO entries VALUES(2,18,5.7999999999999998223,'floor','{"state": "idle", "cue": "reply over"}','','');
INSERT INTO entries VALUES(2,19,6.5999999999999996447,'floor','{"state": "listening", "cue": "voice"}','','');
INSERT INTO entries VALUES(2,20,6.7999999999999998223,'floor','{"state": "thinking", "cue": "turn over"}','','');
INSERT INTO entries VALUES(2,21,6.2999999999999998223,'turn','{"level_db": -36.0, "confidence": 1.0, "seconds": 0.3, "silence": 0.2, "wait": 0.24, "pause": 0.0, "verdict": "words", "over": "silence", "request": "dialogue", "joined": false, "route": "form", "form": "booking", "remark": "assent", "ending": "whole", "stages": {"recognised": 0, "turn over": 200, "playing": 200}}','yes','');
INSERT INTO entries VALUES(2,22,6.7999999999999998223,'tool','{"id": "20270101-085127-040303-1", "form": "booking", "action": "", "state": "running", "confirmed": true}','','');
INSERT INTO entries VALUES(2,23,6.7999999999999998223,'tool','{"id": "20270101-085127-040303-1", "form": "booking", "action": "", "state": "done", "confirmed": true}','','');
INSERT INTO entries VALUES(2,24,6.7999999999999998223,'reply','{"number": 6, "source": "dialogue", "sounded": 6.8, "cut": null, "seconds": 1.2, "of_seconds": 1.2, "lasted": 1.2, "cue": "reply over", "played": 4, "unplayed": 0, "begun": 4}','Your table is booked.','');
INSERT INTO entries VALUES(2,25,6.7999999999999998223,'floor','{"state": "speaking", "cue": "first sound"}','','');
INSERT INTO entries VALUES(2,26,8.0,'floor','{"state": "idle", "cue": "reply over"}','','');
INSERT INTO entries VALUES(3,0,0.0,'dismissed','{"verdict": "bystander", "over": "silence", "seconds": 1.0, "level_db": -36.0, "speech": 1.0, "stop": 0.0, "backchannel": 0.0, "nearness": 9.0}','Shall we go to the café?','');
INSERT INTO entries VALUES(3,1,1.4499999999999999555,'worker lost','{"cause": "it hangs"}','','');
INSERT INTO entries VALUES(3,2,1.4499999999999999555,'xrun','{"count": 2, "gap_ms": 40}','','');
INSERT INTO entries VALUES(3,3,4.0499999999999998223,'floor','{"state": "listening", "cue": "voice"}','','');
INSERT INTO entries VALUES(3,4,4.25,'floor','{"state": "thinking", "cue": "turn over"}','','');
INSERT INTO entries VALUES(3,5,1.9499999999999999555,'turn','{"level_db": -36.0, "confidence": 1.0, "seconds": 2.1, "silence": 0.2, "wait": 0.24, "pause": 0.0, "verdict": "words", "over": "silence", "request": "dialogue", "joined": false, "route": "form", "form": "timer", "ending": "whole", "stages": {"recognised": 0, "turn over": 200, "playing": 200}}','Set a tea timer for ten hours','');
INSERT INTO entries VALUES(3,6,4.25,'reply','{"number": 7, "source": "dialogue", "sounded": 4.25, "cut": null, "seconds": 2.4, "of_seconds": 2.4, "lasted": 2.4, "cue": "reply over", "played": 8, "unplayed": 0, "begun": 8}','Your tea timer is set for 10 hours.','');
INSERT INTO entries VALUES(3,7,4.25,'floor','{"state": "speaking", "cue": "first sound"}','','');
INSERT INTO entries VALUES(3,8,6.6500000000000003552,'floor','{"state": "idle", "cue": "reply over"}','','');
INSERT INTO entries VALUES(3,9,8.0500000000000007105,'floor','{"state": "listening", "cue": "voice"}','','');
INSERT INTO entries VALUES(3,10,8.25,'floor','{"state": "thinking", "cue": "turn over"}','','');
INSERT INTO entries VALUES(3,11,7.1500000000000003552,'turn','{"level_db": -36.0, "confidence": 1.0, "seconds": 0.8999999999999999, "silence": 0.2, "wait": 0.24, "pause": 0.0, "verdict": "words", "over": "silence", "request": "dialogue", "joined": false, "route": "form", "form": "booking", "ending": "whole", "stages": {"recognised": 0, "turn over": 200, "playing": 200}}','Book a table','');
INSERT INTO entries VALUES(3,12,8.25,'tool','{"id": "20270101-085127-140034-3", "form": "booking", "action": "", "state": "open"}','','');
INSERT INTO entries VALUES(3,13,8.25,'reply','{"number": 8, "source": "dialogue", "sounded": 8.25, "cut": null, "seconds": 0.8999999999999999, "of_seconds": 0.8999999999999999, "lasted": 0.9, "cue": "reply over", "played": 3, "unplayed": 0, "begun": 3}','For how many?','');
INSERT INTO entries VALUES(3,14,8.25,'floor','{"state": "speaking", "cue": "first sound"}','','');
INSERT INTO entries VALUES(3,15,9.1500000000000003552,'floor','{"state": "idle", "cue": "reply over"}','','');
INSERT INTO entries VALUES(3,16,9.9499999999999992894,'floor','{"state": "listening", "cue": "voice"}','','');
INSERT INTO entries VALUES(3,17,10.150000000000000355,'floor','{"state": "thinking", "cue": "turn over"}','','');
INSERT INTO entries VALUES(3,18,9.6500000000000003552,'turn','{"level_db": -36.0, "confidence": 1.0, "seconds": 0.3, "silence": 0.2, "wait": 0.24, "pause": 0.0, "verdict": "words", "over": "silence", "request": "dialogue", "joined": false, "route": "form", "form": "booking", "ending": "whole", "stages": {"recognised": 0, "turn over": 200, "playing": 200}}','two','');
INSERT INTO entries VALUES(3,19,10.150000000000000355,'reply','{"number": 9, "source": "dialogue", "sounded": 10.15, "cut": null, "seconds": 0.3, "of_seconds": 0.3, "lasted": 0.3, "cue": "reply over", "played": 1, "unplayed": 0, "begun": 1}','Where?','');
INSERT INTO entries VALUES(3,20,10.150000000000000355,'floor','{"state": "speaking", "cue": "first sound"}','','');
INSERT INTO entries VALUES(3,21,10.449999999999999289,'floor','{"state": "idle", "cue": "reply over"}','','');
CREATE TABLE texts (
    visit INTEGER PRIMARY KEY REFERENCES visits ON DELETE CASCADE,
    words TEXT NOT NULL
);
INSERT INTO texts VALUES(1,replace('where can i park\nthere is free\ndo you sell stamps\ndo you sell stamps\nsorry i cant help with that','\n',char(10)));
INSERT INTO texts VALUES(2,replace('book a table\nfor how many\nfour\nwhere\ninside\na table for 4 inside is that correct\nyes\nyour table is booked','\n',char(10)));
INSERT INTO texts VALUES(3,replace('shall we go to the cafe\nset a tea timer for ten hours\nyour tea timer is set for 10 hours\nbook a table\nfor how many\ntwo\nwhere','\n',char(10)));
CREATE TABLE sounds (
    visit INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    pcm BLOB NOT NULL,
    UNIQUE (visit, number)
);
INSERT INTO sounds VALUES(1,2,-0.8000000000000000444,X'00006a029c026800d4fd40fd33ffe201d6022f0171fe22fd76fe3401d702dd012dff3efdd9fd6e009e026602faff93fd67fd9fff3002be02c70019fe2bfdd7fe9501de028401c6fe28fd27feda00c40223028cff5ffd9dfd0d00710296025b00ccfd44fd3fffec01d402230166fe22fd81fe4001d902d40120ff3bfde1fd7b00a4025f02edff8cfd6dfdacff3802ba02ba000ffe2dfde3fea001de027901bafe26fd32fee600c7021a027fff5afda5fd1a00770290024e00c4fd48fd4cfff601d20217015bfe22fd8cfe4c01da02c90114ff37fdeafd8800a8025802e0ff85fd73fdb9ff4002b602ae0006fe2ffdeffeaa01dd026e01aefe25fd3cfef200ca02110272ff55fdacfd27007e028a024100bcfd4cfd59ffff01d0020b0150fe23fd97fe5701dc02bf0108ff34fdf3fd9400ad025002d3ff7ffd79fdc6ff4802b202');
CREATE TABLE actions (record TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO actions VALUES('20270101-085127-040303-1','done');
CREATE TABLE news (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL,
    trusted INTEGER NOT NULL,
    kind TEXT NOT NULL,
    facts TEXT NOT NULL
);
INSERT INTO news VALUES(1,1798792622.912246704,1,'started','{}');
INSERT INTO news VALUES(2,1798792760.3122467995,1,'worker lost','{"cause": "it hangs"}');
INSERT INTO news VALUES(3,1798792760.3122467995,1,'xrun','{"count": 2, "gap_ms": 40}');
CREATE TABLE settings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL,
    trusted INTEGER NOT NULL,
    in_force TEXT NOT NULL
);
INSERT INTO settings VALUES(1,1798792622.912246704,1,'{"agent.prompt": {"crc": 3305679372}, "agent.chat": null, "agent.fallback": {"crc": 1205932220}, "agent.greeting": null, "agent.abilities": null, "agent.answers_file": null, "agent.unmatched": null, "agent.match_threshold": 0.463, "agent.visit_ends_after_s": 45.0, "answer": {"crc": 2274362222}, "form": {"crc": 9849946}, "action": {"crc": 1377347440}, "handover": {"crc": 634125391}, "wording": {"crc": 4122505153}, "audio.driver": "sounddevice", "audio.input": "", "audio.output": "", "audio.profile": "", "audio.channels": "auto", "audio.latency_ms": 20.0, "board": {"crc": 2462609417}, "listening.mode": "open", "listening.wake_phrase": "hello computer", "listening.wake_threshold": 0.8, "listening.follow_up_s": 8.0, "listening.tap_ms": 500, "interruption.stop_words": ["stop", "no", "wait", "hold on", "hang on", "quiet", "be quiet", "shut up", "enough"], "interruption.backchannels": ["mm-hm", "uh-huh", "mm", "yeah", "yes", "yep", "okay", "right", "alright", "sure", "I see", "got it", "that''s right", "oh", "ah", "great", "cool", "wonderful", "exactly", "of course"], "interruption.vad_threshold": 0.5, "interruption.min_speech_ms": 30, "interruption.pause_after_ms": 120, "interruption.min_words": 2, "interruption.duck_db": 20.0, "turns.answer_ms": 160, "turns.finished_ms": 280, "turns.unsure_ms": 500, "turns.open_ms": 1200, "turns.dictation_ms": 1600, "turns.hesitation_ms": 2300, "turns.unfinished_ms": 4400, "turns.commit_ms": 800, "turns.patience": 1.2, "turns.early_ms": 40, "turns.join_ms": 1500, "turns.longest_turn_s": 30.0, "recognition.engine": "moonshine", "recognition.model": "", "llm.model": {"crc": 594251746}, "llm.threads": 3, "llm.history_tokens": 448, "llm.reply_words": 40, "llm.temperature": 0.4, "llm.url": {"crc": 856364347}, "llm.remote_model": {"crc": 856364347}, "llm.key_file": null, "llm.timeout_s": 5.0, "voice.model": "ljspeech", "voice.volume_db": 0.0, "voice.rate": 1.0, "voice.sentence_pause_ms": 180, "voice.pronunciations": {}, "journal.transcripts": true, "journal.audio": true, "journal.keep_days": 90.0, "journal.max_mb": 500.0}');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('settings',1);
INSERT INTO sqlite_sequence VALUES('news',3);
INSERT INTO sqlite_sequence VALUES('visits',3);
CREATE INDEX visits_by_time ON visits (time);
CREATE INDEX live_visits ON visits (live) WHERE live;
CREATE INDEX news_by_time ON news (time);
CREATE INDEX news_by_kind ON news (kind, time);
COMMIT;
