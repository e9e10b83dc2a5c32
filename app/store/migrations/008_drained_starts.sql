ALTER TABLE gates ADD drained jsonb NOT NULL DEFAULT '[]';
