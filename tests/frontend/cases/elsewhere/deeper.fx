hidden = by the file beside its importer
