"""The table definitions that the migrations apply. Released definitions must not change.

Primary keys are machine-independent and start with the learner or session id, so saving an answer
accesses only a few adjacent database pages, regardless of the store's size.
"""

VERSION_1_TABLES = {
    "learners": """
        id TEXT PRIMARY KEY, pseudonym TEXT NOT NULL, name TEXT NOT NULL, picture TEXT NOT NULL,
        language TEXT NOT NULL, settings TEXT NOT NULL, class_name TEXT, demo INTEGER NOT NULL,
        updated TEXT NOT NULL, password TEXT, study TEXT,
        joined_to TEXT REFERENCES learners ON DELETE CASCADE""",
    "joins": "learner TEXT, kept TEXT, PRIMARY KEY (learner, kept)",
    "consents": """
        learner TEXT NOT NULL REFERENCES learners ON DELETE CASCADE, number INTEGER, time TEXT,
        subject TEXT, granted INTEGER NOT NULL, superseded INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (learner, subject, number, time)""",
    "tombstones": """
        learner TEXT, erased TEXT, time TEXT,
        PRIMARY KEY (learner, erased, time)""",
    "documents": "id TEXT PRIMARY KEY, content TEXT NOT NULL",
    "words": """
        snapshot TEXT REFERENCES documents, position INTEGER, word TEXT NOT NULL,
        text TEXT NOT NULL, meaning TEXT NOT NULL, target INTEGER NOT NULL,
        PRIMARY KEY (snapshot, position)""",
    "sittings": """
        id TEXT PRIMARY KEY, learner TEXT NOT NULL REFERENCES learners ON DELETE CASCADE,
        number INTEGER NOT NULL, started TEXT NOT NULL, day TEXT NOT NULL, kind TEXT NOT NULL,
        purpose TEXT NOT NULL, course TEXT NOT NULL, lesson TEXT NOT NULL,
        snapshot TEXT NOT NULL REFERENCES documents, goal TEXT NOT NULL, cues INTEGER NOT NULL,
        pass_mark REAL NOT NULL, time_limit REAL NOT NULL, seed INTEGER NOT NULL,
        teacher TEXT NOT NULL, model TEXT REFERENCES documents, model_version TEXT NOT NULL,
        app_version TEXT NOT NULL, study TEXT, arm TEXT, participant TEXT, outcome TEXT,
        terms TEXT REFERENCES documents, policy TEXT REFERENCES documents,
        listens INTEGER NOT NULL, tracks INTEGER NOT NULL""",
    "erasures": """
        sitting TEXT PRIMARY KEY REFERENCES sittings ON DELETE CASCADE, through INTEGER NOT NULL""",
    "events": """
        sitting TEXT REFERENCES sittings ON DELETE CASCADE, sequence INTEGER, kind TEXT NOT NULL,
        time TEXT NOT NULL, zone TEXT NOT NULL, onset REAL NOT NULL, step INTEGER, word INTEGER,
        form TEXT, pictures TEXT, feedback INTEGER, cue TEXT, claimed INTEGER, answer INTEGER,
        correct INTEGER, typed TEXT, response_seconds REAL, seconds REAL NOT NULL,
        gap_seconds REAL NOT NULL, detail TEXT,
        PRIMARY KEY (sitting, sequence)""",
    "readings": """
        sitting TEXT REFERENCES sittings ON DELETE CASCADE, sequence INTEGER, engagement REAL,
        coverage REAL NOT NULL, state TEXT NOT NULL, ending TEXT NOT NULL,
        PRIMARY KEY (sitting, sequence)""",
    "beliefs": """
        sitting TEXT REFERENCES sittings ON DELETE CASCADE, sequence INTEGER, p_correct REAL,
        attention REAL NOT NULL, pass_chance REAL NOT NULL, uncertainty REAL NOT NULL,
        knowledge TEXT NOT NULL, reason TEXT NOT NULL, cue_pairs TEXT,
        PRIMARY KEY (sitting, sequence)""",
    "estimates": """
        sitting TEXT REFERENCES sittings ON DELETE CASCADE, moment TEXT, student TEXT NOT NULL,
        recall TEXT NOT NULL,
        PRIMARY KEY (sitting, moment)""",
    "activity": """
        learner TEXT REFERENCES learners ON DELETE CASCADE, day TEXT, sitting TEXT,
        seconds REAL NOT NULL,
        PRIMARY KEY (learner, day, sitting)""",
    "reviews": """
        learner TEXT REFERENCES learners ON DELETE CASCADE, course TEXT, word TEXT, source TEXT,
        time TEXT NOT NULL, day TEXT NOT NULL, rating INTEGER NOT NULL, daily INTEGER NOT NULL,
        PRIMARY KEY (learner, course, word, source)""",
    "cards": """
        learner TEXT REFERENCES learners ON DELETE CASCADE, course TEXT, word TEXT,
        stability REAL NOT NULL, reviewed TEXT NOT NULL, due TEXT NOT NULL, known INTEGER NOT NULL,
        PRIMARY KEY (learner, course, word)""",
}
VERSION_1_INDEXES = {
    "sittings": ("learner", "number"),
    "reviews": ("learner", "daily", "day"),
    "cards": ("learner", "due"),
}
VERSION_2_COLUMNS = {
    "learners": ["field_versions TEXT NOT NULL DEFAULT '{}'"],
    "joins": ["known_erasures TEXT"],
    "tombstones": ["scope TEXT NOT NULL DEFAULT 'everywhere'"],
    "sittings": [
        "assignment TEXT",
        "engagement_model TEXT",
        "partial_from INTEGER",
        "original_learner TEXT",
        "xapi_baseline TEXT",
    ],
    "readings": ["erasure_count INTEGER NOT NULL DEFAULT 0"],
    "beliefs": ["erasure_count INTEGER NOT NULL DEFAULT 0"],
    "estimates": ["erasure_count INTEGER NOT NULL DEFAULT 0"],
}
